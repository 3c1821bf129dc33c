pub mod search;
pub mod shrink;
pub mod trial;

use crate::judge::Pool;
use crate::pipeline::stress::{self, Options};
use crate::pipeline::{Pipeline, Status, tell_if_error};
use crate::report::Reporter;
use crate::shell::parse_program;
use crate::store::Store;
use crate::workspace::Workspace;
use anyhow::Result;
use search::Search;
use std::num::NonZeroUsize;
use std::time::Duration;
use xtask_runner::Program;

/// Large inputs are slow, so with `--size` and no `--runs` the search ends after this time.
const SIZE_BUDGET: Duration = Duration::from_secs(10);

#[derive(Debug, clap::Args)]
pub struct Args {
    /// All of them if none is named
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Inputs to try for each problem: 1000, or with --size as many of 100 as start in 10 s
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
    let store = Store::open(&workspace.target_dir)?;
    let problems = workspace.problems(&args.problems)?;
    let pipeline = Pipeline::new(&workspace, &store, None)?;
    let mut pool = Pool::new(&pipeline.cancel)?;
    let usual_runs = if args.size.is_some() { 100 } else { 1000 };
    let search = Search {
        runs: args.runs.map_or(usual_runs, NonZeroUsize::get),
        seed: args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000)),
        size: args.size,
        budget: (args.size.is_some() && args.runs.is_none()).then_some(SIZE_BUDGET),
        is_alone: args.alone,
    };
    let options = Options {
        search,
        program: args.program.as_ref(),
        reference: args.reference.as_ref(),
        generator: args.generator.as_ref(),
    };
    let mut status = Status::Passed;
    for problem in &problems {
        let result = stress::run(&pipeline, problem, &options, &mut pool, reporter);
        status.worsen(tell_if_error(reporter, problem, result));
    }
    Ok(status)
}
