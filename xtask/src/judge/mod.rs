//! From a solver and an input to an outcome. Every command judges through [`Judge::evaluate`].

mod cases;
mod checker;
mod checks;
mod failure;
mod hints;
mod interactor;
pub mod proposals;
mod protocol;
mod reference;
pub mod review;
mod validator;

pub use cases::CaseResult;
pub use checks::is_inconclusive;

use crate::build::{Builder, BuiltHelper};
use crate::model::{
    Comparison, Failure, Fault, Hint, Limits, Outcome, Problem, Program, ProgramKind, Role, Rule,
    Run, Verdict,
};
use anyhow::{Result, bail};
use std::sync::OnceLock;
use xtask_runner::{Connection, Job, Runner};

/// One problem's rules and helpers.
pub struct Judge<'a> {
    pub problem: &'a Problem,
    builder: &'a Builder<'a>,
    validator: Option<BuiltHelper>,
    checker: Option<BuiltHelper>,
    interactor: Option<BuiltHelper>,
    comparison: Comparison,
    stderr_kept: usize,
    /// Built when it is first needed.
    reference: OnceLock<Result<Option<Program>>>,
}

impl<'a> Judge<'a> {
    pub fn new(builder: &'a Builder, problem: &'a Problem) -> Result<Self> {
        Ok(Self {
            problem,
            builder,
            validator: builder.helper(problem, Role::Validator)?,
            checker: builder.helper(problem, Role::Checker)?,
            interactor: builder.helper(problem, Role::Interactor)?,
            comparison: problem.comparison(),
            stderr_kept: Job::STDERR_KEPT,
            reference: OnceLock::new(),
        })
    }

    /// From now on only the limits count, and no output is judged.
    pub fn ignore_output(&mut self) {
        self.checker = None;
        self.comparison.rule = Rule::None;
        self.reference = Ok(None).into();
    }

    pub fn judges_output(&self) -> bool {
        self.has_own_verdicts() || self.comparison.rule != Rule::None
    }

    /// So many bytes from each end of it.
    pub fn keep_stderr(&mut self, bytes: usize) {
        self.stderr_kept = bytes;
    }

    /// Whether a program of the problem's own gives the verdict, and needs no answer to.
    pub fn has_own_verdicts(&self) -> bool {
        self.checker.is_some() || self.interactor.is_some()
    }

    /// Why no case can be run, if none can.
    pub fn obstacle(&self) -> Option<Fault> {
        (self.problem.config.interactive && self.interactor.is_none())
            .then_some(Fault::NoInteractor)
    }

    /// If the machine may be to blame for a failure, there is no verdict, and the error is a
    /// [`Shortfall`](crate::model::Shortfall).
    pub fn evaluate(
        &self,
        runner: &mut Runner,
        solver: &Program,
        input: Vec<u8>,
        expected: Option<Vec<u8>>,
    ) -> Result<Outcome> {
        let job = self.job(solver, expected.as_deref().unwrap_or_default());
        self.evaluate_job(runner, &job, input, expected)
    }

    fn evaluate_job(
        &self,
        runner: &mut Runner,
        job: &Job,
        input: Vec<u8>,
        expected: Option<Vec<u8>>,
    ) -> Result<Outcome> {
        if let Some(interactor) = &self.interactor {
            return self.interact(runner, interactor, job, input, expected);
        }
        let run = runner.run(job, &input)?;
        let mut outcome = outcome_from_exit(job, run, input, expected)?;
        if outcome.failure.is_none() {
            self.judge_output(runner, &mut outcome)?;
        }
        Ok(outcome)
    }

    fn job(&self, solver: &Program, answer: &[u8]) -> Job {
        let files = self.problem.config.named_files();
        let mut job = Job {
            program: solver.clone(),
            limits: self.problem.limits_for(answer),
            stderr_kept: self.stderr_kept,
            env: self.problem.profile.env.clone(),
            connection: files.map_or(Connection::Streams, Connection::Files),
        };
        if solver.kind == ProgramKind::Checked {
            job.limits = job.limits.for_checks();
        }
        job
    }

    fn helper_limits(&self) -> Limits {
        self.problem.limits().for_helper()
    }
}

/// The outcome as far as it does not depend on the output.
fn outcome_from_exit(
    job: &Job,
    run: Run,
    input: Vec<u8>,
    expected: Option<Vec<u8>>,
) -> Result<Outcome> {
    let mut failure = failure::of(&run, &job.limits);
    // Where the linker sets the stack, a program that we did not link has one of its own.
    let has_own_stack =
        job.program.kind == ProgramKind::User && cfg!(any(windows, target_os = "macos"));
    if has_own_stack && matches!(failure, Some(Failure::Stack(_))) {
        failure = Some(Failure::Crash(run.exit));
    }
    if let Some(failure) = failure.as_ref().filter(|_| job.program.kind != ProgramKind::Checked) {
        let mut machine_limits_below = xtask_runner::machine_limits_below(&job.limits).into_iter();
        if let Some(machine_limit) =
            machine_limits_below.find(|it| failure.may_follow_from(it.limit))
        {
            bail!(machine_limit);
        }
    }
    let is_answer_long = expected.as_ref().is_some_and(|it| it.len() as u64 > job.limits.output);
    let mut outcome = Outcome::new(input, expected, run, failure);
    if outcome.verdict == Verdict::OutputLimit && is_answer_long {
        outcome.hint = Some(Hint::LongAnswer);
    }
    Ok(outcome)
}
