//! `stress`: the solver against the reference on generated inputs, and the first failure shrunk.

mod programs;
mod progress;
mod report;
mod search;
mod shrink;

use crate::block::Bundle;
use crate::build::{Build, Builder};
use crate::judge::panics::PanicFinder;
use crate::judge::{Judge, Pool};
use crate::report::{Event, Reporter, Status, Terminal};
use crate::shell::{parse_program, xtask_command};
use crate::workspace::{Fault, Problem, Role, Workspace, files, layout};
use anyhow::{Result, ensure};
use programs::StressPrograms;
use report::SearchReport;
use search::Search;
use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::time::Duration;
use xtask_runner::Program;

/// With no `--runs` or `--seconds`, the search ends at whichever of these comes first.
const USUAL_RUNS: usize = 1000;
const USUAL_TIME: Duration = Duration::from_secs(30);

#[derive(Debug, clap::Args)]
pub struct Args {
    /// All of them if none is named
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Inputs to try for each problem. With no --runs or --seconds: 1000, or as many as start in 30 s
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroUsize>,
    /// How long to search for each problem
    #[arg(long, value_name = "N")]
    seconds: Option<NonZeroU64>,
    /// The generator's SIZE rises from 1 to this
    #[arg(long, value_name = "N", default_value = "100")]
    max_size: NonZeroU32,
    /// Give the generator this SIZE every time
    #[arg(long, value_name = "N", conflicts_with = "max_size")]
    size: Option<u64>,
    /// Use no reference: look only for TLE, MLE, RE and overflows
    #[arg(long, conflicts_with = "reference")]
    alone: bool,
    /// Random if not given
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Test this command instead of main.rs
    #[arg(long, value_name = "CMD", value_parser = parse_program)]
    program: Option<Program>,
    /// Use this command instead of the problem's reference
    #[arg(long, value_name = "CMD", value_parser = parse_program)]
    reference: Option<Program>,
    /// Use this command instead of the problem's generator; SEED and SIZE are appended
    #[arg(long, value_name = "CMD", value_parser = parse_program)]
    generator: Option<Program>,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Status> {
    let workspace = Workspace::find()?;
    let problems = workspace.problems(&args.problems)?;
    let builder = Builder::new(&workspace)?;
    let mut pool = Pool::new(&builder.cancel)?;
    let search = args.search();
    let mut reporter = Reporter::new(terminal);
    for problem in &problems {
        reporter.heading(problem);
        match stress(args, &search, &builder, problem, &mut pool, &mut reporter) {
            Ok(status) => reporter.status.worsen(status),
            Err(error) => reporter.fault(&problem.name, &Fault::in_set_up(error)),
        }
    }
    Ok(reporter.status)
}

fn stress(
    args: &Args,
    search: &Search,
    builder: &Builder,
    problem: &Problem,
    pool: &mut Pool,
    reporter: &mut Reporter,
) -> Result<Status> {
    let judge = &args.judge(builder, problem)?;
    let generator = match &args.generator {
        Some(generator) => Some(builder.as_helper(problem, generator.clone())?),
        None => builder.helper(problem, Role::Generator)?,
    };
    let has_reference = judge.reference.program()?.is_some();
    let mut missing = Vec::new();
    if let Some(fault) = judge.missing_interactor() {
        missing.push(fault);
    } else if judge.needs_answer() && !has_reference {
        missing.push(missing_helper(problem, Role::Reference));
    }
    if generator.is_none() {
        missing.push(missing_helper(problem, Role::Generator));
    }
    let generator = match generator {
        Some(generator) if missing.is_empty() => generator,
        _ => {
            for fault in &missing {
                reporter.fault(&problem.name, fault);
            }
            return Ok(Status::SetUpIsWrong);
        }
    };

    let (build, source) = match &args.program {
        Some(program) => (Build::given(program), None),
        None => {
            let fresh = match Bundle::new(builder, problem, files::read_source(&problem.main_rs)?) {
                Ok(bundle) => bundle.compile()?,
                Err(error) => {
                    reporter.fault(&problem.name, &Fault::new(error));
                    return Ok(Status::Failed);
                }
            };
            fresh.warn(reporter.terminal);
            (fresh.submission(problem), Some(fresh.source))
        }
    };
    let solver = match &build {
        Build::Ready(compiled) => &compiled.program,
        Build::Failed(error) => {
            reporter.report(Event::CompileError { problem, error, cases: &[] });
            return Ok(Status::Failed);
        }
    };

    let terminal = &mut *reporter.terminal;
    let is_output_judged = judge.judges_output() && !args.alone;
    let panics = source.as_ref().map(|source| PanicFinder::new(judge, builder, source));
    let is_alone = args.alone;
    let programs = &StressPrograms { judge, solver, generator, panics, is_alone, is_output_judged };
    let report = SearchReport { workspace: builder.workspace, programs, search };
    let (tally, reason) = search.run(programs, pool, terminal)?;
    report.conclude(&tally, reason, pool.runner(), terminal)
}

fn missing_helper(problem: &Problem, role: Role) -> Fault {
    let name = &problem.name;
    let path = problem.relative(&layout::helper(problem, role));
    let add = xtask_command(["add", name, role.name()]);
    Fault::in_set_up(format!(
        "{name} has no {role}: write {path}, or pass --{role} CMD\nto start from an example: {add}"
    ))
}

impl Args {
    fn search(&self) -> Search {
        let mut runs = self.runs.map_or(usize::MAX, NonZeroUsize::get);
        let mut time =
            self.seconds.map_or(Duration::MAX, |seconds| Duration::from_secs(seconds.get()));
        if self.runs.is_none() && self.seconds.is_none() {
            runs = USUAL_RUNS;
            time = USUAL_TIME;
        }
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000));
        Search { runs, time, seed, size: self.size, max_size: self.max_size.get().into() }
    }

    fn judge<'a>(&self, builder: &'a Builder, problem: &'a Problem) -> Result<Judge<'a>> {
        let mut judge = Judge::new(builder, problem)?;
        if self.alone || !judge.judges_output() {
            judge = judge.ignoring_output();
        }
        if let Some(reference) = &self.reference {
            judge.reference.replace(builder.as_helper(problem, reference.clone())?);
            ensure!(
                judge.reference.program()?.is_some(),
                "nothing here would use the reference's answer; leave out --reference"
            );
        }
        Ok(judge)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::{Args as _, Command, FromArgMatches};

    #[test]
    fn either_bound_lifts_the_usual_ones() {
        for (flags, runs, time) in [
            ("", 1000, Duration::from_secs(30)),
            ("--size=9", 1000, Duration::from_secs(30)),
            ("--runs=5", 5, Duration::MAX),
            ("--seconds=2", usize::MAX, Duration::from_secs(2)),
            ("--seconds=2 --runs=5", 5, Duration::from_secs(2)),
        ] {
            let command = Args::augment_args(Command::new("stress").no_binary_name(true));
            let matches = command.get_matches_from(flags.split_whitespace());
            let search = Args::from_arg_matches(&matches).unwrap().search();
            assert_eq!((search.runs, search.time), (runs, time));
        }
    }
}
