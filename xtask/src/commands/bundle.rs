//! `bundle`: each main.rs with its block and its manifest up to date.

use crate::block::{self, Bundle, Rewrite};
use crate::build::{Builder, declare};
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
    let rewrite = if args.check || args.print { Rewrite::Never } else { REWRITE };
    let workspace = add_all_missing_crates(workspace, &problems, rewrite, terminal)?;
    let builder = Builder::new(&workspace)?;
    if args.print {
        let [problem] = &problems[..] else { bail!("--print takes exactly one problem: name it") };
        return print(&builder, problem, terminal);
    }
    let mut status = Status::Passed;
    for problem in &problems {
        let result = if args.check {
            block::check(&builder, problem, terminal)
        } else {
            block::update(&builder, problem, REWRITE, terminal)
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
    terminal.data(fresh.source.text);
    Ok(Status::Passed)
}

/// Adds to each manifest the workspace's libraries and the judge's crates that its main.rs names, and
/// returns the workspace as it is then.
pub fn add_all_missing_crates(
    mut workspace: Workspace,
    problems: &[Problem],
    rewrite: Rewrite,
    terminal: &mut Terminal,
) -> Result<Workspace> {
    for problem in problems.iter().filter(|problem| rewrite.allows(problem)) {
        // A library comes first, since it takes the place of a judge's crate of its name.
        while add_missing_crates(&workspace, problem, terminal) {
            workspace = Workspace::find()?;
        }
    }
    Ok(workspace)
}

/// Tells whether the manifest has gained anything. A failure is only a warning, since the judge's
/// build needs no manifest for its own crates.
pub fn add_missing_crates(
    workspace: &Workspace,
    problem: &Problem,
    terminal: &mut Terminal,
) -> bool {
    let manifest = problem.relative(&problem.manifest);
    for declare in [declare::own_libraries, declare::judge_crates] {
        match declare(workspace, problem) {
            Ok(None) => {}
            Ok(Some(names)) => {
                terminal.good("Added", format_args!("{names} to {manifest}"));
                return true;
            }
            Err(error) => terminal.warn(
                "Warning",
                format_args!("cannot add the crates that main.rs names to {manifest}: {error:#}"),
            ),
        }
    }
    false
}
