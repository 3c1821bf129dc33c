//! `add`: a case, or an example of a helper.

use super::import::print_conflict;
use super::test::explain_choice;
use crate::report::{Evidence, Status, Terminal};
use crate::workspace::batch::{Added, Batch};
use crate::workspace::{Problem, Role, Workspace, examples, files, helpers, layout};
use anyhow::{Context, Result, ensure};
use std::io::{self, BufRead, IsTerminal, Read};

/// A terminal drops whatever a pasted line has beyond this many bytes.
const MAX_PASTED_LINE: usize = 4095;

#[derive(Debug, clap::Args)]
#[command(override_usage = "cargo xtask add [PROBLEM] WHAT...")]
pub struct Args {
    /// reference, generator, validator, checker or interactor; or case, whose input and answer you
    /// paste, or whose input you pipe in. With no PROBLEM, the one that `test` would take
    #[arg(value_name = "WHAT", required = true)]
    words: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
enum Addition {
    Case,
    Helper(Role),
}

impl Addition {
    fn parse(word: &str) -> Option<Self> {
        if word == "case" {
            return Some(Self::Case);
        }
        Role::named(word).map(Self::Helper)
    }
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Status> {
    let workspace = Workspace::find()?;
    // A problem may be called `checker` too.
    let is_problem = |word: &str| workspace.packages.iter().any(|package| package.name == word);
    let (name, words) = match &args.words[..] {
        [name, rest @ ..]
            if !rest.is_empty() && (Addition::parse(name).is_none() || is_problem(name)) =>
        {
            (Some(name.as_str()), rest)
        }
        all => (None, all),
    };
    let mut additions = Vec::new();
    for word in words {
        let roles = Role::ALL.map(Role::name).join(", ");
        additions.push(Addition::parse(word).with_context(|| {
            format!("after `add` and any PROBLEM comes case, {roles}, and not `{word}`")
        })?);
    }
    let problem = workspace.named_or_current_problem(name)?;
    explain_choice("Adding to", &problem, terminal);
    let mut status = Status::Passed;
    for addition in additions {
        status.worsen(match addition {
            Addition::Helper(role) => add_helper(&problem, role, terminal)?,
            Addition::Case => add_case(&workspace, &problem, terminal)?,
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
    terminal.warn(
        "Skipped",
        format_args!("{}, which exists already: edit that", problem.relative(&path)),
    );
    Ok(Status::SetUpIsWrong)
}

fn add_case(workspace: &Workspace, problem: &Problem, terminal: &mut Terminal) -> Result<Status> {
    let mut input = Vec::new();
    let mut answer = None;
    if io::stdin().is_terminal() {
        (input, answer) = paste_case(terminal)?;
    } else {
        io::stdin().read_to_end(&mut input)?;
    }
    ensure!(
        !input.is_empty(),
        "the input is empty, so no case was added; paste one, or pipe it in"
    );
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

/// Asks for an input and its answer, and shows how they were taken.
fn paste_case(terminal: &mut Terminal) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    let mut input = paste("the input", terminal)?;
    let mut answer = paste("its answer, or nothing", terminal)?;
    // Other programs need the key twice in the middle of a line, so this may have been that habit.
    if is_mid_line(&input) && answer.is_empty() {
        answer = paste("its answer, or nothing again", terminal)?;
    }
    for text in [&mut input, &mut answer] {
        if is_mid_line(text) {
            text.push(b'\n');
        }
    }
    let answer = if answer.trim_ascii().is_empty() { None } else { Some(answer) };
    let mut evidence = Evidence::new(terminal.detail);
    evidence.text("input", &input);
    match &answer {
        Some(answer) => evidence.text("answer", answer),
        None => evidence.note("no answer"),
    };
    evidence.print(terminal);
    Ok((input, answer))
}

/// Reads up to the key that ends a text. A terminal hands over a line at a time, and an unfinished
/// one only for that key.
fn paste(what: &str, terminal: &mut Terminal) -> Result<Vec<u8>> {
    let keys = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
    terminal.good("Paste", format_args!("{what}, then {keys}"));
    let mut stdin = io::stdin().lock();
    let mut text = Vec::new();
    loop {
        let line = stdin.fill_buf()?.to_vec();
        stdin.consume(line.len());
        text.extend(&line);
        if !line.ends_with(b"\n") {
            break;
        }
    }
    if is_mid_line(&text) {
        terminal.say("");
    }
    ensure!(
        text.split(|&byte| byte == b'\n').all(|line| line.len() < MAX_PASTED_LINE),
        "a terminal cuts lines at {MAX_PASTED_LINE} bytes, so no case was added; pipe the input in"
    );
    Ok(text)
}

fn is_mid_line(text: &[u8]) -> bool {
    !text.is_empty() && !text.ends_with(b"\n")
}
