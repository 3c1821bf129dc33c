//! A solver on the cases in `testdata`. Every build of it goes through the one loop here.

use super::evaluate::{Evaluation, Judge};
use super::hints;
use super::outcome::{NoAnswer, Outcome};
use super::parallel::InOrder;
use super::pool::Pool;
use super::reference::Answer;
use super::trust;
use super::validator::Validity;
use super::verdict::Verdict;
use crate::workspace::{Case, Fault, cases, files};
use anyhow::Result;
use std::fmt::Display;
use xtask_runner::{Program, Runner};

#[derive(Debug)]
pub enum CaseResult<T> {
    Judged(T),
    /// The case cannot be judged, though the problem's others can.
    Fault(Fault),
}

impl Judge<'_> {
    /// Runs a solver on the cases in parallel, while `consume` reads the results in order.
    ///
    /// An outcome holds the whole input and output, and may wait long for its turn. So `summarise`
    /// is given it as soon as it is ready, and keeps only what `consume` needs.
    pub fn run_cases<'c, Summary: Send, End>(
        &self,
        pool: &mut Pool,
        solver: &Program,
        cases: &'c [Case],
        summarise: impl Fn(&mut Runner, &'c Case, Outcome) -> Result<Summary> + Sync,
        consume: impl FnOnce(InOrder<Result<CaseResult<Summary>>>) -> Result<End>,
    ) -> Result<End> {
        let work = |runner: &mut Runner, case| match run(self, runner, solver, case)? {
            CaseResult::Judged(outcome) => summarise(runner, case, outcome).map(CaseResult::Judged),
            CaseResult::Fault(fault) => Ok(CaseResult::Fault(fault)),
        };
        pool.run(cases.iter(), work, consume)
    }
}

fn run(
    judge: &Judge,
    runner: &mut Runner,
    solver: &Program,
    case: &Case,
) -> Result<CaseResult<Outcome>> {
    let judge = if cases::is_held_only_to_limits(case) { &judge.ignoring_output() } else { judge };
    let read = files::read_text(&case.input).and_then(|input| {
        let golden = trust::golden(case, &input)?;
        Ok((input, golden))
    });
    let (input, mut expected) = match read {
        Ok(texts) => texts,
        Err(error) => return Ok(CaseResult::Fault(Fault::new(error))),
    };
    if let Validity::Illegal(reason) = judge.validate_input(runner, &input)? {
        let input = judge.problem.relative(&case.input);
        let message =
            format!("the validator refuses {input}: mend one of the two\n{}", reason.trim());
        return Ok(CaseResult::Fault(Fault::new(message.trim_end())));
    }
    let is_input_edited = case.golden.is_some() && expected.is_none();
    let mut broken_reference = None;
    if expected.is_none() && judge.has_checker() {
        match judge.answer(runner, &input)? {
            Answer::Given(answer) => expected = Some(answer),
            Answer::None(NoAnswer::Missing | NoAnswer::Undecided) => {}
            Answer::None(why) => broken_reference = Some(why),
        }
    }
    let mut outcome = match judge.evaluate(runner, solver, input, expected, Some(case))? {
        Evaluation::Judged(outcome) => *outcome,
        Evaluation::NoVerdict(limit) => {
            return Ok(no_verdict(case, format!("{limit}; raise that")));
        }
    };
    if let Some(why) = broken_reference
        && outcome.is_refused_by_checker()
    {
        return Ok(no_verdict(
            case,
            format!("{why}, and the checker refuses without its answer; mend the reference"),
        ));
    }
    if let Some(hint) = hints::for_damaged_case(judge.problem, case, &outcome) {
        outcome.hint = Some(hint);
    }
    // A checker's word counts against the output only if it had an answer to go by.
    let is_wrong = outcome.expected.is_some() && !outcome.verdict.passes();
    let needs_snapshot = outcome.verdict != Verdict::Ran && outcome.run.interaction.is_none();
    if is_input_edited && needs_snapshot && outcome.failure.is_none() && !is_wrong {
        outcome.verdict = Verdict::New;
        outcome.hint = Some("the input was edited, so its snapshot says nothing any more".into());
    }
    Ok(CaseResult::Judged(outcome))
}

fn no_verdict(case: &Case, cause: impl Display) -> CaseResult<Outcome> {
    CaseResult::Fault(Fault::in_set_up(format!("case `{}` has no verdict: {cause}", case.name)))
}
