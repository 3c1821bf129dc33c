use crate::judge::{Judge, review};
use crate::pipeline::{Pipeline, Status, tell_fault};
use crate::report::{Choice, Reporter, ReviewEvent};
use crate::store::Store;
use crate::workspace::{
    Case, Fault, Problem, Selection, Snapshot, Workspace, cases, files, layout,
};
use anyhow::{Result, anyhow};
use std::cell::LazyCell;
use std::ops::ControlFlow;
use xtask_runner::Runner;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// All of them if none is named
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Accept every one that the reference does not contradict
    #[arg(long, conflicts_with = "reject")]
    accept: bool,
    /// Reject every one
    #[arg(long)]
    reject: bool,
}

/// Who decides what becomes of each snapshot.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    AcceptAll,
    RejectAll,
    Ask,
    /// Nobody can, so the snapshots are only listed.
    List,
}

pub fn run(args: &Args, reporter: &mut Reporter) -> Result<Status> {
    let workspace = Workspace::find()?;
    let store = Store::open(&workspace.target_dir)?;
    let Selection { problems, unsolved, .. } =
        workspace.select(&args.problems)?.fail_if_unreadable()?;
    let pipeline = Pipeline::new(&workspace, &store, None)?;
    let mut runner = Runner::new(&pipeline.cancel)?;
    let mode = match args {
        Args { accept: true, .. } => Mode::AcceptAll,
        Args { reject: true, .. } => Mode::RejectAll,
        _ if reporter.can_ask() => Mode::Ask,
        _ => Mode::List,
    };
    let mut status = Status::Passed;
    let mut pending = 0;
    for problem in problems.iter().chain(&unsolved) {
        let judge = LazyCell::new(|| Judge::new(&pipeline.helpers, problem));
        for case in cases::list(problem).cases.iter().filter(|it| layout::pending(it).exists()) {
            pending += 1;
            status.worsen(match settle(mode, problem, &judge, &mut runner, case, reporter) {
                Ok(ControlFlow::Continue(status)) => status,
                Ok(ControlFlow::Break(())) => return Ok(status),
                Err(error) => tell_fault(reporter, &problem.name, &Fault::SetUp(error)),
            });
        }
    }
    if pending == 0 {
        reporter.tell(ReviewEvent::NothingPending);
    } else if mode == Mode::List {
        reporter.tell(ReviewEvent::NoTerminal);
    }
    Ok(status)
}

/// Deals with one case's pending snapshot. It breaks if the user quits.
fn settle<'a>(
    mode: Mode,
    problem: &Problem,
    judge: &LazyCell<Result<Judge<'a>>, impl FnOnce() -> Result<Judge<'a>>>,
    runner: &mut Runner,
    case: &Case,
    reporter: &mut Reporter,
) -> Result<ControlFlow<(), Status>> {
    let pending = layout::pending(case);
    let path = &problem.relative(&pending);
    let choice = match mode {
        Mode::List => {
            reporter.tell(ReviewEvent::Listed(path, &Snapshot::read(&pending)?));
            return Ok(ControlFlow::Continue(Status::Passed));
        }
        Mode::RejectAll => Choice::Reject,
        Mode::AcceptAll | Mode::Ask => {
            let judge = judge.as_ref().map_err(|error| anyhow!("{error:#}"))?;
            let review = review::examine(judge, runner, case)?;
            reporter.tell(ReviewEvent::Shown(path, problem, &review));
            let choice = match mode {
                Mode::Ask => reporter.ask(&review)?,
                _ if review.cannot_accept.is_none() && !review.needs_person => Choice::Accept,
                _ => {
                    reporter.tell(ReviewEvent::Refused(path));
                    return Ok(ControlFlow::Continue(Status::Failed));
                }
            };
            if choice == Choice::Accept {
                cases::accept(problem, case, &review.proposed)?;
            }
            choice
        }
    };
    match choice {
        Choice::Accept => reporter.tell(ReviewEvent::Accepted(path)),
        Choice::Reject => {
            files::remove(&pending)?;
            reporter.tell(ReviewEvent::Rejected(path));
        }
        Choice::Skip => reporter.tell(ReviewEvent::Skipped(path)),
        Choice::Quit => return Ok(ControlFlow::Break(())),
    }
    Ok(ControlFlow::Continue(Status::Passed))
}
