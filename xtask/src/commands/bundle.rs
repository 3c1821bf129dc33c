use super::{Status, tell_fault};
use crate::build::{BuildMode, Builder, block_fault};
use crate::model::Problem;
use crate::report::{BundleEvent, Reporter};
use crate::workspace::{Workspace, files};
use anyhow::{Result, ensure};

#[derive(clap::Args)]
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
    let store = crate::store::Store::open(&workspace.target_dir)?;
    let problems = workspace.problems(&args.problems)?;
    if args.print {
        ensure!(problems.len() == 1, "--print takes exactly one problem");
        reporter.reserve_stdout();
    }
    let builder = Builder::new(&workspace, &store, None)?;
    let mut status = Status::Passed;
    for problem in &problems {
        let result = if args.check || problem.is_frozen() && !args.print {
            check(&workspace, &builder.store, problem, reporter)
        } else {
            refresh(args, &builder, problem, reporter)
        };
        status.worsen(result.unwrap_or_else(|error| {
            reporter.error(&error);
            Status::SetUpIsWrong
        }));
    }
    Ok(status)
}

fn check(
    workspace: &Workspace,
    store: &crate::store::Store,
    problem: &Problem,
    reporter: &mut Reporter,
) -> Result<Status> {
    let source = files::read_source(&problem.main_rs)?;
    if let Some(fault) = block_fault(workspace, store, problem, &source) {
        return Ok(tell_fault(reporter, &problem.name, &fault));
    }
    let size = problem.profile.source_limit.measure(&source);
    reporter.tell(BundleEvent::Fresh(problem, size));
    if !size.fits() {
        reporter.tell(BundleEvent::TooLong(problem));
    }
    Ok(Status::Passed)
}

fn refresh(
    args: &Args,
    builder: &Builder,
    problem: &Problem,
    reporter: &mut Reporter,
) -> Result<Status> {
    let old = files::read_source(&problem.main_rs)?;
    let fresh = match builder
        .refresh(problem, &old, |source| builder.alone(problem, source, BuildMode::Submission))?
    {
        Ok(fresh) => fresh,
        Err(error) => {
            reporter.tell(BundleEvent::LeftAlone(problem, &error));
            return Ok(Status::Failed);
        }
    };
    if let Some(error) = &fresh.lean_error {
        reporter.tell(BundleEvent::Whole(error));
    }
    let size = problem.profile.source_limit.measure(&fresh.source);
    if args.print {
        reporter.tell(BundleEvent::Printed(&fresh.source));
    } else if !fresh.differs_from(&old) {
        reporter.tell(BundleEvent::Fresh(problem, size));
    } else {
        files::replace_source(&problem.main_rs, &old, &fresh.source)?;
        reporter.tell(BundleEvent::Written(problem, size));
    }
    if !size.fits() {
        reporter.tell(BundleEvent::TooLong(problem));
    }
    reporter.tell(&fresh.notes);
    reporter.tell(&fresh.mismatches[..]);
    Ok(Status::Passed)
}
