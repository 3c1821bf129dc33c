use crate::pipeline::submit::submit;
use crate::pipeline::{Pipeline, Status};
use crate::report::{Detail, Reporter, TestEvent};
use crate::store::Store;
use crate::workspace::Workspace;
use anyhow::Result;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// If none is named, the one whose folder you are in, or else the one that you edited last
    problem: Option<String>,
}

pub fn run(args: &Args, reporter: &mut Reporter) -> Result<Status> {
    let workspace = Workspace::find()?;
    let problem = match &args.problem {
        Some(argument) => workspace.one_problem(argument)?,
        None => {
            let (problem, chosen_by) = workspace.current_problem()?;
            reporter.tell(TestEvent::Chosen(&problem, chosen_by));
            problem
        }
    };
    reporter.set_detail(Detail::Debugging);
    let store = Store::open(&workspace.target_dir)?;
    submit(&Pipeline::new(&workspace, &store, None)?, &problem, reporter)
}
