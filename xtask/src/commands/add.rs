use crate::intake::roles::{self, AddedHelper};
use crate::model::Role;
use crate::pipeline::Status;
use crate::report::{IntakeEvent, Reporter};
use crate::workspace::Workspace;
use anyhow::Result;

#[derive(Debug, clap::Args)]
pub struct Args {
    problem: String,
    #[arg(value_name = "ROLE", required = true)]
    roles: Vec<Role>,
}

pub fn run(args: &Args, reporter: &mut Reporter) -> Result<Status> {
    let problem = Workspace::find()?.one_problem(&args.problem)?;
    let mut status = Status::Passed;
    for &role in &args.roles {
        let added = roles::add_example(&problem, role)?;
        reporter.tell(IntakeEvent::Helper(&problem, &added));
        if let AddedHelper::Exists(_) = added {
            status = Status::SetUpIsWrong;
        }
    }
    Ok(status)
}
