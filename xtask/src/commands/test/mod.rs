//! `test`: the loop of a round. [`tester`] has the steps for one problem, and [`watch`] repeats them.

pub mod clipboard;
mod first_run;
pub mod held_back;
mod tester;
mod watch;

pub use tester::Tester;

use crate::block::Rewrite;
use crate::build::{Builder, Rustc};
use crate::commands::bundle::add_all_missing_crates;
use crate::report::{Detail, Event, Reporter, Status, Terminal};
use crate::workspace::{ChosenBy, Fault, Problem, Selection, Workspace, cases};
use anyhow::{Result, ensure};
use std::thread;
use std::time::Instant;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// If none is named, the one whose folder you are in, or else the one that you edited last
    problem: Option<String>,
    /// Only the case with this name, or else those whose names contain it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    case: Option<String>,
    /// Run again on every save. With no PROBLEM, or a contest, move to the main.rs that was saved last
    #[arg(long)]
    watch: bool,
    /// Put main.rs on the clipboard when every case passes
    #[arg(long)]
    copy: bool,
    /// Show whole inputs and outputs, also of the cases that pass
    #[arg(long)]
    verbose: bool,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Status> {
    let start = Instant::now();
    terminal.detail = if args.verbose { Detail::Whole } else { Detail::Debugging };
    if args.watch {
        return watch::run(args, Workspace::find()?, terminal);
    }
    // Both wait for another program, and the user waits for both.
    let rustc = thread::spawn(Rustc::find);
    let workspace = Workspace::find()?;
    let Selection { problems, unsolved, .. } = match &args.problem {
        Some(_) => workspace.select(args.problem.as_slice())?.fail_if_unreadable()?,
        None => Selection { problems: vec![workspace.current_problem()?], ..Selection::default() },
    };
    ensure!(
        problems.len() == 1 || !args.copy,
        "--copy takes one problem: name one, or add --watch"
    );
    let mut listings = Vec::new();
    for problem in &problems {
        explain_choice("Testing", problem, terminal);
        if let Some(listing) = cases::choose(problem, args.case.as_deref()) {
            listings.push((problem, listing));
        }
    }
    if let Some(text) = &args.case {
        ensure!(!listings.is_empty(), cases::none_matches(text));
    }

    let workspace = add_all_missing_crates(workspace, &problems, Rewrite::UnlessFrozen, terminal)?;
    let builder = Builder::with_rustc(&workspace, rustc.join().expect("it does not panic")?)?;
    let mut tester = Tester::new(&builder, Rewrite::UnlessFrozen)?;
    let mut reporter = Reporter::new(terminal);
    reporter.report(Event::Selected { problems: listings.len(), unsolved: unsolved.len() });
    let mut passed = None;
    for (problem, listing) in listings {
        match tester.test(problem, &listing, &mut reporter) {
            Ok(source) => passed = source,
            Err(error) => reporter.fault(&problem.name, &Fault::in_set_up(error)),
        }
    }
    reporter.report(Event::Summary { elapsed: start.elapsed() });
    if args.copy {
        copy_if_passed(&problems[0], passed, &mut reporter)?;
    }
    Ok(reporter.status)
}

/// Says why this problem was chosen, unless the user asked for it.
pub fn explain_choice(label: &str, problem: &Problem, terminal: &mut Terminal) {
    let reason = match problem.chosen_by {
        ChosenBy::Name | ChosenBy::Letter | ChosenBy::Group => return,
        ChosenBy::CurrentFolder => "whose folder you are in",
        ChosenBy::LastSave => "which you edited last",
    };
    terminal.good(label, format_args!("{}, {reason}", problem.name));
}

fn copy_if_passed(
    problem: &Problem,
    passed: Option<String>,
    reporter: &mut Reporter,
) -> Result<()> {
    if let Some(source) = passed {
        return clipboard::copy(problem, &source, reporter.terminal);
    }
    held_back::not_copied(problem, reporter);
    Ok(())
}
