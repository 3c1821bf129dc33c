//! One run of a solver on the user's own streams, with nothing to judge it.

use super::prepare::Pipeline;
use super::refresh;
use super::status::Status;
use crate::build::{Build, BuildMode};
use crate::judge::Failure;
use crate::report::{ProblemEvent, Reporter, RunEvent, TestEvent};
use crate::workspace::{Problem, files};
use anyhow::{Context, Result};
use std::fs::File;
use std::io;
use xtask_runner::{Exit, Job, Limit, Program, ProgramKind};

/// Builds main.rs with a fresh block, which is not written, and runs it.
pub fn run(
    pipeline: &Pipeline,
    problem: &Problem,
    mode: BuildMode,
    reporter: &mut Reporter,
) -> Result<Status> {
    let source = files::read_source(&problem.main_rs)?;
    let bundle = refresh::bundle(pipeline, problem, &source)?;
    match refresh::compile(pipeline, problem, &bundle, mode, reporter)?.1 {
        Build::Ready(compiled) => {
            reporter.tell(TestEvent::Warnings(&compiled.warnings));
            reporter.tell(RunEvent::Started(problem, mode));
            execute(pipeline, problem, &compiled.program, reporter)
        }
        Build::Failed(error) => {
            reporter.tell(ProblemEvent::CompileError(problem, &error, &[]));
            Ok(Status::Failed)
        }
    }
}

/// Runs the solver in an empty folder. Stdin goes to a named input file first, and a named output
/// file goes to stdout afterwards, so that every problem is tried in the same way.
fn execute(
    pipeline: &Pipeline,
    problem: &Problem,
    solver: &Program,
    reporter: &mut Reporter,
) -> Result<Status> {
    let mut job = Job::on_streams(solver, problem.limits());
    job.env = problem.profile.env.clone();
    if solver.kind == ProgramKind::Checked {
        job.limits = job.limits.for_checked_build();
    }
    let machine_limits = xtask_runner::machine_limits_below(&problem.limits());
    if let Some(limit) = machine_limits.into_iter().find(|it| it.limit == Limit::Stack) {
        reporter.tell(ProblemEvent::MachineLimit(limit));
    }
    let folder = pipeline.store.scratch_folder()?;
    if let Some(name) = &problem.config.input_file {
        File::create(folder.path().join(name.as_str()))
            .and_then(|mut file| io::copy(&mut io::stdin(), &mut file))
            .with_context(|| format!("cannot copy stdin to {}", name.as_str()))?;
    }

    let (exit, usage) = xtask_runner::run_attached(&job, folder.path())?;
    let mut failure = (exit != Exit::Status(0)).then_some(Failure::Crash(exit));
    if let Some(name) = &problem.config.output_file {
        match std::fs::read(folder.path().join(name.as_str())) {
            Ok(output) => reporter.tell(RunEvent::Output(&output)),
            Err(_) => failure = failure.or(Some(Failure::MissingFile(name.to_string()))),
        }
    }
    reporter.tell(RunEvent::Ended(usage, failure.as_ref()));
    Ok(if failure.is_some() { Status::Failed } else { Status::Passed })
}
