//! The verdict of a dialogue, by the rules of Kattis's problemtools, which `docs/helpers.md` lists.

use super::outcome::{CheckerResult, Failure, Outcome};
use super::protocol::{Call, Texts};
use super::verdict::Verdict;
use super::{checker, failure};
use crate::build::BuiltHelper;
use crate::workspace::Role;
use anyhow::Result;
use xtask_runner::{Connection, InteractorJob, Job, Limit, Limits, Run, Runner, Speaker, Stall};

/// Holds a dialogue with the solver of `job`. If the interactor accepts, a checker reads what it wrote.
pub fn run(
    interactor: &BuiltHelper,
    runner: &mut Runner,
    job: &Job,
    checker: Option<&BuiltHelper>,
    input: Vec<u8>,
    expected: Option<Vec<u8>>,
) -> Result<Outcome> {
    let answer = expected.as_deref().unwrap_or_default();
    let texts = Texts { input: &input, output: b"", answer };
    let mut call = Call::new(Role::Interactor, interactor, &runner.io_dir, &texts)?;
    call.job.limits.time = job.limits.wall().max(interactor.limits.time);
    let connection = Connection::Interactor(Box::new(InteractorJob {
        job: call.job.clone(),
        accepting_exit: interactor.protocol.accepting_exit(),
    }));
    let run = runner.run(&Job { connection, ..job.clone() }, b"")?;

    let result = interactor_result(&call, &run, &job.limits);
    let ended_first = run
        .interaction
        .as_ref()
        .is_some_and(|dialogue| dialogue.first_to_end == Speaker::Interactor);
    let mut outcome =
        if ended_first && result.as_ref().is_some_and(|result| !result.verdict.passes()) {
            // The solver was stopped because of that, so how it ended means nothing.
            Outcome::new(input, expected, run, None)
        } else {
            failure::outcome_from_exit(job, run, input, expected)
        };
    let Some(mut result) = result else { return Ok(outcome) };
    if outcome.failure.is_some() && result.verdict != Verdict::JudgeError {
        return Ok(outcome);
    }
    if let Some(checker) = checker
        && result.verdict.passes()
        && let Some(output) = call.output()
    {
        let answer = outcome.expected.as_deref().unwrap_or_default();
        result = checker::check(
            checker,
            runner,
            &Texts { input: &outcome.input, output: &output, answer },
        )?;
    }
    outcome.verdict = result.verdict;
    outcome.checker_result = Some(result);
    Ok(outcome)
}

/// Reads the interactor's verdict. It has none if we stopped it at the solver's wall limit, unless
/// it was the one that took the time.
fn interactor_result(call: &Call, run: &Run, solver_limits: &Limits) -> Option<CheckerResult> {
    let interaction = run.interaction.as_ref().expect("it had an interactor");
    let result = call.result(&interaction.interactor);
    if interaction.first_to_end == Speaker::Interactor || run.exceeded != Some(Limit::Wall) {
        return Some(result);
    }
    let took_the_time = match interaction.stall {
        Some(stall) => stall == Stall::BusyInteractor,
        None => interaction.interactor.usage.cpu > solver_limits.time.max(run.usage.cpu),
    };
    let failure = Some(Failure::Wall(solver_limits.wall()));
    took_the_time.then_some(CheckerResult { verdict: Verdict::JudgeError, failure, ..result })
}
