//! Asking a problem's reference, and its generator.

use super::protocol::Texts;
use super::{Judge, failure};
use crate::model::{Exit, Failure, HelperFailure, NoAnswer, Program, ReferenceCheck, Role};
use anyhow::{Result, anyhow};
use xtask_runner::{Connection, Job, Runner};

/// How a reference declines an input.
const UNDECIDED: Failure = Failure::Crash(Exit::Status(3));

impl Judge<'_> {
    /// Takes `program` in the place of the problem's own reference.
    pub fn use_reference(&mut self, program: Program) {
        self.reference = Ok(Some(program)).into();
    }

    /// A reference that does not compile is an error, not a way around the check.
    pub fn reference(&self) -> Result<Option<&Program>> {
        // Of an interactive problem's helpers, only a checker has a use for its answer.
        if self.interactor.is_some() && self.checker.is_none() {
            return Ok(None);
        }
        let build = || Ok(self.builder.helper(self.problem, Role::Reference)?.map(|it| it.program));
        match self.reference.get_or_init(build) {
            Ok(program) => Ok(program.as_ref()),
            Err(error) => Err(anyhow!("{error:#}")),
        }
    }

    /// The reference's answer.
    pub fn answer(&self, runner: &mut Runner, input: &[u8]) -> Result<Result<Vec<u8>, NoAnswer>> {
        let Some(reference) = self.reference()? else { return Ok(Err(NoAnswer::Missing)) };
        let connection = self
            .problem
            .config
            .named_files()
            .map_or(Connection::Streams, Connection::FilesOrStreams);
        let job = Job { connection, ..Job::on_streams(reference, self.helper_limits()) };
        Ok(match ask(runner, &job, input)? {
            Ok(answer) => Ok(answer),
            Err(HelperFailure { failure: UNDECIDED, .. }) => Err(NoAnswer::Undecided),
            Err(failure) => Err(NoAnswer::Failed(failure)),
        })
    }

    pub fn opinion(
        &self,
        runner: &mut Runner,
        input: &[u8],
        output: &[u8],
    ) -> Result<ReferenceCheck> {
        let answer = self.answer(runner, input)?;
        let texts = Texts { input, output, answer: answer.as_deref().unwrap_or_default() };
        Ok(match (self.check(runner, &texts)?, answer) {
            (Some(ruling), _) if !ruling.verdict.passes() => ReferenceCheck::Refused(ruling),
            (_, Err(silence)) => ReferenceCheck::Unchecked(silence),
            (None, Ok(answer)) if !self.problem.comparison().accepts(&answer, output) => {
                ReferenceCheck::Contradicts(answer)
            }
            (_, Ok(_)) => ReferenceCheck::Agrees,
        })
    }

    /// The input that a generator prints.
    pub fn generate(
        &self,
        runner: &mut Runner,
        generator: &Program,
    ) -> Result<Result<Vec<u8>, HelperFailure>> {
        Ok(match ask(runner, &Job::on_streams(generator, self.helper_limits()), b"")? {
            Ok(input) if input.is_empty() => {
                Err(HelperFailure { failure: Failure::NoOutput, stderr: String::new() })
            }
            result => result,
        })
    }
}

fn ask(runner: &mut Runner, job: &Job, input: &[u8]) -> Result<Result<Vec<u8>, HelperFailure>> {
    let run = runner.run(job, input)?;
    Ok(match failure::of(&run, &job.limits) {
        None => Ok(xtask_text::normalise(run.stdout)),
        Some(failure) => Err(HelperFailure { failure, stderr: run.stderr }),
    })
}
