//! The helper that says whether an input is legal.

use super::failure;
use super::outcome::Failure;
use crate::build::BuiltHelper;
use anyhow::{Result, bail};
use xtask_runner::Runner;

#[derive(Debug, PartialEq)]
pub enum Validity {
    Legal,
    /// The validator refuses the input with this message.
    Illegal(String),
}

pub fn validate(validator: &BuiltHelper, runner: &mut Runner, input: &[u8]) -> Result<Validity> {
    let run = runner.run(&validator.job(&[]), input)?;
    if run.exceeded.is_none() && run.exit == validator.protocol.accepting_exit() {
        return Ok(Validity::Legal);
    }
    match failure::of(&run, &validator.limits) {
        // A failed assertion is a refusal too.
        None | Some(Failure::Crash(_)) => {
            Ok(Validity::Illegal(run.stderr + &String::from_utf8_lossy(&run.stdout)))
        }
        Some(failure) => bail!("the validator {failure}"),
    }
}
