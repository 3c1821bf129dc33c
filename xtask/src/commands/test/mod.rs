mod once;
mod watch;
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
    reporter.set_detail(Detail::Debugging);
    let selection = select(args, &workspace, reporter)?;
    ensure!(
        selection.problems.len() == 1 || !(args.watch || args.copy),
        "--watch and --copy take one problem"
    );
    if args.watch {
        return watch::run(args, workspace, &selection.problems[0], reporter);
    }
    once::run(args, &workspace, &selection, start, reporter)
}

fn select(args: &Args, workspace: &Workspace, reporter: &mut Reporter) -> Result<Selection> {
    if args.problem.is_some() {
        return workspace.select(args.problem.as_slice())?.fail_if_unreadable();
    }
    let (problem, guess) = workspace.current_problem()?;
    reporter.tell(TestEvent::Chosen(&problem, guess));
    Ok(Selection { problems: vec![problem], ..Selection::default() })
}
