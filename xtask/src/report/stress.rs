//! The course and the results of `stress`.

use super::evidence::Evidence;
use super::reporter::{Event, Reporter};
use super::terminal::Terminal;
use super::verify;
use super::words::count;
use crate::commands::stress::search::{Progress, Search, Tally};
use crate::commands::stress::shrink::Shrunk;
use crate::commands::stress::trial::{BrokenHelper, GeneratorArgs};
use crate::judge::{Judge, Outcome, Panic, Verdict};
use crate::shell::xtask_command;
use crate::workspace::batch::Added;
use crate::workspace::{Problem, Role, layout};
use std::time::Duration;

#[derive(Debug)]
pub enum StressEvent<'a> {
    Missing(&'a Problem, Role),
    /// The run failed, and the reference is still the example that `add` wrote.
    ExampleReference(&'a Problem),
    Started {
        runs: usize,
    },
    Progress(Progress<'a>),
    NothingFound {
        judge: &'a Judge<'a>,
        search: &'a Search,
        tally: &'a Tally,
        elapsed: Duration,
    },
    /// A build with checks panics on an input on which the judge's build ran well.
    Panicked(&'a Problem, GeneratorArgs, &'a Panic),
    BrokenHelper(GeneratorArgs, &'a BrokenHelper),
    JudgeError(&'a Problem, GeneratorArgs, &'a Outcome),
    Found {
        verdict: Verdict,
        run: usize,
        seed: u64,
        args: GeneratorArgs,
    },
    Shrunk {
        problem: &'a Problem,
        shrunk: &'a Shrunk,
        bytes_before: usize,
    },
    Saved(&'a Problem, &'a Added),
}

impl Event for StressEvent<'_> {
    fn show(self, Reporter { terminal, .. }: &mut Reporter) {
        if !matches!(self, Self::Progress(_)) {
            terminal.end_progress();
        }
        match self {
            Self::Missing(problem, role) => missing(terminal, problem, role),
            Self::ExampleReference(problem) => {
                let path = problem.relative(&layout::helper(problem, Role::Reference));
                terminal.warn(
                    "Warning",
                    format_args!("{path} is still the example, which adds up n integers"),
                );
            }
            Self::Started { runs } => terminal.start_progress(runs),
            Self::Progress(Progress::Ran) => terminal.advance_progress(),
            Self::Progress(Progress::Exhausted { failure, size, largest }) => {
                let text =
                    format!("the reference {failure} at size {size}; going on up to {largest}");
                terminal.warn("Warning", text);
            }
            Self::NothingFound { judge, search, tally, elapsed } => {
                margins(terminal, judge.problem, tally);
                summary(terminal, judge, search, tally, elapsed);
            }
            Self::Panicked(problem, args, panic) => {
                terminal.warn("Warning", format_args!("the output may be wrong on {}", call(args)));
                Evidence::new(terminal).panic(panic, problem).print(terminal);
            }
            Self::BrokenHelper(args, it) => broken(terminal, args, it),
            Self::JudgeError(problem, args, outcome) => {
                verify::row(terminal, outcome.verdict, call(args));
                Evidence::new(terminal).outcome(outcome, "reference", problem).print(terminal);
            }
            Self::Found { verdict, run, seed, args } => {
                let text = format!("on run {run} of --seed {seed}: {}", call(args));
                verify::row(terminal, verdict, text);
            }
            Self::Shrunk { problem, shrunk: it, bytes_before } => {
                shrunk(terminal, problem, it, bytes_before)
            }
            Self::Saved(problem, added) => saved(terminal, problem, added),
        }
    }
}

fn missing(terminal: &mut Terminal, problem: &Problem, role: Role) {
    let name = &problem.name;
    let path = problem.relative(&layout::helper(problem, role));
    let add = xtask_command(["add", name, &role.to_string()]);
    terminal.bad("FAULT", format_args!("{name} has no {role}: write {path}, or pass --{role} CMD"));
    terminal.quiet("│", format_args!("to start from an example: {add}"));
}

fn call(GeneratorArgs { seed, size }: GeneratorArgs) -> String {
    format!("generator {seed} {size}")
}

fn margins(terminal: &mut Terminal, problem: &Problem, tally: &Tally) {
    if let Some((cpu, args)) = tally.slowest {
        verify::slowest(terminal, problem, cpu, &call(args));
    }
    if let Some((bytes, args)) = tally.largest {
        verify::largest(terminal, problem, bytes, &call(args));
    }
}

fn summary(
    terminal: &mut Terminal,
    judge: &Judge,
    search: &Search,
    tally: &Tally,
    elapsed: Duration,
) {
    let seed = search.seed;
    let passed = count(tally.passed, "run");
    let undecided = tally.undecided;
    let pace = format!("{:.0} a second", tally.runs() as f64 / elapsed.as_secs_f64());
    if tally.runs() < search.runs {
        terminal
            .warn("Stopped", format_args!("after {} s; --runs N asks for more", elapsed.as_secs()));
    }
    if search.is_alone && undecided > 0 {
        let runs = count(undecided, "run");
        terminal.warn("Warning", format_args!("{runs} ended in WA: run it without --alone"));
    }
    let text = if judge.judges_output() && !search.is_alone {
        format!("{passed} agreed, {undecided} undecided by the reference; {pace}")
    } else {
        format!("{passed} stayed within the limits, and no output was judged; {pace}")
    };
    match tally.passed {
        0 => terminal.bad("Failed", format_args!("nothing was compared: {text}, --seed {seed}")),
        _ => terminal.good("Passed", format_args!("{text}, --seed {seed}")),
    }
}

fn broken(
    terminal: &mut Terminal,
    args: GeneratorArgs,
    BrokenHelper { role, how, input }: &BrokenHelper,
) {
    terminal.bad("FAULT", format_args!("the {role} {} ({})", how.failure, call(args)));
    let mut evidence = Evidence::new(terminal);
    if let Some(input) = input {
        evidence.text("input", input);
    }
    if *role == Role::Reference && how.failure.is_exhaustion() {
        evidence.note(
            "hint: at a size that is beyond the reference, --alone still finds TLE, MLE and RE",
        );
    }
    evidence.stderr(&how.stderr).print(terminal);
}

fn shrunk(terminal: &mut Terminal, problem: &Problem, shrunk: &Shrunk, bytes_before: usize) {
    let origin = if shrunk.is_edited {
        "edited, and accepted by the validator"
    } else {
        "as the generator printed it"
    };
    let bytes = count(shrunk.finding.input.len(), "byte");
    if shrunk.finding.input.len() == bytes_before {
        terminal.warn("Smallest", format_args!("at {bytes}, {origin}"));
    } else {
        terminal.warn("Shrunk", format_args!("from {bytes_before} to {bytes}, {origin}"));
    }
    Evidence::new(terminal).outcome(&shrunk.finding, "reference", problem).print(terminal);
    if let Some(lead) = &shrunk.lead {
        let add = xtask_command(["add", &problem.name, "validator"]);
        let bytes = count(lead.input.len(), "byte");
        terminal.warn(
            "Lead",
            format_args!("edited to {bytes}; it may be illegal, so it is saved only after `{add}`"),
        );
        Evidence::new(terminal).outcome(lead, "reference", problem).print(terminal);
    }
}

fn saved(terminal: &mut Terminal, problem: &Problem, added: &Added) {
    let input = |name| problem.relative(&layout::case_file(problem, name, layout::INPUT));
    match added {
        Added::Already(name) | Added::Answered(name) | Added::Conflict(name) => {
            terminal.warn("Known", format_args!("it is {} already", input(name)))
        }
        Added::New(name) => {
            let rerun = xtask_command(["verify", &problem.name, "--case", name]);
            terminal.warn("Saved", format_args!("{}: {rerun}", input(name)));
        }
    }
}
