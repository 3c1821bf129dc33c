//! `test` with no `--watch`, and the arguments and the ending that `--watch` shares with it.

use crate::judge::Pool;
use crate::pipeline::{self, Pipeline, Status, save, tell_if_error};
use crate::report::{Reporter, TestEvent, VerifyEvent};
use crate::store::Store;
use crate::workspace::{Problem, Selection, Workspace, cases};
use anyhow::{Result, bail};
use std::time::Instant;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// If none is named, the one whose folder you are in, or else the one that you edited last
    pub problem: Option<String>,
    /// Only the case with this name, or else those whose names contain it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub case: Option<String>,
    /// Run again on every save. With no PROBLEM, or a contest, move to the main.rs that was saved last
    #[arg(long)]
    pub watch: bool,
    /// Put main.rs on the clipboard when every case passes
    #[arg(long)]
    pub copy: bool,
    /// Show whole inputs and outputs, also of the cases that pass
    #[arg(long)]
    pub verbose: bool,
}

pub fn run(
    args: &Args,
    workspace: &Workspace,
    selection: &Selection,
    start: Instant,
    reporter: &mut Reporter,
) -> Result<Status> {
    let with_cases = |problem| Some((problem, cases::choose(problem, args.case.as_deref())?));
    let problems: Vec<_> = selection.problems.iter().filter_map(with_cases).collect();
    if let (Some(text), true) = (&args.case, problems.is_empty()) {
        bail!(cases::none_matches(text));
    }
    reporter.tell(VerifyEvent::Selected {
        problems: problems.len(),
        unsolved: selection.unsolved.len(),
    });
    let store = Store::open(&workspace.target_dir)?;
    let pipeline = Pipeline::new(workspace, &store, None)?;
    let mut pool = Pool::new(&pipeline.cancel)?;
    let mut status = Status::Passed;
    let mut passing_source = None;
    for (problem, listing) in problems {
        let result = pipeline::test::run(&pipeline, problem, &listing, save, &mut pool, reporter);
        let result = result.map(|tested| {
            passing_source = tested.passing_source;
            tested.status
        });
        status.worsen(tell_if_error(reporter, problem, result));
    }
    match &selection.problems[..] {
        [problem] => finish(args, problem, start, passing_source, reporter)?,
        _ => reporter.tell(VerifyEvent::Summary(start.elapsed())),
    }
    Ok(status)
}

/// Sums up a run, and copies main.rs if that was asked for and it passed every case.
pub fn finish(
    args: &Args,
    problem: &Problem,
    start: Instant,
    passing_source: Option<String>,
    reporter: &mut Reporter,
) -> Result<()> {
    reporter.tell(VerifyEvent::Summary(start.elapsed()));
    match passing_source {
        _ if !args.copy => {}
        Some(source) => reporter.copy(problem, &source)?,
        None => reporter.tell(TestEvent::NotCopied),
    }
    Ok(())
}
