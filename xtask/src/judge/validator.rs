//! Whether an input is legal.

use super::{Judge, failure};
use crate::model::Failure;
use anyhow::{Result, bail};
use xtask_runner::{Job, Runner};

impl Judge<'_> {
    pub fn has_validator(&self) -> bool {
        self.validator.is_some()
    }

    /// The validator's message, if there is one and it refuses the input.
    pub fn refusal(&self, runner: &mut Runner, input: &[u8]) -> Result<Option<String>> {
        let Some(validator) = &self.validator else { return Ok(None) };
        let (program, limits) =
            (validator.program.clone().with_args(&validator.args), self.helper_limits());
        let run = runner.run(&Job::on_streams(&program, limits), input)?;
        match failure::of(&run, &limits) {
            _ if run.exceeded.is_none() && run.exit == validator.protocol.acceptance() => Ok(None),
            // A failed assertion is a refusal too.
            None | Some(Failure::Crash(_)) => {
                Ok(Some(run.stderr + &String::from_utf8_lossy(&run.stdout)))
            }
            Some(failure) => bail!("the validator {failure}"),
        }
    }
}
