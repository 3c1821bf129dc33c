use crate::pipeline::Status;
use crate::report::{ProblemEvent, Reporter};
use crate::workspace::{ProblemStatus, Selection, Workspace, files, manifest};
use anyhow::Result;

#[derive(Debug, clap::Args)]
pub struct Args {
    status: ProblemStatus,
    #[arg(value_name = "PROBLEM", required = true)]
    problems: Vec<String>,
}

pub fn run(args: &Args, reporter: &mut Reporter) -> Result<Status> {
    let Selection { problems, unsolved, .. } =
        Workspace::find()?.select(&args.problems)?.fail_if_unreadable()?;
    // To mark a contest accepted says nothing of the problems that were given up.
    let unsolved = unsolved.iter().filter(|_| args.status != ProblemStatus::Accepted);
    for problem in problems.iter().chain(unsolved) {
        if problem.config.status != args.status {
            let path = &problem.package.manifest_path;
            let old = files::read_source(path)?;
            files::replace(path, &old, &manifest::with_status(&old, args.status)?)?;
        }
        reporter.tell(ProblemEvent::Marked(problem, args.status));
    }
    Ok(Status::Passed)
}
