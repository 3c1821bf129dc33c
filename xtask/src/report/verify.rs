//! Cases and their verdicts.

use super::evidence::Evidence;
use super::excerpt::visible;
use super::machine::{CaseRecord, Totals};
use super::reporter::{Event, Reporter};
use super::terminal::{Detail, Terminal};
use super::words::{count, megabytes, milliseconds};
use crate::judge::cases::JudgedCase;
use crate::judge::proposals::Proposal;
use crate::judge::{Outcome, Verdict};
use crate::shell::xtask_command;
use crate::workspace::{Case, Problem, SourceSize};
use console::style;
use std::fmt::Display;
use std::time::Duration;

/// With more problems than this, a passing one gets one line.
const SCREEN_OF_PROBLEMS: usize = 10;

#[derive(Debug)]
pub enum VerifyEvent<'a> {
    Selected {
        problems: usize,
        unsolved: usize,
    },
    Case(&'a Problem, &'a JudgedCase<'a>, &'a Rerun),
    Proposal(&'a Problem, Proposal<'a>),
    /// A problem is done. The size is that of main.rs, if that was the solver.
    Finished(&'a Problem, Option<SourceSize>),
    Summary(Duration),
}

/// How to run a case in the same way again.
#[derive(Debug)]
pub struct Rerun {
    pub command: &'static str,
    /// The flags to repeat, each with its value.
    pub flags: Vec<[String; 2]>,
}

impl Event for VerifyEvent<'_> {
    fn show(self, reporter: &mut Reporter) {
        let Reporter { terminal, record, is_crowded } = reporter;
        match self {
            Self::Selected { problems, unsolved } => {
                *is_crowded = problems > SCREEN_OF_PROBLEMS && terminal.detail == Detail::Excerpts;
                record.unsolved = unsolved;
            }
            Self::Case(problem, result, rerun) => {
                let name = &result.case.name;
                let verdict = result.outcome.verdict;
                let usage = result.outcome.run.usage;
                let cpu = milliseconds(usage.cpu);
                let memory = megabytes(usage.memory);
                let checker_note = checker_note(&result.outcome);
                row(
                    terminal,
                    verdict,
                    format_args!("{cpu:>9} {memory:>9}  {}{checker_note}", visible(name)),
                );
                let evidence = evidence(terminal, problem, result, rerun);
                evidence.print(terminal);
                record.add_case(&problem.name, name, verdict, usage, &evidence);
            }
            Self::Proposal(problem, it) => proposal(terminal, problem, it),
            Self::Finished(problem, _) if terminal.drop_held() => {
                one_line(terminal, problem, record.cases_of(&problem.name))
            }
            Self::Finished(problem, source) => {
                margins(terminal, problem, record.cases_of(&problem.name));
                if let Some(SourceSize { size, limit, unit }) = source {
                    terminal.quiet("source", format_args!("{size} of {limit} {unit}"));
                }
            }
            Self::Summary(elapsed) => summary(terminal, &record.totals(), record.unsolved, elapsed),
        }
    }
}

pub fn row(terminal: &mut Terminal, verdict: Verdict, text: impl Display) {
    if !verdict.passes() {
        terminal.release();
    }
    match verdict {
        Verdict::Accepted => terminal.good(verdict.code(), text),
        Verdict::New | Verdict::Ran => terminal.warn(verdict.code(), text),
        _ => terminal.bad(verdict.code(), text),
    }
}

/// Words the first line that a checker or an interactor said of a case that passed.
fn checker_note(outcome: &Outcome) -> String {
    let checker_result = outcome.checker_result.as_ref().filter(|_| outcome.verdict.passes());
    let line = checker_result.and_then(|checker_result| checker_result.message.lines().next());
    line.map_or(String::new(), |line| format!("  {:.80}", style(visible(line)).dim()))
}

fn evidence(
    terminal: &Terminal,
    problem: &Problem,
    result: &JudgedCase,
    rerun: &Rerun,
) -> Evidence {
    let mut evidence = Evidence::new(terminal);
    let has_passed = result.outcome.verdict.passes();
    if !has_passed || terminal.detail == Detail::Whole {
        evidence.outcome(&result.outcome, "expected", problem);
    }
    if has_passed {
        return evidence;
    }
    let words = [rerun.command, &problem.name, "--case", &result.case.name];
    let flags = rerun.flags.iter().flatten().map(String::as_str);
    evidence.note(format_args!("rerun: {}", xtask_command(words.into_iter().chain(flags))));
    evidence
}

fn proposal(terminal: &mut Terminal, problem: &Problem, proposal: Proposal) {
    let text = match proposal {
        Proposal::Written(case, check) => {
            format!(
                "{}: snapshot proposed ({}): cargo xtask review",
                case.name,
                check.description()
            )
        }
        Proposal::Contradicted { case, output, answer } => {
            terminal.bad(
                "Snapshot",
                visible(format!("{}: the reference contradicts the solver", case.name)),
            );
            let sides = ["reference", "output"];
            return Evidence::new(terminal)
                .diff(sides, &answer, output, problem.comparison())
                .print(terminal);
        }
        Proposal::WouldLoseWhitespace(case) => {
            format!(
                "{}: a snapshot would change the whitespace at the end of this output, a CRLF, or \
                 bytes that are not UTF-8; if it is right, save it as .ans",
                case.name
            )
        }
        Proposal::Withheld(Case { name, .. }) => {
            format!("no snapshot is proposed, since the solver fails the vouched case `{name}`")
        }
        Proposal::InCi => "no snapshot is proposed in CI".into(),
    };
    terminal.warn("Snapshot", visible(text));
}

fn one_line(terminal: &mut Terminal, problem: &Problem, cases: &[CaseRecord]) {
    let is_judged = cases.iter().all(|case| case.verdict == Verdict::Accepted);
    let cpu = milliseconds(cases.iter().map(|case| case.usage.cpu).max().unwrap_or_default());
    let memory = megabytes(cases.iter().map(|case| case.usage.memory).max().unwrap_or_default());
    let text = format!("{cpu:>9} {memory:>9}  {}, {}", problem.name, count(cases.len(), "case"));
    row(terminal, if is_judged { Verdict::Accepted } else { Verdict::Ran }, text);
}

/// Shows how close the problem came to its limits.
fn margins(terminal: &mut Terminal, problem: &Problem, cases: &[CaseRecord]) {
    let ran = || cases.iter().filter(|case| case.verdict != Verdict::CompileError);
    if let Some(case) = ran().max_by_key(|case| case.usage.cpu) {
        slowest(terminal, problem, case.usage.cpu, &visible(&case.name));
    }
    if let Some(case) = ran().filter(|case| case.usage.memory > 0).max_by_key(|it| it.usage.memory)
    {
        largest(terminal, problem, case.usage.memory, &visible(&case.name));
    }
}

pub fn slowest(terminal: &mut Terminal, problem: &Problem, cpu: Duration, input: &str) {
    let time = milliseconds(cpu);
    let limit = problem.config.time_limit_ms;
    terminal.quiet("slowest", format_args!("{time} of {limit} ms: {input}"));
}

pub fn largest(terminal: &mut Terminal, problem: &Problem, bytes: u64, input: &str) {
    let memory = megabytes(bytes);
    let limit = problem.config.memory_limit_mb;
    terminal.quiet("largest", format_args!("{memory} of {limit} MB: {input}"));
}

fn summary(terminal: &mut Terminal, totals: &Totals, unsolved: usize, elapsed: Duration) {
    let mut parts = vec![format!("{} passed", totals.passed), format!("{} failed", totals.failed)];
    if totals.ran > 0 {
        parts.push(format!("{} ran unjudged", totals.ran));
    }
    if unsolved > 0 {
        parts.push(format!("{unsolved} unsolved and not run"));
    }
    if totals.faults > 0 {
        parts.push(count(totals.faults, "other fault"));
    }
    let text = format!("{}, in {:.2} s", parts.join(", "), elapsed.as_secs_f64());
    terminal.say("─".repeat(60));
    if totals.failed + totals.faults == 0 {
        terminal.good("Summary", text);
    } else {
        terminal.bad("Summary", text);
    }
}
