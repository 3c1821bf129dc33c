//! The helper that says whether an output is right, where several are.

use super::outcome::CheckerResult;
use super::protocol::{Call, Texts};
use super::verdict::Verdict;
use crate::build::BuiltHelper;
use crate::workspace::{Golden, Protocol, Role};
use anyhow::Result;
use xtask_runner::Runner;

/// Where no `full-marks` says what a score is worth, the official answer's score does.
pub fn check(checker: &BuiltHelper, runner: &mut Runner, texts: Texts) -> Result<CheckerResult> {
    let mut result = run(checker, runner, texts)?;
    if let Some(score) = result.unrated_score
        && let Some(case) = texts.case
        && let Some(Golden::Answer(_)) = case.golden
        && let Some(official) =
            run(checker, runner, Texts { output: texts.answer, ..texts })?.unrated_score
        && official > 0.0
        && score == official
    {
        result.verdict = Verdict::Accepted;
        result.unrated_score = None;
    }
    Ok(result)
}

fn run(checker: &BuiltHelper, runner: &mut Runner, texts: Texts) -> Result<CheckerResult> {
    let call = Call::new(Role::Checker, checker, &runner.io_dir, texts)?;
    let stdin = if checker.protocol == Protocol::Kattis { texts.output } else { b"" };
    let run = runner.run(&call.job, stdin)?;
    let mut result = call.result(&run);
    if result.message.is_empty() {
        result.message = String::from_utf8_lossy(&run.stdout).trim().into();
    }
    Ok(result)
}
