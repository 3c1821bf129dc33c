//! `run`: a solver on the user's own streams, with nothing to judge it.

use crate::block::Bundle;
use crate::build::{Build, BuildMode, Builder};
use crate::judge::Failure;
use crate::report::words::{megabytes, milliseconds};
use crate::report::{Detail, Event, Evidence, Reporter, Status, Terminal};
use crate::workspace::{Problem, Workspace};
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io;
use xtask_runner::{Exit, Limit, Program};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// If none is named, the one whose folder you are in, or else the one that you edited last
    problem: Option<String>,
    /// Use the judge's build, which has no overflow checks or debug assertions
    #[arg(long)]
    release: bool,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Status> {
    terminal.reserve_stdout();
    terminal.detail = Detail::Debugging;
    let workspace = Workspace::find()?;
    let problem = &workspace.named_or_current_problem(args.problem.as_deref())?;
    let builder = Builder::new(&workspace)?;
    let bundle = Bundle::read(&builder, problem)?;
    let build = build(args, &builder, problem, &bundle, terminal)?;
    match &build {
        Build::Ready(compiled) => {
            let how = if args.release {
                "as its judge builds it"
            } else {
                "with overflow checks and debug assertions"
            };
            terminal.good("Running", format_args!("{}, {how}", problem.name));
            execute(&builder, problem, &compiled.program, terminal)
        }
        Build::Failed(error) => {
            Reporter::new(terminal).report(Event::CompileError { problem, error, cases: &[] });
            Ok(Status::Failed)
        }
    }
}

/// Takes the first build if that compiles, since it is ready soonest, and else the fresh text.
fn build(
    args: &Args,
    builder: &Builder,
    problem: &Problem,
    bundle: &Bundle,
    terminal: &mut Terminal,
) -> Result<Build> {
    if !args.release
        && let Ok(Build::Ready(compiled)) = bundle.first_build()
    {
        Evidence::new(terminal.detail).compiler(&compiled.warnings).print(terminal);
        bundle.warn(terminal);
        return Ok(Build::Ready(compiled));
    }
    let fresh = bundle.compile()?;
    fresh.warn(terminal);
    if args.release || fresh.build.has_failed() {
        return Ok(fresh.build);
    }
    builder.compile(problem, &fresh.source, BuildMode::Checked)
}

/// Runs the solver in an empty folder. Stdin goes to a named input file first, and a named output
/// file goes to stdout afterwards, so that every problem is tried in the same way.
fn execute(
    builder: &Builder,
    problem: &Problem,
    solver: &Program,
    terminal: &mut Terminal,
) -> Result<Status> {
    for machine_limit in xtask_runner::machine_limits_below(&problem.limits()) {
        if machine_limit.limit == Limit::Stack {
            terminal.warn("Warning", machine_limit);
        }
    }
    let folder = builder.store.scratch_folder()?;
    if let Some(name) = &problem.config.input_file {
        terminal.quiet("Reading", format_args!("stdin to its end, as {name}"));
        File::create(folder.path().join(name.as_str()))
            .and_then(|mut file| io::copy(&mut io::stdin(), &mut file))
            .with_context(|| format!("cannot copy stdin to {name}"))?;
    }

    let (exit, usage) = xtask_runner::run_attached(&problem.job(solver), folder.path())?;
    let mut failure = None;
    if let Some(name) = &problem.config.output_file {
        match fs::read(folder.path().join(name.as_str())) {
            Ok(output) => terminal.data(output),
            Err(_) => failure = Some(Failure::MissingFile(name.to_string())),
        }
    }
    if exit != Exit::Status(0) {
        failure = Some(Failure::Crash(exit));
    }
    let used = format!("{}, {}", milliseconds(usage.cpu), megabytes(usage.memory));
    if let Some(failure) = failure {
        terminal.bad("Failed", format_args!("{used}: it {failure}"));
        return Ok(Status::Failed);
    }
    terminal.good("Finished", used);
    Ok(Status::Passed)
}
