//! The helper that says whether an input is legal.

use super::failure;
use crate::build::BuiltHelper;
use crate::model::{Exit, Failure, Limits};
use anyhow::{Result, bail};
use xtask_runner::{Job, Runner};

#[derive(Debug)]
pub struct Validator {
    job: Job,
    accepting_exit: Exit,
}

#[derive(Debug, PartialEq)]
pub enum Validity {
    Legal,
    /// The validator refuses the input with this message.
    Illegal(String),
}

impl Validator {
    pub fn new(helper: BuiltHelper, limits: Limits) -> Self {
        let job = Job::on_streams(&helper.program.with_args(&helper.args), limits);
        Self { job, accepting_exit: helper.protocol.accepting_exit() }
    }

    pub fn validate(&self, runner: &mut Runner, input: &[u8]) -> Result<Validity> {
        let run = runner.run(&self.job, input)?;
        if run.exceeded.is_none() && run.exit == self.accepting_exit {
            return Ok(Validity::Legal);
        }
        match failure::of(&run, &self.job.limits) {
            // A failed assertion is a refusal too.
            None | Some(Failure::Crash(_)) => {
                Ok(Validity::Illegal(run.stderr + &String::from_utf8_lossy(&run.stdout)))
            }
            Some(failure) => bail!("the validator {failure}"),
        }
    }
}
