//! The verdict of a dialogue, by the rules of Kattis's problemtools. The first that applies decides.
//!
//! 1. The interactor broke: JE.
//! 2. It ended first, and refused: its verdict.
//! 3. The solver went over a limit, or crashed: that verdict.
//! 4. The interactor's verdict, and if that is AC, the checker's on what the interactor wrote.

use super::protocol::{Call, Texts};
use super::{Judge, outcome_from_exit};
use crate::build::BuiltHelper;
use crate::model::{
    CheckerResult, Failure, Limit, Limits, Outcome, Role, Run, Speaker, Stall, Verdict,
};
use anyhow::Result;
use xtask_runner::{Connection, InteractorJob, Job, Runner};

impl Judge<'_> {
    pub(super) fn interact(
        &self,
        runner: &mut Runner,
        interactor: &BuiltHelper,
        job: &Job,
        input: Vec<u8>,
        expected: Option<Vec<u8>>,
    ) -> Result<Outcome> {
        let texts =
            Texts { input: &input, output: b"", answer: expected.as_deref().unwrap_or_default() };
        let call = Call::new(Role::Interactor, interactor, &runner.io_dir, &texts)?;
        let limits = Limits {
            time: job.limits.wall().max(self.helper_limits().time),
            ..self.helper_limits()
        };
        let acceptance = interactor.protocol.acceptance();
        let peer = InteractorJob { job: Job::on_streams(&call.program, limits), acceptance };
        let run = runner
            .run(&Job { connection: Connection::Interactor(Box::new(peer)), ..job.clone() }, b"")?;

        let ruling = interactors_ruling(&call, &run, &job.limits, &limits);
        let ended_first =
            run.interaction.as_ref().is_some_and(|it| it.first_to_end == Speaker::Interactor);
        let mut outcome = match &ruling {
            // The solver was stopped for it, so how that ended means nothing.
            Some(ruling) if ended_first && !ruling.verdict.passes() => {
                Outcome::new(input, expected, run, None)
            }
            _ => outcome_from_exit(job, run, input, expected)?,
        };
        let ruling =
            ruling.filter(|it| it.verdict == Verdict::JudgeError || outcome.failure.is_none());
        let Some(mut ruling) = ruling else { return Ok(outcome) };
        if let Some(output) = call.output().filter(|_| ruling.verdict.passes()) {
            let answer = outcome.expected.as_deref().unwrap_or_default();
            let texts = Texts { input: &outcome.input, output: &output, answer };
            ruling = self.check(runner, &texts)?.unwrap_or(ruling);
        }
        outcome.verdict = ruling.verdict;
        outcome.ruling = Some(ruling);
        Ok(outcome)
    }
}

/// Nothing, if we stopped it at the solver's wall limit and it was not what took the time.
fn interactors_ruling(
    call: &Call,
    run: &Run,
    solvers: &Limits,
    own: &Limits,
) -> Option<CheckerResult> {
    let interaction = run.interaction.as_ref().expect("it had an interactor");
    let ruling = call.ruling(&interaction.interactor, own);
    if interaction.first_to_end == Speaker::Interactor || run.exceeded != Some(Limit::Wall) {
        return Some(ruling);
    }
    let took_the_time = match interaction.stall {
        Some(stall) => stall == Stall::BusyInteractor,
        None => interaction.interactor.usage.cpu > solvers.time.max(run.usage.cpu),
    };
    let failure = Some(Failure::Wall(solvers.wall()));
    took_the_time.then_some(CheckerResult { verdict: Verdict::JudgeError, failure, ..ruling })
}
