//! Which test is wrong, in a case whose input is a count and then that many tests.

mod answer;
mod search;
#[cfg(test)]
mod tests;

pub use search::{Mismatch, Multitest, WrongTest};

use super::evaluate::Judge;
use super::outcome::{Failure, Outcome};
use super::panics::PANIC;
use super::verdict::Verdict;
use search::Reply;
use std::time::Duration;
use xtask_runner::{CancelToken, Program, ProgramKind, Runner};

/// All the searches on one problem's cases end after this time.
const BUDGET: Duration = Duration::from_secs(1);
/// A wrong guess at a border may feed the solver a huge count, and must not use up the budget.
const TIME_PER_RUN: Duration = Duration::from_millis(150);
/// A larger input or answer would not be searched within the budget.
const MAX_BYTES: usize = 1 << 20;

/// Searches the failures of one solver.
#[derive(Debug)]
pub struct TestFinder<'a> {
    judge: &'a Judge<'a>,
    solver: &'a Program,
    cancel: CancelToken,
    /// It is started for the first search, and stopped when the budget is spent.
    runner: Option<Runner>,
}

impl Multitest {
    /// Returns `None` unless a comparison has refused the output or the solver has crashed, on an
    /// input that starts with a count.
    pub fn of(judge: &Judge, outcome: &Outcome) -> Option<Self> {
        let has_crashed = matches!(outcome.failure, Some(Failure::Crash(_)));
        let is_wrong = outcome.failure.is_none() && outcome.verdict == Verdict::WrongAnswer;
        let answer = outcome.expected.as_ref()?;
        let is_small = outcome.input.len().max(answer.len()) <= MAX_BYTES;
        if !(has_crashed || is_wrong) || !judge.needs_answer() || !is_small {
            return None;
        }
        Self::parse(
            str::from_utf8(&outcome.input).ok()?,
            str::from_utf8(answer).ok()?,
            judge.comparison,
        )
    }
}

impl<'a> TestFinder<'a> {
    pub fn new(judge: &'a Judge, solver: &'a Program) -> Self {
        Self { judge, solver, cancel: judge.cancel.child(), runner: None }
    }

    /// Returns the first test that fails, if the runs bear that out in time.
    pub fn find(&mut self, case: &Multitest) -> Option<WrongTest> {
        // A command of the user's is not confined, so it gets no input that may be illegal.
        if self.solver.kind == ProgramKind::User || self.cancel.is_cancelled() {
            return None;
        }
        if self.runner.is_none() {
            self.runner = Runner::new(&self.cancel).ok();
            self.cancel.cancel_after(BUDGET);
        }
        let runner = self.runner.as_mut()?;
        let mut job = self.judge.job(self.solver);
        job.limits.time = job.limits.time.min(TIME_PER_RUN);
        let line_ends = self.judge.line_ends_for(&job);
        let mut solver =
            |input: String| match self.judge.run(runner, &job, line_ends, input.into(), None, None)
            {
                Ok(outcome) => reply(outcome),
                Err(_) => Reply::Stopped,
            };
        let found = case.first_wrong_test(&mut solver);
        // Runs that were cut off may have passed for evidence.
        if self.cancel.is_cancelled() { None } else { found }
    }
}

fn reply(Outcome { run, failure, .. }: Outcome) -> Reply {
    match failure {
        None => Reply::Printed(String::from_utf8_lossy(&run.stdout).into()),
        // What comes before the place of a panic has the thread's number, which changes.
        Some(Failure::Crash(_)) => {
            Reply::Crashed(run.stderr.rsplit(PANIC).next().unwrap_or("").into())
        }
        Some(_) => Reply::Stopped,
    }
}
