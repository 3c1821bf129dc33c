use super::plan::{Options, Plan};
use super::{Status, tell_fault};
use crate::build::Builder;
use crate::model::{Fault, Program};
use crate::report::{self, Detail, Reporter, Rerun, VerifyEvent};
use crate::workspace::{Selection, Workspace, files};
use anyhow::{Result, ensure};
use cargo_metadata::camino::Utf8PathBuf;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::time::Instant;
use xtask_runner::{Pool, parse_program};

#[derive(clap::Args)]
pub struct Args {
    /// All of them if none is named
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Only the case with this name, or else those whose names contain it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    case: Option<String>,
    /// Use this judge profile instead of each problem's own
    #[arg(long, value_name = "NAME")]
    judge: Option<String>,
    /// Compile with this rustc
    #[arg(long, value_name = "PATH")]
    rustc: Option<Utf8PathBuf>,
    /// Run this command instead of main.rs
    #[arg(long, value_name = "CMD", value_parser = parse_program)]
    program: Option<Program>,
    /// How many cases run at once
    #[arg(long, value_name = "N", default_value_t = Pool::cores())]
    jobs: NonZeroUsize,
    /// Show whole inputs, outputs, stderr and compiler messages
    #[arg(long)]
    verbose: bool,
    /// Print the results as JSON, and the report on stderr
    #[arg(long)]
    json: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<Utf8PathBuf>,
}

pub fn run(args: &Args, reporter: &mut Reporter) -> Result<Status> {
    let start = Instant::now();
    if args.json {
        reporter.reserve_stdout();
    }
    if args.verbose {
        reporter.set_detail(Detail::Whole);
    }
    if let Some(path) = args.junit.as_ref().filter(|path| path.is_file()) {
        files::write(path, &report::unfinished_junit()?)?;
    }
    let status = verify(args, &Workspace::find()?, reporter)?;
    reporter.tell(VerifyEvent::Summary(start.elapsed()));
    if args.json {
        reporter.print_json();
    }
    if let Some(path) = &args.junit {
        files::write(path, &reporter.junit()?)?;
    }
    Ok(status)
}

fn verify(args: &Args, workspace: &Workspace, reporter: &mut Reporter) -> Result<Status> {
    let Selection { mut problems, unsolved, unreadable } = workspace.select(&args.problems)?;
    if let Some(judge) = &args.judge {
        let profile = workspace.profiles.get(judge)?;
        problems.iter_mut().for_each(|problem| problem.profile = profile.clone());
    }
    let mut pool = Pool::new(args.jobs)?;
    let store = crate::store::Store::open(&workspace.target_dir)?;
    let builder = Builder::new(workspace, &store, args.rustc.as_deref())?;
    let (mut status, mut reported) = (Status::Passed, unreadable.len());
    for (name, error) in unreadable {
        status.worsen(tell_fault(reporter, &name, &Fault::SetUp(error)));
    }

    if args.problems.is_empty() && args.case.is_none() {
        for name in workspace.ownerless_testdata() {
            let testdata = workspace.relative(&workspace.testdata(&name));
            status.worsen(tell_fault(reporter, &name, &Fault::Ownerless { testdata }));
        }
    }
    reporter.tell(VerifyEvent::Selected { problems: problems.len(), unsolved: unsolved.len() });

    let options = Options {
        case: args.case.as_deref(),
        program: args.program.as_ref(),
        rerun: args.rerun(),
        is_verbose: args.verbose,
    };
    // Later problems compile while the earlier ones run.
    let compilers = &mut vec![(); args.jobs.min(Pool::cores()).get()];
    let plan = |(): &mut (), problem| {
        Ok(xtask_runner::with_shared_cpu(|| Plan::new(&options, &builder, problem)))
    };
    xtask_runner::parallel_for_each(compilers, problems.iter(), plan, |plan| {
        if let Some(plan) = plan {
            reported += 1;
            status.worsen(plan.run(&mut pool, reporter));
        }
        ControlFlow::<()>::Continue(())
    })?;
    if let Some(text) = &args.case {
        ensure!(reported > 0, "no case's name contains {text:?}");
    }
    Ok(status)
}

impl Args {
    fn rerun(&self) -> Rerun {
        let flags = [
            ("--judge", self.judge.clone()),
            ("--rustc", self.rustc.as_ref().map(ToString::to_string)),
            ("--program", self.program.as_ref().map(ToString::to_string)),
        ];
        let given = flags.into_iter().filter_map(|(flag, value)| Some([flag.into(), value?]));
        Rerun { command: "verify", flags: given.collect() }
    }
}
