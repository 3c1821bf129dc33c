//! `mark`: a problem's status.

use crate::block;
use crate::build::Builder;
use crate::report::{Status, Terminal};
use crate::workspace::{ProblemStatus, Selection, Workspace, files, manifest};
use anyhow::Result;
use serde_json::json;

#[derive(Debug, clap::Args)]
pub struct Args {
    status: Mark,
    #[arg(value_name = "PROBLEM", required = true)]
    problems: Vec<String>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Mark {
    /// Its block is kept as it was submitted, unless you name it to `bundle` or `submit`
    Accepted,
    /// It is run only when it is named
    Unsolved,
    /// Neither
    Open,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Status> {
    let status = match args.status {
        Mark::Accepted => ProblemStatus::Accepted,
        Mark::Unsolved => ProblemStatus::Unsolved,
        Mark::Open => ProblemStatus::Open,
    };
    let workspace = Workspace::find()?;
    let builder = Builder::new(&workspace)?;
    let Selection { mut problems, unsolved, .. } =
        workspace.select(&args.problems)?.fail_if_unreadable()?;
    // To mark a contest accepted says nothing of the problems that were given up.
    if status != ProblemStatus::Accepted {
        problems.extend(unsolved);
    }
    for problem in &problems {
        if problem.config.status != status {
            // The judge has had its say, so nothing that is wrong here keeps the mark away.
            if status == ProblemStatus::Accepted
                && let Err(error) = block::freeze(&builder, problem, terminal)
            {
                terminal.warn("Warning", format_args!("{error:#}"));
            }
            let old = files::read_source(&problem.manifest)?;
            files::replace(&problem.manifest, &old, &manifest::with_status(&old, status)?)?;
        }
        terminal.good("Marked", format_args!("{} as {}", problem.name, json!(status)));
    }
    Ok(Status::Passed)
}
