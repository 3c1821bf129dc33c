//! The verdict of a dialogue, by the rules of Kattis's problemtools, which `docs/helpers.md` lists.

use super::failure;
use super::outcome::{CheckerResult, Outcome};
use super::protocol::{Call, Texts};
use super::verdict::Verdict;
use crate::build::BuiltHelper;
use crate::workspace::{Case, Role};
use anyhow::Result;
use xtask_runner::{Connection, InteractorJob, Job, Limit, Run, Runner, Speaker};

/// Holds a dialogue with the solver of `job`. Returns its outcome, and what the interactor wrote for
/// a checker, if its protocol has that.
pub fn run(
    interactor: &BuiltHelper,
    runner: &mut Runner,
    job: &Job,
    input: Vec<u8>,
    expected: Option<Vec<u8>>,
    case: Option<&Case>,
) -> Result<(Outcome, Option<Vec<u8>>)> {
    let answer = expected.as_deref().unwrap_or_default();
    let texts = Texts { input: &input, output: b"", answer, case };
    let call = Call::new(Role::Interactor, interactor, &runner.io_dir, texts)?;
    let connection = Connection::Interactor(Box::new(InteractorJob {
        job: call.job.clone(),
        accepting_exit: interactor.protocol.accepting_exit(),
    }));
    let run = runner.run(&Job { connection, ..job.clone() }, b"")?;

    let interaction = run.interaction.as_ref().expect("it had an interactor");
    let result = call.result(&interaction.interactor);
    Ok((decide(job, run, result, input, expected), call.output()))
}

/// Weighs how the solver ended against what the interactor says. Whichever failed first decides.
fn decide(
    job: &Job,
    run: Run,
    result: CheckerResult,
    input: Vec<u8>,
    expected: Option<Vec<u8>>,
) -> Outcome {
    let interaction = run.interaction.as_ref().expect("it had an interactor");
    let ended_first = interaction.first_to_end == Speaker::Interactor;
    if !ended_first && run.exceeded == Some(Limit::Wall) {
        // We stopped the interactor, so it has no verdict.
        return failure::outcome_from_exit(job, run, input, expected);
    }
    let mut outcome = if ended_first && !result.verdict.passes() {
        // The solver was stopped because of that, so how it ended means nothing.
        Outcome::new(input, expected, run, None)
    } else {
        failure::outcome_from_exit(job, run, input, expected)
    };
    if outcome.failure.is_none() || result.verdict == Verdict::JudgeError {
        outcome.verdict = result.verdict;
        outcome.checker_result = Some(result);
    }
    outcome
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;
    use xtask_runner::{Dialogue, Exit, Interaction, Program, ProgramKind};

    #[test]
    fn whichever_fails_first_decides() {
        use Speaker::{Interactor, Solver};
        use Verdict::{Accepted, JudgeError, WrongAnswer};
        let job =
            testing::problem("default").job(&Program::file(ProgramKind::Submission, "main".into()));
        for (first_to_end, said, status, exceeded, expected) in [
            (Solver, Accepted, 0, None, "AC"),
            (Solver, WrongAnswer, 0, None, "WA"),
            // The interactor refuses only because its input has ended.
            (Solver, WrongAnswer, 9, None, "RE"),
            (Solver, JudgeError, 9, None, "JE"),
            // The solver fails only because the interactor has gone.
            (Interactor, WrongAnswer, 9, None, "WA"),
            (Interactor, WrongAnswer, 0, Some(Limit::Time), "WA"),
            (Interactor, JudgeError, 9, None, "JE"),
            (Interactor, Accepted, 9, None, "RE"),
            (Interactor, Accepted, 0, Some(Limit::Time), "TLE"),
            // An interactor that was killed at the solver's wall limit seems to have broken.
            (Solver, JudgeError, 0, Some(Limit::Wall), "TLE"),
        ] {
            let dialogue = Dialogue::default();
            let interaction = Interaction {
                interactor: testing::run(""),
                first_to_end,
                is_deadlock: false,
                dialogue,
            };
            let interaction = Some(Box::new(interaction));
            let run = Run { exit: Exit::Status(status), exceeded, interaction, ..testing::run("") };
            let result = CheckerResult {
                role: Role::Interactor,
                verdict: said,
                message: String::new(),
                failure: None,
                unrated_score: None,
            };
            let verdict = decide(&job, run, result, Vec::new(), None).verdict;
            assert_eq!(verdict.code(), expected, "{first_to_end:?} {said:?} {status} {exceeded:?}");
        }
    }
}
