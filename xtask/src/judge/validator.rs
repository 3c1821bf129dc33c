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
    let is_accepted = run.exceeded.is_none() && run.exit == validator.protocol.accepting_exit();
    if is_accepted && !failure::has_dead_thread(&run) {
        return Ok(Validity::Legal);
    }
    match failure::of(&run, &validator.limits) {
        // A failed assertion is a refusal too.
        None | Some(Failure::Crash(_)) => {
            let mut message = run.stderr + &String::from_utf8_lossy(&run.stdout);
            if let Some(advice) = &validator.unfitted {
                message = format!("{advice}\n{}", message.trim_start());
            }
            Ok(Validity::Illegal(message))
        }
        Some(failure) => bail!("the validator {failure}; mend it, or raise its `time-limit-ms`"),
    }
}
