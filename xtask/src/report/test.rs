//! What `test` and `submit` say besides the verdicts.

use super::evidence::Evidence;
use super::excerpt::visible;
use super::reporter::{Event, Reporter};
use super::terminal::Terminal;
use super::words::count;
use crate::judge::Verdict;
use crate::judge::cases::JudgedCase;
use crate::workspace::{ChosenBy, Problem};
use std::process::ExitStatus;

#[derive(Debug)]
pub enum TestEvent<'a> {
    Chosen(&'a Problem, ChosenBy),
    /// What the compiler said of a build that succeeded.
    Warnings(&'a str),
    Checked {
        cases: usize,
        passes: bool,
    },
    /// The checked build ran out of room.
    Skipped(&'a JudgedCase<'a>),
    /// A case did not fail, and its stderr and any output that nothing judges are shown.
    Printed(&'a JudgedCase<'a>),
    NotCopied,
    /// The profile's command is about to get this main.rs.
    Submitting(&'a Problem, &'a str),
    SubmitFailed(&'a str, ExitStatus),
    NoSubmitCommand(&'a Problem),
    Watching,
    /// This file was saved.
    Changed(Option<String>),
}

impl Event for TestEvent<'_> {
    fn show(self, Reporter { terminal, .. }: &mut Reporter) {
        match self {
            Self::Chosen(problem, chosen_by) => {
                let reason = match chosen_by {
                    ChosenBy::CurrentFolder => "whose folder you are in",
                    ChosenBy::EditedLast => "which you edited last",
                };
                terminal.good("Testing", format_args!("{}, {reason}", problem.name));
            }
            Self::Warnings(messages) => Evidence::new(terminal).compiler(messages).print(terminal),
            Self::Checked { cases: 0, .. } => {}
            Self::Checked { cases, passes } => {
                let text =
                    format!("{}, with overflow checks and debug assertions", count(cases, "case"));
                if passes { terminal.good("Checked", text) } else { terminal.warn("Checked", text) }
            }
            Self::Skipped(JudgedCase { case, outcome }) => {
                let name = visible(&case.name);
                terminal.warn(
                    "Skipped",
                    format_args!("{name}: with checks on, it needs too much time or memory"),
                );
                Evidence::new(terminal).stderr(&outcome.run.stderr).print(terminal);
            }
            Self::Printed(JudgedCase { case, outcome }) => {
                let mut evidence = Evidence::new(terminal);
                if outcome.verdict == Verdict::Ran {
                    evidence.text("output", &outcome.run.stdout);
                }
                if !evidence.stderr(&outcome.run.stderr).is_empty() {
                    terminal.quiet("case", visible(&case.name));
                    evidence.print(terminal);
                }
            }
            Self::NotCopied => {
                terminal.warn("Uncopied", "the clipboard is as it was, since not every case passed")
            }
            Self::Submitting(problem, source) => {
                warn_of_dbg(terminal, problem, source);
                terminal.good("Sending", format_args!("{}'s main.rs", problem.name));
            }
            Self::SubmitFailed(program, exit) => {
                terminal.bad("Failed", format_args!("`{program}` ended with {exit}"));
            }
            Self::NoSubmitCommand(Problem { profile, config, .. }) => {
                let place = visible(config.url.as_deref().unwrap_or("the judge's page"));
                terminal.good(
                    "Paste",
                    format_args!("at {place} ({} has no `submit` key)", profile.name),
                );
            }
            Self::Watching => terminal.quiet("Watching", "for a save; Ctrl-C stops"),
            Self::Changed(path) => {
                terminal.say("");
                terminal.warn("Changed", visible(path.unwrap_or("a file".into())));
            }
        }
    }
}

/// Warns of each `dbg!` in a file that is on its way to the judge, where it would cost time.
pub fn warn_of_dbg(terminal: &mut Terminal, problem: &Problem, source: &str) {
    for line in xtask_bundler::dbg_lines(source) {
        let main_rs = problem.relative(&problem.main_rs);
        terminal.warn(
            "Warning",
            format_args!("{main_rs}:{line} has a `dbg!`, which the judge will run"),
        );
    }
}
