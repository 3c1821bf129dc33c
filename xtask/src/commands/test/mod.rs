mod once;
mod watch;
mod watcher;

use super::{Status, tell_fault};
use crate::model::Fault;
use crate::report::{Detail, Reporter, TestEvent, VerifyEvent};
use crate::workspace::{Selection, Workspace, cases};
use anyhow::{Result, ensure};
use once::{Tested, Tester};
use std::time::Instant;

#[derive(clap::Args)]
pub struct Args {
    /// If none is named, the one whose folder you are in, or else the one that you edited last
    problem: Option<String>,
    /// Only the case with this name, or else those whose names contain it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    case: Option<String>,
    /// Run again on every save
    #[arg(long)]
    watch: bool,
    /// Put main.rs on the clipboard when every case passes
    #[arg(long)]
    copy: bool,
}

pub fn run(args: &Args, reporter: &mut Reporter) -> Result<Status> {
    let (start, workspace) = (Instant::now(), Workspace::find()?);
    reporter.set_detail(Detail::Debugging);
    let Selection { mut problems, unsolved, .. } = select(args, &workspace, reporter)?;
    ensure!(
        problems.len() == 1 || !(args.watch || args.copy),
        "--watch and --copy take one problem"
    );
    if args.watch {
        return watch::run(args, workspace, &problems[0], reporter);
    }
    if let Some(text) = &args.case {
        problems.retain(|problem| cases::choose(problem, Some(text)).is_some());
        ensure!(!problems.is_empty(), "no case's name contains {text:?}");
    }
    reporter.tell(VerifyEvent::Selected { problems: problems.len(), unsolved: unsolved.len() });
    let store = crate::store::Store::open(&workspace.target_dir)?;
    let mut tester = Tester::new(args, &workspace, &store)?;
    let (mut status, mut passing_source) = (Status::Passed, None);
    for problem in &problems {
        let tested = tester.test(problem, None, reporter).unwrap_or_else(|error| Tested {
            status: tell_fault(reporter, &problem.name, &Fault::SetUp(error)),
            passing_source: None,
        });
        status.worsen(tested.status);
        passing_source = tested.passing_source;
    }
    finish(args, start, passing_source, reporter)?;
    Ok(status)
}

fn select(args: &Args, workspace: &Workspace, reporter: &mut Reporter) -> Result<Selection> {
    if args.problem.is_some() {
        return workspace.select(args.problem.as_slice())?.readable();
    }
    let (problem, guess) = workspace.current_problem()?;
    reporter.tell(TestEvent::Guessed(&problem, guess));
    Ok(Selection { problems: vec![problem], ..Selection::default() })
}

/// `green` is main.rs, if it passed every case.
fn finish(
    args: &Args,
    start: Instant,
    passing_source: Option<String>,
    reporter: &mut Reporter,
) -> Result<()> {
    reporter.tell(VerifyEvent::Summary(start.elapsed()));
    match passing_source {
        _ if !args.copy => {}
        Some(source) => reporter.copy(&source)?,
        None => reporter.tell(TestEvent::NotCopied),
    }
    Ok(())
}
