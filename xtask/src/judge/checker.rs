//! Whether an output is right: by the problem's checker, or else by its comparison.

use super::protocol::{Call, Texts};
use super::{Judge, hints};
use crate::model::{CheckerResult, Hint, Outcome, Protocol, Role, Rule, Verdict};
use anyhow::Result;
use xtask_runner::{Job, Runner};

impl Judge<'_> {
    /// Gives its verdict to an outcome whose solver ended well.
    pub(super) fn judge_output(&self, runner: &mut Runner, outcome: &mut Outcome) -> Result<()> {
        let (output, expected) = (&outcome.run.stdout, outcome.expected.as_deref());
        let texts = Texts { input: &outcome.input, output, answer: expected.unwrap_or_default() };
        let comparison = self.comparison;
        if let Some(ruling) = self.check(runner, &texts)? {
            outcome.verdict = ruling.verdict;
            outcome.hint =
                (expected.is_none() && !ruling.verdict.passes()).then_some(Hint::NoAnswer);
            outcome.ruling = Some(ruling);
        } else if comparison.rule == Rule::None {
            outcome.verdict = Verdict::Ran;
        } else if let Some(expected) = expected {
            outcome.verdict = comparison.compare(expected, output).into();
            if !outcome.verdict.passes() {
                outcome.hint = hints::looser(comparison, expected, output);
            }
        } else {
            outcome.verdict = Verdict::New;
        }
        let is_empty_file = self.problem.config.output_file.is_some() && output.is_empty();
        if is_empty_file && !outcome.verdict.passes() {
            outcome.hint = Some(Hint::EmptyFile);
        }
        Ok(())
    }

    /// Nothing, if the problem has no checker.
    pub(super) fn check(
        &self,
        runner: &mut Runner,
        texts: &Texts,
    ) -> Result<Option<CheckerResult>> {
        let Some(checker) = &self.checker else { return Ok(None) };
        let (call, limits) =
            (Call::new(Role::Checker, checker, &runner.io_dir, texts)?, self.helper_limits());
        let stdin = if checker.protocol == Protocol::Kattis { texts.output } else { b"" };
        let run = runner.run(&Job::on_streams(&call.program, limits), stdin)?;
        let mut ruling = call.ruling(&run, &limits);
        if ruling.message.is_empty() {
            ruling.message = String::from_utf8_lossy(&run.stdout).trim().into();
        }
        Ok(Some(ruling))
    }
}
