use crate::build::BuildMode;
use crate::pipeline::{self, Pipeline, Status};
use crate::report::{Detail, Reporter};
use crate::store::Store;
use crate::workspace::Workspace;
use anyhow::Result;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// If none is named, the one whose folder you are in, or else the one that you edited last
    problem: Option<String>,
    /// Use the judge's build, which has no overflow checks or debug assertions
    #[arg(long)]
    release: bool,
}

pub fn run(args: &Args, reporter: &mut Reporter) -> Result<Status> {
    reporter.reserve_stdout();
    reporter.set_detail(Detail::Debugging);
    let workspace = Workspace::find()?;
    let problem = match &args.problem {
        Some(name) => workspace.one_problem(name)?,
        None => workspace.current_problem()?.0,
    };
    let store = Store::open(&workspace.target_dir)?;
    let pipeline = Pipeline::new(&workspace, &store, None)?;
    let mode = if args.release { BuildMode::Submission } else { BuildMode::Checked };
    pipeline::run::run(&pipeline, &problem, mode, reporter)
}
