//! The one place that decides whether an answer is believed. `verify`, `test`, `stress` and `review`
//! all ask here.
//!
//! | Answer | It is believed unless | Ask |
//! |---|---|---|
//! | An official one | | [`golden`] |
//! | A snapshot | Its input has been edited | [`golden`] |
//! | The reference's | The reference is still the example, gets an official case wrong, or died | [`Judge::answer`] |
//! | The checker's word | The checker is still the example, or died | [`Judge::check`] |
//! | The solver's, as a new golden | A helper is against it, a build with checks panics, or `Io` may have garbled it | [`Judge::check_output`] |
//!
//! A helper that died says so by its status, or by [`failure::has_dead_thread`](super::failure::has_dead_thread).
//! One that may lose its output is refused as it is built.

use super::evaluate::Judge;
use super::outcome::{CheckerResult, NoAnswer, OutputCheck};
use super::panics::{CheckedRun, PanicFinder};
use super::protocol::Texts;
use super::reference::Answer;
use super::{checker, mistake};
use crate::build::source;
use crate::workspace::{Case, Golden, Snapshot, cases};
use anyhow::{Result, anyhow, bail};
use xtask_runner::Runner;

/// Returns the answer to a case with this input, or `None` if its golden is missing or says nothing.
pub fn golden(case: &Case, input: &[u8]) -> Result<Option<Vec<u8>>> {
    if let Some(Golden::Snapshot(path)) = &case.golden {
        let snapshot = Snapshot::read(path)?;
        let is_edited = snapshot.is_for_other_than(input);
        return Ok(if is_edited { None } else { Some(snapshot.text.into_bytes()) });
    }
    cases::expected(case)
}

impl Judge<'_> {
    /// Tells whether a solver that fails this case's golden is known to be wrong.
    pub fn has_confirmed_golden(
        &self,
        runner: &mut Runner,
        case: &Case,
        input: &[u8],
    ) -> Result<bool> {
        let Some(Golden::Snapshot(path)) = &case.golden else { return Ok(case.golden.is_some()) };
        let snapshot = Snapshot::read(path)?;
        if snapshot.is_for_other_than(input) || !snapshot.is_confirmed() {
            return Ok(false);
        }
        Ok(!snapshot.is_from_reference() || self.doubt_of_reference(runner)?.is_none())
    }

    /// Asks the reference for its answer to an input, unless it cannot be believed.
    pub fn answer(&self, runner: &mut Runner, input: &[u8]) -> Result<Answer> {
        match self.doubt_of_reference(runner)? {
            Some(why) => Ok(Answer::None(why)),
            None => self.reference.answer(runner, input),
        }
    }

    /// Asks the checker about an output, or returns `None` if there is no checker.
    pub(super) fn check(&self, runner: &mut Runner, texts: Texts) -> Result<Option<CheckerResult>> {
        let Some(checker) = &self.checker else { return Ok(None) };
        if let Some(advice) = &checker.unfitted {
            bail!("{advice}");
        }
        checker::check(checker, runner, texts).map(Some)
    }

    /// Finds what speaks for or against an output that may become a golden. `panics` is for the
    /// solver that printed it.
    pub fn check_output(
        &self,
        runner: &mut Runner,
        input: &[u8],
        output: &[u8],
        panics: Option<PanicFinder>,
    ) -> Result<OutputCheck> {
        let answer = self.answer(runner, input)?;
        let texts = Texts { input, output, answer: answer.text().unwrap_or_default(), case: None };
        let check = match (self.check(runner, texts)?, answer) {
            (Some(result), _) if !result.verdict.passes() => {
                return Ok(OutputCheck::Refused(result));
            }
            (None, Answer::Given(answer)) if !self.comparison.accepts(&answer, output) => {
                return Ok(OutputCheck::Contradicts(answer));
            }
            (_, Answer::Given(_)) => OutputCheck::Agrees,
            (_, Answer::None(why)) => OutputCheck::Unchecked(why),
        };
        let Some(panics) = panics else { return Ok(check) };
        if let CheckedRun::Panics(panic) = panics.find(runner, input, None)? {
            return Ok(OutputCheck::Panics(panic));
        }
        if let OutputCheck::Unchecked(_) = check
            && let Some(hazard) = source::solver_hazards(self.problem, &panics.source.text).pop()
        {
            return Ok(OutputCheck::MayBeGarbled(hazard));
        }
        Ok(check)
    }

    /// Returns why none of the reference's answers is believed, if that is so.
    fn doubt_of_reference(&self, runner: &mut Runner) -> Result<Option<NoAnswer>> {
        let Some(reference) = self.reference.program()? else { return Ok(None) };
        if let Some(advice) = &reference.unfitted {
            return Ok(Some(NoAnswer::Unfitted(advice.clone())));
        }
        // The answer to an interactive problem is no output that could be compared.
        if self.interactor.is_some() {
            return Ok(None);
        }
        let is_right = |runner: &mut Runner, texts: Texts| match self.check(runner, texts)? {
            Some(result) => Ok(result.verdict.passes()),
            None => Ok(self.comparison.accepts(texts.answer, texts.output)),
        };
        match self
            .reference_mistake
            .get_or_init(|| mistake::find(&self.reference, runner, is_right))
        {
            Ok(mistake) => Ok(mistake.clone().map(NoAnswer::Wrong)),
            Err(error) => Err(anyhow!("{error:#}")),
        }
    }
}
