//! The helper that says whether an output is right, where several are.

use super::protocol::{Call, Texts};
use crate::build::BuiltHelper;
use crate::model::{CheckerResult, Limits, Protocol, Role};
use anyhow::Result;
use xtask_runner::{Job, Runner};

#[derive(Debug)]
pub struct Checker {
    helper: BuiltHelper,
    limits: Limits,
}

impl Checker {
    pub fn new(helper: BuiltHelper, limits: Limits) -> Self {
        Self { helper, limits }
    }

    pub fn check(&self, runner: &mut Runner, texts: &Texts) -> Result<CheckerResult> {
        let call = Call::new(Role::Checker, &self.helper, &runner.io_dir, texts)?;
        let stdin = if self.helper.protocol == Protocol::Kattis { texts.output } else { b"" };
        let run = runner.run(&Job::on_streams(&call.program, self.limits), stdin)?;
        let mut result = call.result(&run, &self.limits);
        if result.message.is_empty() {
            result.message = String::from_utf8_lossy(&run.stdout).trim().into();
        }
        Ok(result)
    }
}
