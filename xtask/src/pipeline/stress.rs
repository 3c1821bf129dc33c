//! One problem's part in `stress`: the search, and what becomes of a finding.

use super::admit::{Admission, admit};
use super::prepare::Pipeline;
use super::status::Status;
use crate::build::BuiltHelper;
use crate::commands::stress::search::{End, Search};
use crate::commands::stress::shrink::shrink;
use crate::commands::stress::trial::StressPrograms;
use crate::judge::panics::PanicFinder;
use crate::judge::{HelperOutput, Judge, Outcome, Pool};
use crate::report::{ProblemEvent, Reporter, StressEvent};
use crate::workspace::batch::{Added, Batch};
use crate::workspace::{Problem, Role, examples};
use anyhow::{Result, ensure};
use std::time::Instant;
use xtask_runner::Program;

#[derive(Debug)]
pub struct Options<'a> {
    pub search: Search,
    /// These take the place of the problem's own programs.
    pub program: Option<&'a Program>,
    pub reference: Option<&'a Program>,
    pub generator: Option<&'a Program>,
}

pub fn run(
    pipeline: &Pipeline,
    problem: &Problem,
    options: &Options,
    pool: &mut Pool,
    reporter: &mut Reporter,
) -> Result<Status> {
    reporter.tell(ProblemEvent::Started(problem));
    let judge = judge(pipeline, problem, options)?;
    let lacks_reference = judge.reference.program()?.is_none() && judge.needs_answer();
    if lacks_reference && !judge.lacks_interactor() {
        reporter.tell(StressEvent::Missing(problem, Role::Reference));
    }
    let generator = match options.generator {
        Some(generator) => Some(BuiltHelper::new(generator.clone(), problem)),
        None => pipeline.helpers.build(problem, Role::Generator)?,
    };
    if generator.is_none() {
        reporter.tell(StressEvent::Missing(problem, Role::Generator));
    }
    let solver = pipeline.prepare(problem, options.program)?;
    let admission = admit(&judge, &solver, &[], reporter);
    // To `stress`, any helper that it lacks is a fault of the set-up.
    let Some(generator) = generator.filter(|_| !lacks_reference && !judge.lacks_interactor())
    else {
        return Ok(Status::SetUpIsWrong);
    };
    let Admission::Admitted(program, Status::Passed) = admission else { return Ok(Status::Failed) };

    let programs = StressPrograms {
        judge: &judge,
        solver: program,
        generator,
        is_alone: options.search.is_alone,
    };
    let panics = (solver.source.as_deref()).map(|source| PanicFinder {
        judge: &judge,
        solvers: &pipeline.solvers,
        source,
    });
    let status = search(pipeline, &programs, panics, &options.search, pool, reporter);
    let has_passed = matches!(status, Ok(Status::Passed));
    let uses_own_reference = options.reference.is_none() && judge.reference.program()?.is_some();
    if !has_passed && uses_own_reference && examples::is_still_example(problem, Role::Reference) {
        reporter.tell(StressEvent::ExampleReference(problem));
    }
    status
}

fn judge<'a>(pipeline: &'a Pipeline, problem: &'a Problem, options: &Options) -> Result<Judge<'a>> {
    let mut judge = Judge::new(&pipeline.helpers, problem)?;
    if options.search.is_alone || !judge.judges_output() {
        judge = judge.ignoring_output();
    }
    if let Some(reference) = options.reference {
        judge.reference.replace(reference.clone());
        ensure!(
            judge.reference.program()?.is_some(),
            "nothing here would use the reference's answer"
        );
    }
    Ok(judge)
}

fn search(
    pipeline: &Pipeline,
    programs: &StressPrograms,
    panics: Option<PanicFinder>,
    search: &Search,
    pool: &mut Pool,
    reporter: &mut Reporter,
) -> Result<Status> {
    let judge = programs.judge;
    let problem = judge.problem;
    let seed = search.seed;
    let start = Instant::now();
    reporter.tell(StressEvent::Started { runs: search.runs });
    let (tally, end) = search.run(programs, pool, |it| reporter.tell(StressEvent::Progress(it)))?;
    match end {
        End::NothingFound => {
            let elapsed = start.elapsed();
            // With no output judged, an overflow would pass unseen.
            if (search.is_alone || !judge.judges_output())
                && let (Some(panics), Some((_, args))) = (panics, tally.slowest)
                && let HelperOutput::Printed(input) = programs.generate(pool.runner(), args)?
                && let Some(panic) = panics.find(pool.runner(), &input, None)?
            {
                reporter.tell(StressEvent::Panicked(problem, args, &panic));
            }
            reporter.tell(StressEvent::NothingFound { judge, search, tally: &tally, elapsed });
            Ok(if tally.passed > 0 { Status::Passed } else { Status::Failed })
        }
        End::BrokenHelper(args, broken) => {
            reporter.tell(StressEvent::BrokenHelper(args, &broken));
            Ok(Status::SetUpIsWrong)
        }
        End::JudgeError(args, outcome) => {
            reporter.tell(StressEvent::JudgeError(problem, args, &outcome));
            Ok(Status::SetUpIsWrong)
        }
        End::Found(args, finding) => {
            let bytes_before = finding.input.len();
            reporter.tell(StressEvent::Found {
                verdict: finding.verdict,
                run: tally.runs() + 1,
                seed,
                args,
            });
            let mut shrunk = shrink(programs, seed, args.size, *finding)?;
            if let Some(panics) = panics {
                panics.explain(pool.runner(), &mut shrunk.finding)?;
            }
            reporter.tell(StressEvent::Shrunk { problem, shrunk: &shrunk, bytes_before });
            let mut batch = Batch::new(pipeline.workspace, problem)?;
            let Outcome { input, expected, .. } = &shrunk.finding;
            let added = batch.add_finding(input, expected.as_deref())?;
            if let (Added::New(name), true) = (&added, search.is_alone) {
                batch.hold_only_to_limits(name)?;
            }
            batch.commit()?;
            reporter.tell(StressEvent::Saved(problem, &added));
            Ok(Status::Failed)
        }
    }
}
