//! `bundle`: each main.rs with its block and its manifest up to date.

use crate::block::{self, Bundle, Rewrite};
use crate::build::{Builder, judge_crates};
use crate::report::{Status, Terminal};
use crate::workspace::{Problem, Workspace};
use anyhow::{Result, bail};

const REWRITE: Rewrite = Rewrite::EvenFrozenIfNamed;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// All of them if none is named
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Write nothing, and fail if a block is stale or does not compile
    #[arg(long, conflicts_with = "print")]
    check: bool,
    /// Write one problem's whole file to stdout instead
    #[arg(long)]
    print: bool,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Status> {
    let workspace = Workspace::find()?;
    let problems = workspace.problems(&args.problems)?;
    let builder = Builder::new(&workspace)?;
    if args.print {
        let [problem] = &problems[..] else { bail!("--print takes exactly one problem") };
        return print(&builder, problem, terminal);
    }
    let mut status = Status::Passed;
    for problem in &problems {
        let result = if args.check {
            block::check(&builder, problem, terminal)
        } else {
            update(&builder, problem, terminal)
        };
        status.worsen(result.unwrap_or_else(|error| {
            terminal.error(&error);
            Status::SetUpIsWrong
        }));
    }
    Ok(status)
}

fn print(builder: &Builder, problem: &Problem, terminal: &mut Terminal) -> Result<Status> {
    terminal.reserve_stdout();
    let bundle = Bundle::read(builder, problem)?;
    let Some(fresh) = block::compile_or_explain(&bundle, terminal)? else {
        return Ok(Status::Failed);
    };
    terminal.data(fresh.text);
    Ok(Status::Passed)
}

fn update(builder: &Builder, problem: &Problem, terminal: &mut Terminal) -> Result<Status> {
    if REWRITE.allows(problem) {
        add_judge_crates(builder, problem, terminal);
    }
    block::update(builder, problem, REWRITE, terminal)
}

/// Adds the judge's crates that main.rs names to the problem's manifest, so that cargo and the
/// editor see what the judge does. A failure is only a warning, since no verdict depends on it.
pub fn add_judge_crates(builder: &Builder, problem: &Problem, terminal: &mut Terminal) {
    let manifest = problem.relative(&problem.manifest);
    match judge_crates::declare(builder, problem) {
        Ok(None) => {}
        Ok(Some(names)) => terminal.good("Added", format_args!("{names} to {manifest}")),
        Err(error) => {
            let text = format!("cannot add the judge's crates to {manifest}: {error:#}");
            terminal.warn("Warning", text);
        }
    }
}
