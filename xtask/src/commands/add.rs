use crate::pipeline::Status;
use crate::report::{IntakeEvent, Reporter};
use crate::workspace::batch::{Added, Batch};
use crate::workspace::examples::{self, AddedHelper};
use crate::workspace::{Problem, Role, Workspace};
use anyhow::{Result, ensure};
use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser};
use std::io::{self, IsTerminal, Read};

/// A terminal drops whatever a pasted line has beyond this many bytes.
const MAX_PASTED_LINE: usize = 4095;

#[derive(Debug, clap::Args)]
pub struct Args {
    problem: String,
    /// A helper, or a case: paste its input and then its answer, or pipe its input in
    #[arg(value_name = "WHAT", required = true, value_parser = additions())]
    additions: Vec<String>,
}

fn additions() -> PossibleValuesParser {
    let roles = Role::value_variants().iter().filter_map(Role::to_possible_value);
    PossibleValuesParser::new(roles.chain([PossibleValue::new("case")]))
}

pub fn run(args: &Args, reporter: &mut Reporter) -> Result<Status> {
    let workspace = Workspace::find()?;
    let problem = workspace.one_problem(&args.problem)?;
    let mut status = Status::Passed;
    for addition in &args.additions {
        status.worsen(match Role::from_str(addition, false) {
            Ok(role) => add_helper(&problem, role, reporter)?,
            Err(_) => add_case(&workspace, &problem, reporter)?,
        });
    }
    Ok(status)
}

fn add_helper(problem: &Problem, role: Role, reporter: &mut Reporter) -> Result<Status> {
    let added = examples::add_example(problem, role)?;
    reporter.tell(IntakeEvent::Helper(problem, &added));
    Ok(if let AddedHelper::Exists(_) = added { Status::SetUpIsWrong } else { Status::Passed })
}

fn add_case(workspace: &Workspace, problem: &Problem, reporter: &mut Reporter) -> Result<Status> {
    let mut input = Vec::new();
    let mut answer = None;
    if io::stdin().is_terminal() {
        input = paste("the input", reporter)?;
        answer = Some(paste("its answer, or nothing", reporter)?);
        answer.take_if(|answer| answer.trim_ascii().is_empty());
    } else {
        io::stdin().read_to_end(&mut input)?;
    }
    ensure!(!input.is_empty(), "the input is empty, so no case was added");
    let mut batch = Batch::new(workspace, problem)?;
    let added = batch.add(&batch.numbered_name("custom"), &input, answer.as_deref())?;
    batch.commit()?;
    reporter.tell(IntakeEvent::Case(problem, &added));
    Ok(if let Added::Conflict(_) = added { Status::Failed } else { Status::Passed })
}

fn paste(what: &str, reporter: &mut Reporter) -> Result<Vec<u8>> {
    reporter.tell(IntakeEvent::Paste(what));
    let mut text = Vec::new();
    io::stdin().read_to_end(&mut text)?;
    ensure!(
        text.split(|&byte| byte == b'\n').all(|line| line.len() < MAX_PASTED_LINE),
        "a terminal cuts lines at {MAX_PASTED_LINE} bytes, so no case was added; pipe the input in"
    );
    Ok(text)
}
