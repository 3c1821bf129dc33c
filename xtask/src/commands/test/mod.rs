mod once;
mod watch;
mod watched;
mod watcher;

pub use once::Args;

use crate::pipeline::Status;
use crate::report::{Detail, Reporter, TestEvent};
use crate::workspace::{Selection, Workspace};
use anyhow::{Result, ensure};
use std::time::Instant;

pub fn run(args: &Args, reporter: &mut Reporter) -> Result<Status> {
    let start = Instant::now();
    let workspace = Workspace::find()?;
    reporter.set_detail(if args.verbose { Detail::Whole } else { Detail::Debugging });
    if args.watch {
        return watch::run(args, workspace, reporter);
    }
    let selection = select(args, &workspace, reporter)?;
    ensure!(selection.problems.len() == 1 || !args.copy, "--copy takes one problem, or --watch");
    once::run(args, &workspace, &selection, start, reporter)
}

fn select(args: &Args, workspace: &Workspace, reporter: &mut Reporter) -> Result<Selection> {
    if args.problem.is_some() {
        return workspace.select(args.problem.as_slice())?.fail_if_unreadable();
    }
    let (problem, chosen_by) = workspace.current_problem()?;
    reporter.tell(TestEvent::Chosen(&problem, chosen_by));
    Ok(Selection { problems: vec![problem], ..Selection::default() })
}
