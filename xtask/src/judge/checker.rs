//! The helper that says whether an output is right, where several are.

use super::outcome::CheckerResult;
use super::protocol::{Call, Texts};
use crate::build::BuiltHelper;
use crate::workspace::{Protocol, Role};
use anyhow::Result;
use xtask_runner::Runner;

pub fn check(checker: &BuiltHelper, runner: &mut Runner, texts: &Texts) -> Result<CheckerResult> {
    let call = Call::new(Role::Checker, checker, &runner.io_dir, texts)?;
    let stdin = if checker.protocol == Protocol::Kattis { texts.output } else { b"" };
    let run = runner.run(&call.job, stdin)?;
    let mut result = call.result(&run);
    if result.message.is_empty() {
        result.message = String::from_utf8_lossy(&run.stdout).trim().into();
    }
    Ok(result)
}
