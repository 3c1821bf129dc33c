//! `review`: each pending snapshot becomes a golden, or is dropped.

mod examine;

use crate::build::Builder;
use crate::judge::Judge;
use crate::report::{Evidence, Status, Terminal, visible};
use crate::workspace::{Case, Problem, Selection, Snapshot, Workspace, cases, files, layout};
use anyhow::{Result, anyhow};
use console::{Key, Term, style};
use examine::{CannotAccept, Review, examine};
use std::cell::LazyCell;
use std::io::{self, IsTerminal};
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

/// What became of one snapshot.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Decision {
    Listed,
    Accepted,
    /// It was to be accepted, but may not be.
    Refused,
    Rejected,
    Skipped,
    Quit,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Status> {
    let workspace = Workspace::find()?;
    let Selection { problems, unsolved, .. } =
        workspace.select(&args.problems)?.fail_if_unreadable()?;
    let builder = Builder::new(&workspace)?;
    let mut runner = Runner::new(&builder.cancel)?;
    let mode = args.mode();
    let mut status = Status::Passed;
    let mut has_pending = false;
    for problem in problems.iter().chain(&unsolved) {
        // To list or to reject takes no helper, so it works while one does not compile.
        let judge = LazyCell::new(|| Judge::new(&builder, problem));
        let mut examine = |case: &Case| match &*judge {
            Ok(judge) => examine(&builder, judge, &mut runner, case),
            Err(error) => Err(anyhow!("{error:#}")),
        };
        for case in cases::list(problem).cases.iter().filter(|case| layout::pending(case).exists())
        {
            has_pending = true;
            let path = visible(problem.relative(&layout::pending(case)));
            match settle(mode, problem, case, &mut examine, terminal) {
                Ok(Decision::Listed) => {}
                Ok(Decision::Accepted) => terminal.good("Accepted", path),
                Ok(Decision::Rejected) => terminal.good("Rejected", path),
                Ok(Decision::Skipped) => terminal.warn("Skipped", path),
                Ok(Decision::Quit) => return Ok(status),
                Ok(Decision::Refused) => {
                    terminal.bad("Refused", path);
                    status.worsen(Status::Failed);
                }
                Err(error) => {
                    terminal.fault(&format!("{error:#}"));
                    status.worsen(Status::SetUpIsWrong);
                }
            }
        }
    }
    if !has_pending {
        terminal.say("No snapshots are pending.");
    } else if mode == Mode::List {
        terminal.say("Review them in a terminal, or pass --accept or --reject.");
    }
    Ok(status)
}

impl Args {
    fn mode(&self) -> Mode {
        if self.accept {
            Mode::AcceptAll
        } else if self.reject {
            Mode::RejectAll
        } else if io::stdin().is_terminal() && io::stdout().is_terminal() {
            Mode::Ask
        } else {
            Mode::List
        }
    }
}

/// Decides on one case's pending snapshot, and carries that out.
fn settle(
    mode: Mode,
    problem: &Problem,
    case: &Case,
    examine: impl FnOnce(&Case) -> Result<Review>,
    terminal: &mut Terminal,
) -> Result<Decision> {
    let pending = layout::pending(case);
    let path = problem.relative(&pending);
    if mode == Mode::List {
        let description =
            Snapshot::read(&pending)?.description.unwrap_or(Snapshot::UNCHECKED.into());
        terminal.warn("Pending", visible(format!("{path} ({description})")));
        return Ok(Decision::Listed);
    }
    if mode == Mode::RejectAll {
        files::remove(&pending)?;
        return Ok(Decision::Rejected);
    }
    let review = examine(case)?;
    terminal.warn("Pending", visible(path));
    show(problem, &review, terminal);
    let decision = if mode == Mode::Ask {
        ask(&review, terminal)?
    } else if review.cannot_accept.is_some() || review.needs_person {
        Decision::Refused
    } else {
        Decision::Accepted
    };
    match decision {
        Decision::Accepted => cases::accept(problem, case, &review.proposed)?,
        Decision::Rejected => files::remove(&pending)?,
        _ => {}
    }
    Ok(decision)
}

fn show(problem: &Problem, review: &Review, terminal: &mut Terminal) {
    let mut evidence = Evidence::new(terminal.detail);
    let proposed = review.proposed.text.as_bytes();
    evidence.text("input", &review.input);
    match &review.golden {
        Some(golden) => {
            evidence.diff(["golden", "proposed"], golden, proposed, problem.comparison())
        }
        None => evidence.text("proposed", proposed),
    };
    evidence.against_output(proposed, &review.check, problem);
    evidence.note(review.check.description());
    evidence.print(terminal);
    match review.cannot_accept {
        Some(CannotAccept::OfficialAnswer) => {
            terminal
                .more("this case has an official answer, which no snapshot replaces: reject it");
        }
        Some(CannotAccept::InputEdited) => {
            terminal.more(
                "the input was edited after this was proposed: run `cargo xtask verify` again",
            );
        }
        Some(CannotAccept::InputUnknown) => {
            terminal
                .more("this does not say which input it is for: run `cargo xtask verify` again");
        }
        None if review.needs_person => {
            terminal.more(
                "the golden is confirmed and this is not, so only a key in a terminal accepts it",
            );
        }
        Some(CannotAccept::CheckIsAgainst) => {
            terminal.more("mend the solver or the helper, and run `cargo xtask verify` again");
        }
        None => {}
    }
}

/// Waits for a key. Escape and Ctrl-D quit too.
fn ask(review: &Review, terminal: &mut Terminal) -> io::Result<Decision> {
    let may_accept = review.cannot_accept.is_none();
    let accept = if may_accept { "[a]ccept, " } else { "" };
    terminal.say(style(format!("{accept}[r]eject, [s]kip or [q]uit?")).bold());
    loop {
        match Term::stdout().read_key()? {
            Key::Char('a' | 'A') if may_accept => return Ok(Decision::Accepted),
            Key::Char('r' | 'R') => return Ok(Decision::Rejected),
            Key::Char('s' | 'S') => return Ok(Decision::Skipped),
            Key::Char('q' | 'Q' | '\x04') | Key::Escape => return Ok(Decision::Quit),
            _ => {}
        }
    }
}
