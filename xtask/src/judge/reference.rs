//! The helper that answers an input in the plainest way.

use super::failure;
use super::outcome::{Failure, HelperFailure, NoAnswer};
use crate::build::{Builder, BuiltHelper};
use crate::shell;
use crate::workspace::{Problem, Role};
use anyhow::{Result, anyhow};
use std::sync::OnceLock;
use xtask_runner::{Connection, Exit, Job, Runner};

/// How a reference ends if it cannot decide an input.
const UNDECIDED: Failure = Failure::Crash(Exit::Status(3));

#[derive(Debug)]
pub struct Reference<'a> {
    /// `None` if nothing would use an answer.
    builder: Option<&'a Builder<'a>>,
    pub problem: &'a Problem,
    /// Most runs never ask it, so it is built when it is first needed.
    program: OnceLock<Result<Option<BuiltHelper>>>,
}

#[derive(Debug)]
pub enum Answer {
    Given(Vec<u8>),
    None(NoAnswer),
}

/// What came of running a reference or a generator.
#[derive(Debug)]
pub enum HelperOutput {
    Printed(Vec<u8>),
    Failed(HelperFailure),
}

impl<'a> Reference<'a> {
    pub fn new(builder: &'a Builder, problem: &'a Problem) -> Self {
        Self { builder: Some(builder), problem, program: OnceLock::new() }
    }

    /// Acts as if the problem had no reference.
    pub fn none(problem: &'a Problem) -> Self {
        Self { builder: None, problem, program: OnceLock::new() }
    }

    /// Takes `program` in the place of the problem's own reference.
    pub fn replace(&mut self, program: BuiltHelper) {
        self.program = Ok(Some(program)).into();
    }

    /// Returns the program, if there is one. If it does not compile, that is an error, and no way
    /// around its check.
    pub fn program(&self) -> Result<Option<&BuiltHelper>> {
        let Some(builder) = self.builder else { return Ok(None) };
        let build = || builder.helper(self.problem, Role::Reference);
        match self.program.get_or_init(build) {
            Ok(program) => Ok(program.as_ref()),
            Err(error) => Err(anyhow!("{error:#}")),
        }
    }

    pub fn answer(&self, runner: &mut Runner, input: &[u8]) -> Result<Answer> {
        let Some(program) = self.program()? else { return Ok(Answer::None(NoAnswer::Missing)) };
        let mut job = program.job(&[]);
        if let Some(files) = self.problem.config.named_files() {
            job.program = shell::for_another_folder(&job.program, &files);
            job.connection = Connection::FilesOrStreams(files);
        }
        Ok(match run_helper(runner, &job, input)? {
            HelperOutput::Printed(answer) => Answer::Given(answer),
            HelperOutput::Failed(how) if how.failure == UNDECIDED => {
                Answer::None(NoAnswer::Undecided)
            }
            HelperOutput::Failed(how) => Answer::None(NoAnswer::Failed(how)),
        })
    }
}

impl Answer {
    pub fn text(&self) -> Option<&[u8]> {
        match self {
            Self::Given(text) => Some(text),
            Self::None(_) => None,
        }
    }
}

/// Runs a helper whose whole job is to print a text.
pub fn run_helper(runner: &mut Runner, job: &Job, input: &[u8]) -> Result<HelperOutput> {
    let run = runner.run(job, input)?;
    Ok(match failure::of(&run, &job.limits) {
        None if failure::has_dead_thread(&run) => HelperOutput::Failed(HelperFailure {
            failure: Failure::ThreadPanic,
            stderr: run.stderr,
        }),
        None => HelperOutput::Printed(xtask_text::normalise(run.stdout)),
        Some(failure) => HelperOutput::Failed(HelperFailure { failure, stderr: run.stderr }),
    })
}
