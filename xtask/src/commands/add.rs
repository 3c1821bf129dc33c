//! `add`: a case, or an example of a helper.

use super::import::print_conflict;
use crate::report::{Status, Terminal};
use crate::workspace::batch::{Added, Batch};
use crate::workspace::{Problem, Role, Workspace, examples, files, helpers, layout};
use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;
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
    PossibleValuesParser::new(Role::ALL.map(Role::name).into_iter().chain(["case"]))
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Status> {
    let workspace = Workspace::find()?;
    let problem = workspace.named_problem(&args.problem)?;
    let mut status = Status::Passed;
    for addition in &args.additions {
        status.worsen(match Role::ALL.into_iter().find(|role| role.name() == addition) {
            Some(role) => add_helper(&problem, role, terminal)?,
            None => add_case(&workspace, &problem, terminal)?,
        });
    }
    Ok(status)
}

fn add_helper(problem: &Problem, role: Role, terminal: &mut Terminal) -> Result<Status> {
    let mut path = layout::helper(problem, role);
    if let Some(helper) = helpers::find(problem, role) {
        path = helper.source;
    } else if files::create(&path, examples::helper(role).as_bytes())? {
        let path = problem.relative(&path);
        terminal.good("Created", format_args!("{path}, an example to fit to your problem"));
        return Ok(Status::Passed);
    }
    terminal.warn("Skipped", format_args!("{}, which exists already", problem.relative(&path)));
    Ok(Status::SetUpIsWrong)
}

fn add_case(workspace: &Workspace, problem: &Problem, terminal: &mut Terminal) -> Result<Status> {
    let mut input = Vec::new();
    let mut answer = None;
    if io::stdin().is_terminal() {
        input = paste("the input", terminal)?;
        let pasted = paste("its answer, or nothing", terminal)?;
        if !pasted.trim_ascii().is_empty() {
            answer = Some(pasted);
        }
    } else {
        io::stdin().read_to_end(&mut input)?;
    }
    ensure!(!input.is_empty(), "the input is empty, so no case was added");
    let mut batch = Batch::new(workspace, problem)?;
    let added = batch.add(&batch.numbered_name("custom"), &input, answer.as_deref())?;
    batch.commit()?;

    let file = |name, extension| problem.relative(&layout::case_file(problem, name, extension));
    match &added {
        Added::New(name) => terminal.good("Created", file(name, layout::INPUT)),
        Added::Answered(name) => terminal.good("Created", file(name, layout::ANSWER)),
        Added::Already(name) => terminal.good("Kept", format_args!("{name}, which has this input")),
        Added::Conflict(name) => {
            print_conflict("it", name, terminal);
            return Ok(Status::Failed);
        }
    }
    Ok(Status::Passed)
}

fn paste(what: &str, terminal: &mut Terminal) -> Result<Vec<u8>> {
    let keys = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
    terminal.good("Paste", format_args!("{what}, then {keys} on an empty line"));
    let mut text = Vec::new();
    io::stdin().read_to_end(&mut text)?;
    ensure!(
        text.split(|&byte| byte == b'\n').all(|line| line.len() < MAX_PASTED_LINE),
        "a terminal cuts lines at {MAX_PASTED_LINE} bytes, so no case was added; pipe the input in"
    );
    Ok(text)
}
