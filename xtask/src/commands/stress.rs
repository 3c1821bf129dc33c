use super::{Status, tell_fault};
use crate::build::Builder;
use crate::judge::Judge;
use crate::model::{Fault, Problem, Program, Role};
use crate::report::{ProblemEvent, Reporter, StressEvent};
use crate::stress::search::{End, Search};
use crate::stress::shrink::shrink;
use crate::stress::trial::StressPrograms;
use crate::workspace::Workspace;
use crate::workspace::batch::Batch;
use anyhow::{Result, ensure};
use std::num::NonZeroUsize;
use std::time::Instant;
use xtask_runner::{Pool, parse_program};

#[derive(clap::Args)]
pub struct Args {
    /// All of them if none is named
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Inputs to try for each problem: 1000, or 100 with --size
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroUsize>,
    /// Give the generator this SIZE every time, and not 1 to 100
    #[arg(long, value_name = "N")]
    size: Option<u64>,
    /// Use no reference: look only for TLE, MLE and RE
    #[arg(long, conflicts_with = "reference")]
    alone: bool,
    /// Random if not given
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Test this command instead of main.rs
    #[arg(long, value_name = "CMD", value_parser = parse_program)]
    program: Option<Program>,
    /// Use this command instead of stress/reference.rs
    #[arg(long, value_name = "CMD", value_parser = parse_program)]
    reference: Option<Program>,
    /// Use this command instead of stress/generator.rs; SEED and SIZE are appended
    #[arg(long, value_name = "CMD", value_parser = parse_program)]
    generator: Option<Program>,
}

pub fn run(args: &Args, reporter: &mut Reporter) -> Result<Status> {
    let workspace = Workspace::find()?;
    let store = crate::store::Store::open(&workspace.target_dir)?;
    let problems = workspace.problems(&args.problems)?;
    let (builder, mut pool) = (Builder::new(&workspace, &store, None)?, Pool::new(Pool::cores())?);
    let seed = args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000));
    let usual_runs = if args.size.is_some() { 100 } else { 1000 };
    let search =
        Search { runs: args.runs.map_or(usual_runs, NonZeroUsize::get), seed, size: args.size };
    let mut status = Status::Passed;
    for problem in &problems {
        reporter.tell(ProblemEvent::Started(problem));
        let result =
            programs(args, &builder, problem, reporter).and_then(|programs| match programs {
                Ok(programs) => stress(&workspace, &programs, &search, &mut pool, reporter),
                Err(status) => Ok(status),
            });
        status.worsen(
            result
                .unwrap_or_else(|error| tell_fault(reporter, &problem.name, &Fault::SetUp(error))),
        );
    }
    Ok(status)
}

/// The programs to run, or else the status of what was reported instead.
fn programs<'a>(
    args: &Args,
    builder: &'a Builder,
    problem: &'a Problem,
    reporter: &mut Reporter,
) -> Result<Result<StressPrograms<'a>, Status>> {
    let mut judge = Judge::new(builder, problem)?;
    if let Some(fault) = judge.obstacle() {
        return Ok(Err(tell_fault(reporter, &problem.name, &fault).max(Status::SetUpIsWrong)));
    }
    if let Some(reference) = &args.reference {
        judge.use_reference(reference.clone());
    }
    if args.alone || !judge.judges_output() {
        judge.ignore_output();
    }
    ensure!(
        args.reference.is_none() || judge.reference()?.is_some(),
        "nothing here would use the reference's answer"
    );
    let needs_reference = judge.judges_output() && !judge.has_own_verdicts();
    let lacks_reference = judge.reference()?.is_none() && needs_reference;
    if lacks_reference {
        reporter.tell(StressEvent::Missing(problem, Role::Reference));
    }
    let generator = match &args.generator {
        Some(generator) => Some(generator.clone()),
        None => builder.helper(problem, Role::Generator)?.map(|helper| helper.program),
    };
    if generator.is_none() {
        reporter.tell(StressEvent::Missing(problem, Role::Generator));
    }
    let Some(generator) = generator.filter(|_| !lacks_reference) else {
        return Ok(Err(Status::SetUpIsWrong));
    };

    let prepared = builder.prepare(problem, args.program.as_ref())?;
    Ok(match (prepared.fault, prepared.solver) {
        (Some(fault @ Fault::StaleBlock { .. }), _) | (Some(fault), Ok(_)) => {
            Err(tell_fault(reporter, &problem.name, &fault))
        }
        (None, Ok(solver)) => {
            Ok(StressPrograms { judge, solver, source: prepared.source, generator })
        }
        (fault, Err(error)) => {
            if let Some(fault) = fault {
                tell_fault(reporter, &problem.name, &fault);
            }
            reporter.tell(ProblemEvent::CompileError(problem, &error, &[]));
            Err(Status::Failed)
        }
    })
}

fn stress(
    workspace: &Workspace,
    programs: &StressPrograms,
    search: &Search,
    pool: &mut Pool,
    reporter: &mut Reporter,
) -> Result<Status> {
    let (problem, seed, start) = (programs.judge.problem, search.seed, Instant::now());
    reporter.tell(StressEvent::Started { runs: search.runs });
    let (tally, end) = search.run(programs, pool, |it| reporter.tell(StressEvent::Progress(it)))?;
    match end {
        End::NothingFound => {
            let elapsed = start.elapsed();
            // With no output judged, an overflow would pass unseen.
            if !programs.judge.judges_output()
                && let Some((_, args)) = tally.slowest
                && let Some(panic) = programs.panic_on(pool.runner(), args)?
            {
                reporter.tell(StressEvent::Panicked(problem, args, &panic));
            }
            reporter.tell(StressEvent::NothingFound {
                judge: &programs.judge,
                tally: &tally,
                seed,
                elapsed,
            });
            Ok(if tally.passed > 0 { Status::Passed } else { Status::Failed })
        }
        End::Broken(args, broken) => {
            reporter.tell(StressEvent::Broken(args, &broken));
            Ok(Status::SetUpIsWrong)
        }
        End::JudgeError(args, outcome) => {
            reporter.tell(StressEvent::JudgeError(problem, args, &outcome));
            Ok(Status::SetUpIsWrong)
        }
        End::Found(args, finding) => {
            let (verdict, bytes_before) = (finding.verdict, finding.input.len());
            reporter.tell(StressEvent::Found { verdict, run: tally.runs() + 1, seed, args });
            let mut shrunk = shrink(programs, pool, seed, args.size, *finding)?;
            if let Some(source) = &programs.source {
                programs.judge.find_panic(pool.runner(), source, &mut shrunk.finding)?;
            }
            reporter.tell(StressEvent::Shrunk { problem, shrunk: &shrunk, bytes_before });
            let mut batch = Batch::new(workspace, problem)?;
            let added =
                batch.add_finding(&shrunk.finding.input, shrunk.finding.expected.as_deref())?;
            batch.commit()?;
            reporter.tell(StressEvent::Saved(problem, &added));
            Ok(Status::Failed)
        }
    }
}
