use crate::build::{Build, BuildMode, Bundle, block_fault, is_same_source};
use crate::pipeline::{Pipeline, Status, add_offered_crates, refresh, save, tell_fault};
use crate::report::{BundleEvent, Reporter};
use crate::store::Store;
use crate::workspace::{Problem, Workspace, files};
use anyhow::{Result, ensure};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// All of them if none is named
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Write nothing, and fail if a block is stale
    #[arg(long, conflicts_with = "print")]
    check: bool,
    /// Write one problem's whole file to stdout instead
    #[arg(long)]
    print: bool,
}

pub fn run(args: &Args, reporter: &mut Reporter) -> Result<Status> {
    let workspace = Workspace::find()?;
    let store = Store::open(&workspace.target_dir)?;
    let problems = workspace.problems(&args.problems)?;
    if args.print {
        ensure!(problems.len() == 1, "--print takes exactly one problem");
        reporter.reserve_stdout();
    }
    let pipeline = Pipeline::new(&workspace, &store, None)?;
    let mut status = Status::Passed;
    for problem in &problems {
        let result = if args.check || problem.is_frozen() && !args.print {
            check(&pipeline, problem, reporter)
        } else {
            update(args, &pipeline, problem, reporter)
        };
        status.worsen(result.unwrap_or_else(|error| {
            reporter.error(&error);
            Status::SetUpIsWrong
        }));
    }
    Ok(status)
}

fn check(pipeline: &Pipeline, problem: &Problem, reporter: &mut Reporter) -> Result<Status> {
    let source = files::read_source(&problem.main_rs)?;
    if let Some(fault) = block_fault(pipeline.workspace, pipeline.store, problem, &source) {
        return Ok(tell_fault(reporter, &problem.name, &fault));
    }
    reporter.tell(BundleEvent::Fresh(problem, &source));
    reporter.tell(BundleEvent::SizeCheck(problem, &source));
    Ok(Status::Passed)
}

fn update(
    args: &Args,
    pipeline: &Pipeline,
    problem: &Problem,
    reporter: &mut Reporter,
) -> Result<Status> {
    let old = files::read_source(&problem.main_rs)?;
    if !args.print {
        add_offered_crates(pipeline, problem, &old, reporter);
    }
    let bundle = Bundle::new(pipeline.workspace, pipeline.store, problem, &old)?;
    let (source, build) =
        refresh::compile(pipeline, problem, &bundle, BuildMode::Submission, reporter)?;
    if let Build::Failed(error) = &build {
        reporter.tell(BundleEvent::CompileError(problem, error));
        return Ok(Status::Failed);
    }
    if args.print {
        reporter.tell(BundleEvent::Printed(&source));
    } else if is_same_source(&source, &old) {
        reporter.tell(BundleEvent::Fresh(problem, &source));
    } else {
        save(problem, &old, &source, reporter)?;
    }
    reporter.tell(BundleEvent::SizeCheck(problem, &source));
    reporter.tell(BundleEvent::Notes(&bundle));
    Ok(Status::Passed)
}
