//! What comes of a search: its summary, a broken helper, or a finding that is shrunk and saved.

use super::programs::{BrokenHelper, GeneratorArgs, StressPrograms};
use super::search::{Search, StopReason, Tally};
use super::shrink::{Shrunk, shrink};
use crate::judge::Outcome;
use crate::judge::multitest::{Multitest, TestFinder};
use crate::report::words::{count, memory_margin, time_margin};
use crate::report::{Evidence, Status, Terminal};
use crate::shell::xtask_command;
use crate::workspace::batch::{Added, Batch};
use crate::workspace::{Problem, Role, Workspace, layout};
use anyhow::Result;
use xtask_runner::Runner;

#[derive(Debug)]
pub struct SearchReport<'a> {
    pub workspace: &'a Workspace,
    pub programs: &'a StressPrograms<'a>,
    pub search: &'a Search,
}

impl SearchReport<'_> {
    pub fn conclude(
        &self,
        tally: &Tally,
        reason: StopReason,
        runner: &mut Runner,
        terminal: &mut Terminal,
    ) -> Result<Status> {
        let problem = self.programs.judge.problem;
        match reason {
            StopReason::NothingFound => {
                print_margins(problem, tally, terminal);
                Ok(self.sum_up(tally, terminal))
            }
            StopReason::BrokenHelper(args, broken) => {
                print_broken_helper(args, &broken, terminal);
                Ok(Status::SetUpIsWrong)
            }
            StopReason::JudgeError(args, outcome) => {
                terminal.verdict(outcome.verdict, args);
                self.print_outcome(&outcome, terminal);
                Ok(Status::SetUpIsWrong)
            }
            StopReason::Found(args, finding) => {
                let seed = self.search.seed;
                let run = tally.runs() + 1;
                terminal.verdict(
                    finding.verdict,
                    format_args!("on run {run} of --seed {seed}: {args}"),
                );
                let bytes_before = finding.input.len();
                let mut shrunk = shrink(self.programs, self.search, args.size, *finding)?;
                if let Some(panics) = self.programs.panics {
                    panics.check(runner, &mut shrunk.finding)?;
                }
                self.print_shrunk(&shrunk, bytes_before, terminal);
                self.save(&shrunk.finding, terminal)?;
                if let Some(unchecked) = &shrunk.unchecked {
                    self.print_unchecked(unchecked, terminal);
                }
                // An input of the wrong format mostly shows as a crash.
                if shrunk.finding.failure.is_some()
                    && let Some(advice) = &self.programs.generator.unfitted
                {
                    terminal.warn("Warning", advice);
                    terminal.more("if the input above is illegal, delete its case");
                }
                Ok(Status::Failed)
            }
        }
    }

    fn sum_up(&self, tally: &Tally, terminal: &mut Terminal) -> Status {
        let Tally { passed, undecided, elapsed, size_reached, .. } = *tally;
        if self.programs.is_alone && undecided > 0 {
            let runs = count(undecided, "run");
            terminal.warn("Warning", format_args!("{runs} ended in WA: run it without --alone"));
        }
        let runs = count(passed, "run");
        let mut text = if self.programs.is_output_judged {
            format!("{runs} agreed up to size {size_reached}")
        } else {
            format!(
                "{runs} stayed within the limits up to size {size_reached}, and no output was judged"
            )
        };
        if self.programs.is_output_judged && undecided > 0 {
            text += &format!(", {undecided} undecided by the reference");
        }
        text += &format!("; {:.1} s, --seed {}", elapsed.as_secs_f64(), self.search.seed);
        if passed == 0 {
            terminal.bad("Failed", format_args!("nothing was compared: {text}"));
            terminal.more("make the reference decide the generator's inputs, or lower --size");
            return Status::Failed;
        }
        if self.search.size.is_none() && tally.runs() > 1 && tally.inputs.len() == 1 {
            let runs = tally.runs();
            terminal.bad("Failed", format_args!("all {runs} runs had the same input"));
            terminal.more("make the generator use its arguments, SEED and SIZE");
            return Status::Failed;
        }
        terminal.good("Passed", text);
        if self.search.time <= elapsed && self.search.runs != usize::MAX {
            terminal.more("the time ran out: --seconds N searches longer, and --max-size N keeps to small inputs");
        }
        Status::Passed
    }

    fn print_shrunk(&self, shrunk: &Shrunk, bytes_before: usize, terminal: &mut Terminal) {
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
        self.print_outcome(&shrunk.finding, terminal);
    }

    fn print_unchecked(&self, unchecked: &Outcome, terminal: &mut Terminal) {
        let add = xtask_command(["add", &self.programs.judge.problem.name, "validator"]);
        let bytes = count(unchecked.input.len(), "byte");
        let text =
            format!("input of {bytes}; it may be illegal, so it is saved only after `{add}`");
        terminal.warn("Unchecked", text);
        self.print_outcome(unchecked, terminal);
    }

    fn print_outcome(&self, outcome: &Outcome, terminal: &mut Terminal) {
        let StressPrograms { judge, solver, .. } = *self.programs;
        let mut evidence = Evidence::new(terminal.detail);
        evidence.texts(outcome, "reference", judge.problem);
        if let Some(test) = Multitest::of(judge, outcome)
            .and_then(|case| TestFinder::new(judge, solver).find(&case))
        {
            evidence.narrow_to(&test);
        }
        evidence.causes(outcome, judge.problem).print(terminal);
    }

    fn save(&self, finding: &Outcome, terminal: &mut Terminal) -> Result<()> {
        let problem = self.programs.judge.problem;
        let input_file = |name| problem.relative(&layout::case_file(problem, name, layout::INPUT));
        let mut batch = Batch::new(self.workspace, problem)?;
        match &batch.add_finding(&finding.input, finding.expected.as_deref())? {
            Added::New(name) => {
                if self.programs.is_alone {
                    batch.hold_only_to_limits(name)?;
                }
                batch.commit()?;
                let rerun = xtask_command(["test", &problem.name, "--case", name]);
                terminal.warn("Saved", format_args!("{}: {rerun}", input_file(name)));
            }
            Added::Already(name) | Added::Answered(name) | Added::Conflict(name) => {
                terminal.warn("Known", format_args!("it is {} already", input_file(name)));
            }
        }
        Ok(())
    }
}

fn print_margins(problem: &Problem, tally: &Tally, terminal: &mut Terminal) {
    if let Some((cpu, args)) = tally.slowest {
        terminal.quiet("slowest", time_margin(problem, cpu, &args.to_string()));
    }
    if let Some((bytes, args)) = tally.largest {
        terminal.quiet("largest", memory_margin(problem, bytes, &args.to_string()));
    }
}

fn print_broken_helper(args: GeneratorArgs, broken: &BrokenHelper, terminal: &mut Terminal) {
    let BrokenHelper { role, how, input } = broken;
    terminal.fault(&format!("the {role} {} ({args})", how.failure));
    let mut evidence = Evidence::new(terminal.detail);
    if let Some(input) = input {
        evidence.text("input", input);
    }
    if *role == Role::Reference && how.failure.is_tle_or_mle() {
        evidence.note(
            "hint: at a size that is beyond the reference, --alone still finds TLE, MLE and RE",
        );
    }
    evidence.stderr(&how.stderr).print(terminal);
}
