//! The solver against the reference, on one generated input.

use crate::build::BuiltHelper;
use crate::judge::panics::PanicFinder;
use crate::judge::{
    Answer, Evaluation, Failure, HelperFailure, HelperOutput, Judge, Mistake, NoAnswer, Outcome,
    Validity, Verdict, run_helper,
};
use crate::workspace::Role;
use anyhow::{Result, bail};
use std::fmt;
use xtask_runner::{Program, Runner, Usage};

/// The programs of one stress test.
#[derive(Debug)]
pub struct StressPrograms<'a> {
    pub judge: &'a Judge<'a>,
    pub solver: &'a Program,
    pub generator: BuiltHelper,
    /// `None` if the solver is not main.rs.
    pub panics: Option<PanicFinder<'a>>,
    /// Whether only the limits and crashes count.
    pub is_alone: bool,
    pub is_output_judged: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct GeneratorArgs {
    pub seed: u32,
    pub size: u64,
}

#[derive(Debug)]
pub enum InputResult {
    Passed(Usage),
    /// The solver ran well, and the reference could not decide. Or only the limits count, and the
    /// interactor cut the run short.
    Undecided,
    /// The solver failed. A crash is a finding even where the reference cannot decide.
    Finding(Box<Outcome>),
    /// The checker or the interactor failed, or gave a score of unknown worth. That says nothing of the solver.
    JudgeError(Box<Outcome>),
    BrokenHelper(Box<BrokenHelper>),
}

/// A reference or a generator that failed, with the input that it failed on or printed.
#[derive(Debug)]
pub struct BrokenHelper {
    pub role: Role,
    pub how: HelperFailure,
    pub input: Option<Vec<u8>>,
}

impl GeneratorArgs {
    /// Derives the arguments of one run. Their seed is below 2^31, so that any language can read it.
    pub fn nth(seed: u64, index: usize, size: u64) -> Self {
        let mixed = fastrand::Rng::with_seed(seed).u64(..).wrapping_add(index as u64);
        Self { seed: fastrand::Rng::with_seed(mixed).u32(..1 << 31), size }
    }
}

/// Spells the call that prints this input again.
impl fmt::Display for GeneratorArgs {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "generator {} {}", self.seed, self.size)
    }
}

impl StressPrograms<'_> {
    pub fn generate(&self, runner: &mut Runner, args: GeneratorArgs) -> Result<HelperOutput> {
        let job = self.generator.job(&[args.seed.to_string(), args.size.to_string()]);
        Ok(match run_helper(runner, &job, b"")? {
            HelperOutput::Printed(input) if input.is_empty() => {
                HelperOutput::Failed(HelperFailure {
                    failure: Failure::NoOutput,
                    stderr: String::new(),
                })
            }
            output => output,
        })
    }

    pub fn try_generated(
        &self,
        runner: &mut Runner,
        generated: HelperOutput,
    ) -> Result<InputResult> {
        let input = match generated {
            HelperOutput::Printed(input) => input,
            HelperOutput::Failed(how) => {
                return Ok(InputResult::broken(Role::Generator, how, None));
            }
        };
        if let Validity::Illegal(stderr) = self.judge.validate_input(runner, &input)? {
            let how = HelperFailure { failure: Failure::IllegalOutput, stderr };
            return Ok(InputResult::broken(Role::Generator, how, Some(input)));
        }
        self.try_input(runner, input)
    }

    pub fn try_input(&self, runner: &mut Runner, input: Vec<u8>) -> Result<InputResult> {
        let (answer, is_undecided) = match self.judge.answer(runner, &input)? {
            Answer::Given(answer) => (Some(answer), false),
            Answer::None(NoAnswer::Missing) => (None, false),
            Answer::None(NoAnswer::Undecided) => (None, true),
            Answer::None(ref why @ NoAnswer::Wrong(Mistake { ref said, .. })) => bail!(
                "{why}, so it confirms nothing\nit said:\n{said}\n\
                 mend it, or have it exit with status 3 where it cannot decide"
            ),
            Answer::None(NoAnswer::Unfitted(advice)) => bail!(advice),
            Answer::None(NoAnswer::Failed(how)) => {
                return Ok(InputResult::broken(Role::Reference, how, Some(input)));
            }
        };
        let mut outcome = match self.judge.evaluate(runner, self.solver, input, answer, None)? {
            Evaluation::Judged(outcome) => outcome,
            Evaluation::NoVerdict(limit) => bail!("{limit}"),
        };
        if is_undecided && outcome.failure.is_none() {
            return Ok(InputResult::Undecided);
        }
        // With no output judged, an overflow would pass unseen.
        if !self.is_output_judged
            && outcome.failure.is_none()
            && let Some(panics) = self.panics
        {
            panics.check(runner, &mut outcome)?;
            if outcome.panic.is_some() {
                outcome.verdict = Verdict::RuntimeError;
            }
        }
        let is_unrated =
            outcome.checker_result.as_ref().is_some_and(|result| result.unrated_score.is_some());
        Ok(match outcome.verdict {
            Verdict::Accepted | Verdict::Ran => InputResult::Passed(outcome.run.usage),
            Verdict::New => InputResult::Undecided,
            Verdict::JudgeError => InputResult::JudgeError(outcome),
            Verdict::WrongAnswer | Verdict::Presentation if self.is_alone => InputResult::Undecided,
            Verdict::WrongAnswer if is_unrated => InputResult::JudgeError(outcome),
            _ => InputResult::Finding(outcome),
        })
    }
}

impl InputResult {
    fn broken(role: Role, how: HelperFailure, input: Option<Vec<u8>>) -> Self {
        Self::BrokenHelper(Box::new(BrokenHelper { role, how, input }))
    }
}
