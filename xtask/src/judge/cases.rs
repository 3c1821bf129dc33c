//! A solver on the cases in `testdata`.

use super::{Judge, hints};
use crate::model::{Case, Fault, Hint, MachineLimit, NoAnswer, Outcome, Program};
use crate::workspace::{cases, files};
use anyhow::{Result, anyhow};
use xtask_runner::Runner;

pub struct CaseResult<'a> {
    pub case: &'a Case,
    pub outcome: Outcome,
}

impl Judge<'_> {
    /// A case that cannot be judged is a fault. An error ends the whole problem.
    pub fn case<'c>(
        &self,
        runner: &mut Runner,
        solver: &Program,
        case: &'c Case,
    ) -> Result<Result<CaseResult<'c>, Fault>> {
        let (input, expected) = match (files::read_text(&case.input), cases::expected(case)) {
            (Ok(input), Ok(expected)) => (input, expected),
            (Err(error), _) | (_, Err(error)) => return Ok(Err(Fault::Damaged(error))),
        };
        if let Some(message) = self.refusal(runner, &input)? {
            return Ok(Err(Fault::Illegal { input: self.problem.relative(&case.input), message }));
        }
        let (expected, silence) = match expected {
            None if self.checker.is_some() => match self.answer(runner, &input)? {
                Ok(answer) => (Some(answer), None),
                Err(silence) => (None, Some(silence)),
            },
            golden => (golden, None),
        };
        match self.evaluate(runner, solver, input, expected) {
            // The checker may have refused only for want of the answer.
            Ok(Outcome { hint: Some(Hint::NoAnswer), .. })
                if matches!(silence, Some(NoAnswer::Failed(_))) =>
            {
                let silence = silence.expect("it failed");
                Ok(Err(Fault::SetUp(anyhow!(
                    "case `{}` has no verdict: {silence}, and the checker refuses without its answer",
                    case.name
                ))))
            }
            Ok(mut outcome) => {
                if !outcome.verdict.passes() && outcome.ruling.is_none() {
                    let damage = hints::damage(case, &outcome, self.problem.comparison());
                    outcome.hint = damage.map(Hint::Damaged).or(outcome.hint);
                }
                Ok(Ok(CaseResult { case, outcome }))
            }
            Err(error) if error.is::<MachineLimit>() => {
                Ok(Err(Fault::SetUp(error.context(format!("case `{}` has no verdict", case.name)))))
            }
            Err(error) => Err(error),
        }
    }
}
