//! One problem's rules and helpers, and the verdict that they give on one input.

use super::outcome::{Mistake, NoAnswer, Outcome, OutputCheck};
use super::protocol::Texts;
use super::reference::{Answer, Reference};
use super::validator::{self, Validity};
use super::verdict::Verdict;
use super::{checker, failure, hints, interactor, mistake};
use crate::build::{Builder, BuiltHelper};
use crate::shell;
use crate::workspace::{Fault, Problem, Role, Snapshot};
use anyhow::{Result, anyhow};
use std::sync::OnceLock;
use xtask_runner::{Connection, Job, MachineLimit, Program, ProgramKind, Runner};
use xtask_text::{Comparison, Rule};

#[derive(Debug)]
pub struct Judge<'a> {
    pub problem: &'a Problem,
    pub reference: Reference<'a>,
    /// What came of checking the reference, once that has been needed.
    reference_mistake: OnceLock<Result<Option<Mistake>>>,
    validator: Option<BuiltHelper>,
    checker: Option<BuiltHelper>,
    interactor: Option<BuiltHelper>,
    comparison: Comparison,
    stderr_kept: usize,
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

    /// Runs a solver on an input, and gives its verdict.
    pub fn evaluate(
        &self,
        runner: &mut Runner,
        solver: &Program,
        input: Vec<u8>,
        expected: Option<Vec<u8>>,
    ) -> Result<Evaluation> {
        let job = self.job(solver);
        let mut outcome = self.run(runner, &job, input, expected)?;
        if let Some(failure) = &outcome.failure
            && solver.kind != ProgramKind::Checked
        {
            let mut limits = xtask_runner::machine_limits_below(&job.limits).into_iter();
            if let Some(limit) = limits.find(|limit| failure.may_follow_from(limit.limit)) {
                return Ok(Evaluation::NoVerdict(limit));
            }
        }
        outcome.hint = hints::for_outcome(self.problem, &outcome);
        Ok(Evaluation::Judged(Box::new(outcome)))
    }

    /// Returns an official case that the reference gets wrong, if there is one.
    pub fn reference_mistake(&self, runner: &mut Runner) -> Result<Option<Mistake>> {
        // The answer to an interactive problem is no output that could be compared.
        if self.interactor.is_some() || self.reference.program()?.is_none() {
            return Ok(None);
        }
        let is_right = |runner: &mut Runner, texts: &Texts| match &self.checker {
            Some(checker) => Ok(checker::check(checker, runner, texts)?.verdict.passes()),
            None => Ok(self.comparison.accepts(texts.answer, texts.output)),
        };
        let find = || mistake::find(&self.reference, runner, is_right);
        self.reference_mistake
            .get_or_init(find)
            .as_ref()
            .cloned()
            .map_err(|error| anyhow!("{error:#}"))
    }

    /// Asks the reference for its answer to an input, unless it is known to be wrong.
    pub fn answer(&self, runner: &mut Runner, input: &[u8]) -> Result<Answer> {
        if let Some(mistake) = self.reference_mistake(runner)? {
            return Ok(Answer::None(NoAnswer::Wrong(mistake)));
        }
        self.reference.answer(runner, input)
    }

    /// Tells whether something that can still be believed confirms a snapshot.
    pub fn is_confirmed(&self, runner: &mut Runner, snapshot: &Snapshot) -> Result<bool> {
        let is_discredited =
            snapshot.is_from_reference() && self.reference_mistake(runner)?.is_some();
        Ok(snapshot.is_confirmed() && !is_discredited)
    }

    /// Holds an output against the reference's answer, by the checker if there is one.
    pub fn check_output(
        &self,
        runner: &mut Runner,
        input: &[u8],
        output: &[u8],
    ) -> Result<OutputCheck> {
        let answer = self.answer(runner, input)?;
        if let Some(checker) = &self.checker {
            let answer = answer.text().unwrap_or_default();
            let result = checker::check(checker, runner, &Texts { input, output, answer })?;
            if !result.verdict.passes() {
                return Ok(OutputCheck::Refused(result));
            }
        }
        Ok(match answer {
            Answer::None(why) => OutputCheck::Unchecked(why),
            Answer::Given(answer)
                if self.has_checker() || self.comparison.accepts(&answer, output) =>
            {
                OutputCheck::Agrees
            }
            Answer::Given(answer) => OutputCheck::Contradicts(answer),
        })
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
        input: Vec<u8>,
        expected: Option<Vec<u8>>,
    ) -> Result<Outcome> {
        if let Some(interactor) = &self.interactor {
            return interactor::run(
                interactor,
                runner,
                job,
                self.checker.as_ref(),
                input,
                expected,
            );
        }
        let run = runner.run(job, &input)?;
        let mut outcome = failure::outcome_from_exit(job, run, input, expected);
        if outcome.failure.is_none() {
            self.judge_output(runner, &mut outcome)?;
        }
        Ok(outcome)
    }

    /// Gives its verdict to an outcome whose solver ended well.
    fn judge_output(&self, runner: &mut Runner, outcome: &mut Outcome) -> Result<()> {
        let output = &outcome.run.stdout;
        let expected = outcome.expected.as_deref();
        if let Some(checker) = &self.checker {
            let texts =
                Texts { input: &outcome.input, output, answer: expected.unwrap_or_default() };
            let result = checker::check(checker, runner, &texts)?;
            outcome.verdict = result.verdict;
            outcome.checker_result = Some(result);
        } else if self.comparison.rule == Rule::None {
            outcome.verdict = Verdict::Ran;
        } else if let Some(expected) = expected {
            outcome.verdict = self.comparison.compare(expected, output).into();
        } else {
            outcome.verdict = Verdict::New;
        }
        Ok(())
    }
}
