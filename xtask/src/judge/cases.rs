//! A solver on one of the cases in `testdata`.

use super::evaluate::{Evaluation, Judge};
use super::reference::Answer;
use super::validator::Validity;
use super::{Hint, NoAnswer, Outcome, hints};
use crate::workspace::{Case, Fault, cases, files};
use anyhow::{Result, anyhow, ensure};
use std::fmt::Display;
use xtask_runner::{Program, Runner};

#[derive(Debug)]
pub struct JudgedCase<'a> {
    pub case: &'a Case,
    pub outcome: Box<Outcome>,
}

#[derive(Debug)]
pub enum CaseResult<'a> {
    Judged(JudgedCase<'a>),
    /// The case cannot be judged, though the problem's others can.
    Fault(Fault),
}

impl JudgedCase<'_> {
    /// Frees the input, which may be large, while the result waits for its turn to be shown.
    pub fn set_input_aside(&mut self) {
        let input = std::mem::take(&mut self.outcome.input);
        self.outcome.set_aside = Some(xtask_text::digest(&input));
    }

    /// Reads an input that was set aside again.
    pub fn restore_input(&mut self) -> Result<()> {
        if let Some(digest) = self.outcome.set_aside.take() {
            self.outcome.input = read_input_again(self.case, digest)?;
        }
        Ok(())
    }
}

/// Reads a case's input, and fails unless it still has this digest.
pub fn read_input_again(case: &Case, digest: u64) -> Result<Vec<u8>> {
    let input = files::read_text(&case.input)?;
    ensure!(xtask_text::digest(&input) == digest, "{} changed meanwhile", case.input);
    Ok(input)
}

pub fn run<'a>(
    judge: &Judge,
    runner: &mut Runner,
    solver: &Program,
    case: &'a Case,
) -> Result<CaseResult<'a>> {
    let judge = if cases::is_held_only_to_limits(case) { &judge.ignoring_output() } else { judge };
    let (input, mut expected) = match (files::read_text(&case.input), cases::expected(case)) {
        (Ok(input), Ok(expected)) => (input, expected),
        (Err(error), _) | (_, Err(error)) => {
            return Ok(CaseResult::Fault(Fault::Unreadable(error)));
        }
    };
    if let Validity::Illegal(message) = judge.validate_input(runner, &input)? {
        let input = judge.problem.relative(&case.input);
        return Ok(CaseResult::Fault(Fault::Illegal { input, message }));
    }
    let mut no_answer = None;
    if expected.is_none() && judge.has_checker() {
        match judge.answer(runner, &input)? {
            Answer::Given(answer) => expected = Some(answer),
            Answer::None(why) => no_answer = Some(why),
        }
    }
    let mut outcome = match judge.evaluate(runner, solver, input, expected)? {
        Evaluation::Judged(outcome) => outcome,
        Evaluation::NoVerdict(limit) => return Ok(no_verdict(case, limit)),
    };
    if let (Some(Hint::NoAnswer), Some(why @ (NoAnswer::Failed(_) | NoAnswer::Refuted(_)))) =
        (outcome.hint, no_answer)
    {
        return Ok(no_verdict(case, format!("{why}, and the checker refuses without its answer")));
    }
    if !outcome.verdict.passes() && outcome.checker_result.is_none() {
        let damage = hints::damage(case, &outcome, judge.problem.comparison());
        outcome.hint = damage.map(Hint::Damaged).or(outcome.hint);
    }
    Ok(CaseResult::Judged(JudgedCase { case, outcome }))
}

fn no_verdict(case: &Case, cause: impl Display) -> CaseResult<'static> {
    CaseResult::Fault(Fault::SetUp(anyhow!("case `{}` has no verdict: {cause}", case.name)))
}
