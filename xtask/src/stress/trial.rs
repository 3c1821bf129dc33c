//! The solver against the reference, on one generated input.

use crate::judge::Judge;
use crate::model::{
    Failure, HelperFailure, NoAnswer, Outcome, Panic, Program, Role, Usage, Verdict,
};
use anyhow::Result;
use xtask_runner::Runner;

/// The programs of one stress test.
pub struct StressPrograms<'a> {
    pub judge: Judge<'a>,
    pub solver: Program,
    /// The solver's, if it is main.rs.
    pub source: Option<String>,
    pub generator: Program,
}

/// The generator's arguments.
#[derive(Clone, Copy)]
pub struct GeneratorArgs {
    pub seed: u32,
    pub size: u64,
}

pub enum Trial {
    Passed(Usage),
    /// The reference declined, and the solver ran well.
    Undecided,
    /// The solver failed. A crash is a finding even where the reference declines.
    Finding(Box<Outcome>),
    /// The checker or the interactor failed, which says nothing of the solver.
    JudgeError(Box<Outcome>),
    Broken(Box<Broken>),
}

/// A helper that failed, and on what.
pub struct Broken {
    pub role: Role,
    pub how: HelperFailure,
    pub input: Option<Vec<u8>>,
}

impl GeneratorArgs {
    pub const MAX_SIZE: u64 = 100;

    /// The seed is below 2^31, so that a generator in any language can read it.
    pub fn nth(seed: u64, index: usize, size: u64) -> Self {
        let mixed = fastrand::Rng::with_seed(seed).u64(..).wrapping_add(index as u64);
        Self { seed: fastrand::Rng::with_seed(mixed).u32(..1 << 31), size }
    }
}

impl StressPrograms<'_> {
    pub fn generate(
        &self,
        runner: &mut Runner,
        args: GeneratorArgs,
    ) -> Result<Result<Vec<u8>, HelperFailure>> {
        let generator = self.generator.clone().with_args([args.seed.into(), args.size]);
        self.judge.generate(runner, &generator)
    }

    /// Where main.rs panics on this input with checks on, if it does.
    pub fn panic_on(&self, runner: &mut Runner, args: GeneratorArgs) -> Result<Option<Panic>> {
        match (&self.source, self.generate(runner, args)?) {
            (Some(source), Ok(input)) => self.judge.panic_on(runner, source, &input, None),
            _ => Ok(None),
        }
    }

    pub fn try_generated(&self, runner: &mut Runner, args: GeneratorArgs) -> Result<Trial> {
        let trial = match self.generate(runner, args)? {
            Ok(input) => self.try_input(runner, input)?,
            Err(how) => return Ok(Trial::broken(Role::Generator, how, None)),
        };
        // Only an input that something failed on is worth a run of the validator.
        let input = match &trial {
            Trial::Finding(outcome) | Trial::JudgeError(outcome) => &outcome.input,
            Trial::Broken(broken) => broken.input.as_ref().expect("the reference had one"),
            Trial::Passed(_) | Trial::Undecided => return Ok(trial),
        };
        let Some(stderr) = self.judge.refusal(runner, input)? else { return Ok(trial) };
        let how = HelperFailure { failure: Failure::IllegalOutput, stderr };
        Ok(Trial::broken(Role::Generator, how, Some(input.clone())))
    }

    pub fn try_input(&self, runner: &mut Runner, input: Vec<u8>) -> Result<Trial> {
        let (answer, is_declined) = match self.judge.answer(runner, &input)? {
            Ok(answer) => (Some(answer), false),
            Err(NoAnswer::Missing) => (None, false),
            Err(NoAnswer::Undecided) => (None, true),
            Err(NoAnswer::Failed(how)) => {
                return Ok(Trial::broken(Role::Reference, how, Some(input)));
            }
        };
        let outcome = self.judge.evaluate(runner, &self.solver, input, answer)?;
        Ok(match outcome.verdict {
            _ if is_declined && outcome.failure.is_none() => Trial::Undecided,
            Verdict::Accepted | Verdict::Ran => Trial::Passed(outcome.run.usage),
            Verdict::New => Trial::Undecided,
            Verdict::JudgeError => Trial::JudgeError(Box::new(outcome)),
            _ => Trial::Finding(Box::new(outcome)),
        })
    }
}

impl Trial {
    fn broken(role: Role, how: HelperFailure, input: Option<Vec<u8>>) -> Self {
        Self::Broken(Box::new(Broken { role, how, input }))
    }
}
