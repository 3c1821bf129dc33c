//! Pending snapshots, and the question asked of each.

use super::evidence::Evidence;
use super::excerpt::visible;
use super::reporter::{Event, Reporter};
use super::terminal::Terminal;
use crate::judge::ReferenceCheck;
use crate::judge::review::{CannotAccept, Review};
use crate::workspace::{Problem, Snapshot};
use std::io::{self, IsTerminal};

/// Each `&str` is the path of a pending snapshot.
#[derive(Debug)]
pub enum ReviewEvent<'a> {
    Listed(&'a str, &'a Snapshot),
    Shown(&'a str, &'a Problem, &'a Review),
    Accepted(&'a str),
    /// It was to be accepted, but may not be.
    Refused(&'a str),
    Rejected(&'a str),
    Skipped(&'a str),
    NothingPending,
    NoTerminal,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    Accept,
    Reject,
    Skip,
    Quit,
}

impl Event for ReviewEvent<'_> {
    fn show(self, Reporter { terminal, .. }: &mut Reporter) {
        match self {
            Self::Listed(path, snapshot) => {
                let description = snapshot.description.as_deref().unwrap_or("unchecked");
                terminal.warn("Pending", visible(format!("{path} ({description})")));
            }
            Self::Shown(path, problem, review) => {
                terminal.warn("Pending", visible(path));
                evidence(terminal, problem, review).print(terminal);
            }
            Self::Accepted(path) => terminal.good("Accepted", visible(path)),
            Self::Refused(path) => terminal.bad("Refused", visible(path)),
            Self::Rejected(path) => terminal.good("Rejected", visible(path)),
            Self::Skipped(path) => terminal.warn("Skipped", visible(path)),
            Self::NothingPending => terminal.say("No snapshots are pending."),
            Self::NoTerminal => {
                terminal.say("Review them in a terminal, or pass --accept or --reject.")
            }
        }
    }
}

impl Reporter {
    pub fn can_ask(&self) -> bool {
        io::stdin().is_terminal() && io::stdout().is_terminal()
    }

    pub fn ask(&mut self, review: &Review) -> io::Result<Choice> {
        let key = match review.cannot_accept {
            None => self.terminal.ask("[a]ccept, [r]eject, [s]kip or [q]uit?", "arsq")?,
            Some(_) => self.terminal.ask("[r]eject, [s]kip or [q]uit?", "rsq")?,
        };
        Ok(match key {
            'a' => Choice::Accept,
            'r' => Choice::Reject,
            's' => Choice::Skip,
            _ => Choice::Quit,
        })
    }
}

fn evidence(terminal: &Terminal, problem: &Problem, review: &Review) -> Evidence {
    let mut evidence = Evidence::new(terminal);
    let proposed = review.proposed.text.as_bytes();
    evidence.text("input", &review.input);
    match &review.golden {
        Some(golden) => {
            evidence.diff(["golden", "proposed"], golden, proposed, problem.comparison())
        }
        None => evidence.text("proposed", proposed),
    };
    match &review.check {
        ReferenceCheck::Contradicts(answer) => evidence.text("reference", answer),
        ReferenceCheck::Refused(checker_result) => evidence.checker_result(checker_result),
        ReferenceCheck::Agrees | ReferenceCheck::Unchecked(_) => &mut evidence,
    };
    evidence.note(review.check.description());
    match review.cannot_accept {
        Some(CannotAccept::OfficialAnswer) => {
            evidence.note("this case has an official answer, which no snapshot replaces")
        }
        Some(CannotAccept::InputEdited) => evidence
            .note("the input was edited after this was proposed: run `cargo xtask verify` again"),
        None if review.needs_person => evidence.note(
            "the golden is vouched for and this is not, so only a key in a terminal accepts it",
        ),
        Some(CannotAccept::Contradicted) | None => &mut evidence,
    };
    evidence
}
