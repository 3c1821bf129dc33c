//! One problem's rules and helpers, and the verdict that they give on one input.

use super::outcome::{Mistake, Outcome};
use super::protocol::Texts;
use super::reference::Reference;
use super::validator::{self, Validity};
use super::verdict::Verdict;
use super::{failure, hints, interactor};
use crate::build::{Builder, BuiltHelper};
use crate::shell;
use crate::workspace::{Case, Fault, LineEnds, Problem, Role};
use anyhow::Result;
use std::sync::OnceLock;
use xtask_runner::{CancelToken, Connection, Job, MachineLimit, Program, ProgramKind, Runner};
use xtask_text::{Comparison, Rule};

#[derive(Debug)]
pub struct Judge<'a> {
    pub problem: &'a Problem,
    pub reference: Reference<'a>,
    /// What came of checking the reference, once that has been needed.
    pub(super) reference_mistake: OnceLock<Result<Option<Mistake>>>,
    validator: Option<BuiltHelper>,
    pub(super) checker: Option<BuiltHelper>,
    pub(super) interactor: Option<BuiltHelper>,
    pub(super) comparison: Comparison,
    stderr_kept: usize,
    pub(super) cancel: &'a CancelToken,
}

#[derive(Debug)]
pub enum Evaluation {
    Judged(Box<Outcome>),
    /// The solver failed, but perhaps only because this machine cannot grant the judge's limit.
    NoVerdict(MachineLimit),
}

impl<'a> Judge<'a> {
    pub fn new(builder: &'a Builder, problem: &'a Problem) -> Result<Self> {
        let validator = builder.helper(problem, Role::Validator)?;
        let checker = builder.helper(problem, Role::Checker)?;
        let interactor = builder.helper(problem, Role::Interactor)?;
        // Of an interactive problem's helpers, only a checker has a use for an answer.
        let reference = match (&interactor, &checker) {
            (Some(_), None) => Reference::none(problem),
            _ => Reference::new(builder, problem),
        };
        let comparison = problem.comparison();
        let stderr_kept = Job::STDERR_KEPT;
        let reference_mistake = OnceLock::new();
        Ok(Self {
            problem,
            reference,
            reference_mistake,
            validator,
            checker,
            interactor,
            comparison,
            stderr_kept,
            cancel: &builder.cancel,
        })
    }

    /// Returns a judge that neither compares nor checks outputs, so that only the limits and the
    /// interactor count.
    pub fn ignoring_output(&self) -> Self {
        Self {
            reference: Reference::none(self.problem),
            reference_mistake: OnceLock::new(),
            validator: self.validator.clone(),
            checker: None,
            interactor: self.interactor.clone(),
            comparison: Comparison { rule: Rule::None, tolerance: None },
            ..*self
        }
    }

    /// Keeps the first and the last `bytes` of the solver's stderr.
    pub fn keep_stderr(&mut self, bytes: usize) {
        self.stderr_kept = bytes;
    }

    /// Tells whether anything but the limits can fail a solver.
    pub fn judges_output(&self) -> bool {
        self.checker.is_some() || self.interactor.is_some() || self.comparison.rule != Rule::None
    }

    /// Tells whether a verdict takes an answer, since no checker or interactor gives one.
    pub fn needs_answer(&self) -> bool {
        self.checker.is_none() && self.interactor.is_none() && self.comparison.rule != Rule::None
    }

    pub fn has_checker(&self) -> bool {
        self.checker.is_some()
    }

    pub fn has_validator(&self) -> bool {
        self.validator.is_some()
    }

    /// Returns the fault of an interactive problem that cannot be run yet.
    pub fn missing_interactor(&self) -> Option<Fault> {
        if !self.problem.config.interactive || self.interactor.is_some() {
            return None;
        }
        let add = shell::xtask_command(["add", &self.problem.name, "interactor"]);
        Some(Fault::new(format!("it is interactive, and has no interactor: run `{add}`")))
    }

    /// Asks the validator about an input. With no validator, every input is legal.
    pub fn validate_input(&self, runner: &mut Runner, input: &[u8]) -> Result<Validity> {
        let Some(validator) = &self.validator else { return Ok(Validity::Legal) };
        validator::validate(validator, runner, input)
    }

    /// Runs a solver on an input, and gives its verdict. A generated input has no `case`.
    pub fn evaluate(
        &self,
        runner: &mut Runner,
        solver: &Program,
        input: Vec<u8>,
        expected: Option<Vec<u8>>,
        case: Option<&Case>,
    ) -> Result<Evaluation> {
        let job = self.job(solver);
        let mut outcome =
            self.run(runner, &job, self.line_ends_for(&job), input, expected, case)?;
        if let Some(failure) = &outcome.failure
            && !solver.kind.has_checks()
        {
            let mut limits = xtask_runner::machine_limits_below(&job.limits).into_iter();
            if let Some(limit) = limits.find(|limit| failure.may_follow_from(limit.limit)) {
                return Ok(Evaluation::NoVerdict(limit));
            }
        }
        outcome.hint = if self.passes_with_lf(runner, job, &outcome, case)? {
            Some(hints::for_crlf(self.problem))
        } else {
            hints::for_outcome(self.problem, &outcome)
        };
        Ok(Evaluation::Judged(Box::new(outcome)))
    }

    pub(super) fn line_ends_for(&self, job: &Job) -> LineEnds {
        if job.program.kind == ProgramKind::User || self.interactor.is_some() {
            return LineEnds::Lf;
        }
        self.problem.profile.line_ends
    }

    /// Tells whether the judge's CRLF is all that made the solver fail.
    fn passes_with_lf(
        &self,
        runner: &mut Runner,
        mut job: Job,
        outcome: &Outcome,
        case: Option<&Case>,
    ) -> Result<bool> {
        if !outcome.verdict.fails() || self.line_ends_for(&job) == LineEnds::Lf {
            return Ok(false);
        }
        // A solver that is only slow must not pass by luck, nor keep its user waiting as long again.
        if outcome.verdict == Verdict::TimeLimit {
            job.limits.time /= 10;
        }
        let Outcome { input, expected, .. } = outcome;
        let again = self.run(runner, &job, LineEnds::Lf, input.clone(), expected.clone(), case)?;
        Ok(!again.verdict.fails())
    }

    /// Describes a run of the solver under the judge's limits, on the streams or the named files.
    pub(super) fn job(&self, solver: &Program) -> Job {
        let mut job = self.problem.job(solver);
        job.stderr_kept = self.stderr_kept;
        if self.interactor.is_none()
            && let Some(files) = self.problem.config.named_files()
        {
            job.program = shell::for_another_folder(solver, &files);
            job.connection = Connection::Files(files);
        }
        job
    }

    pub(super) fn run(
        &self,
        runner: &mut Runner,
        job: &Job,
        line_ends: LineEnds,
        input: Vec<u8>,
        expected: Option<Vec<u8>>,
        case: Option<&Case>,
    ) -> Result<Outcome> {
        let (mut outcome, for_checker) = match &self.interactor {
            Some(interactor) => interactor::run(interactor, runner, job, input, expected, case)?,
            None => {
                let run = match line_ends {
                    LineEnds::Lf => runner.run(job, &input)?,
                    LineEnds::Crlf => runner.run(job, &xtask_text::with_crlf(&input))?,
                };
                (failure::outcome_from_exit(job, run, input, expected), None)
            }
        };
        let output = match &for_checker {
            Some(written) => written,
            None if self.interactor.is_none() => &outcome.run.stdout,
            None => return Ok(outcome),
        };
        if !outcome.verdict.passes() {
            return Ok(outcome);
        }
        let answer = outcome.expected.as_deref().unwrap_or_default();
        if let Some(result) =
            self.check(runner, Texts { input: &outcome.input, output, answer, case })?
        {
            outcome.verdict = result.verdict;
            outcome.checker_result = Some(result);
        } else if self.needs_answer() {
            outcome.verdict = match &outcome.expected {
                Some(expected) => self.comparison.compare(expected, output).into(),
                None => Verdict::New,
            };
        }
        Ok(outcome)
    }
}
