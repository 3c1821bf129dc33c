//! One run of `test`: a fresh block, the cases with checks on, and then the judge's verdict.

use super::Args;
use super::watcher::Watch;
use crate::build::{Both, Builder, Refreshed};
use crate::commands::Status;
use crate::commands::plan::{Cases, announce};
use crate::judge::proposals::is_candidate;
use crate::judge::{self, CaseResult, Judge};
use crate::model::{Problem, Program, Verdict};
use crate::report::{BundleEvent, ProblemEvent, Reporter, Rerun, TestEvent, VerifyEvent};
use crate::workspace::{Workspace, cases, files};
use anyhow::{Context, Result};
use std::sync::Arc;
use std::thread::{self, ScopedJoinHandle};
use xtask_runner::{Pool, Runner};

/// Enough for any debugging, while an endless loop that prints does not flood the terminal.
const STDERR_KEPT: usize = 128 << 10;

pub struct Tester<'a> {
    args: &'a Args,
    builder: Arc<Builder<'a>>,
    pool: Pool,
}

pub struct Tested {
    pub status: Status,
    /// main.rs, if it passed every case.
    pub passing_source: Option<String>,
}

impl<'a> Tester<'a> {
    pub fn new(
        args: &'a Args,
        workspace: &'a Workspace,
        store: &'a crate::store::Store,
    ) -> Result<Self> {
        let pool = Pool::new(Pool::cores())?;
        Ok(Self { args, builder: Arc::new(Builder::new(workspace, store, None)?), pool })
    }

    /// What another thread can call to make this tester fail at once, and for good.
    pub fn stopper(&self) -> impl Fn() + Send + use<'a> {
        let (builder, pool) = (self.builder.clone(), self.pool.stopper());
        move || {
            builder.solvers.stop();
            pool.stop();
        }
    }

    pub fn test(
        &mut self,
        problem: &Problem,
        watch: Option<&Watch>,
        reporter: &mut Reporter,
    ) -> Result<Tested> {
        let text = self.args.case.as_deref();
        let listing = cases::choose(problem, text)
            .with_context(|| format!("no case's name contains {:?}", text.unwrap_or("")))?;
        let mut status = announce(problem, &listing, reporter);
        let (builder, old) = (&*self.builder, files::read_source(&problem.main_rs)?);
        thread::scope(|scope| {
            let judge = scope.spawn(|| Judge::new(builder, problem));
            let Both { checked, submitted } = match builder.both(scope, problem, &old)? {
                Ok(built) => built,
                Err(error) => {
                    reporter.tell(ProblemEvent::CompileError(problem, &error, &listing.cases));
                    listing.withdraw_pending()?;
                    return Ok(Tested { status: status.max(Status::Failed), passing_source: None });
                }
            };
            store(problem, &old, &checked, watch, reporter)?;
            reporter.tell(&checked.notes);
            reporter.tell(&checked.mismatches[..]);
            reporter.tell(TestEvent::Warnings(&builder.warnings(problem, &checked.source)));

            let mut judge = join(judge)?;
            judge.keep_stderr(STDERR_KEPT);
            let (judge, rerun) = (&judge, &Rerun { command: "test", flags: Vec::new() });
            let cases = Cases { judge, listing: &listing, rerun, traced: Some(&checked.source) };
            if passes_with_checks(&cases, &checked.program, &mut self.pool, reporter)? {
                status.worsen(cases.judge(join(submitted)?, &mut self.pool, reporter)?);
            } else {
                listing.withdraw_pending()?;
                status.worsen(Status::Failed);
            }
            let is_green = status == Status::Passed && listing.others.is_empty();
            Ok(Tested { status, passing_source: is_green.then_some(checked.source) })
        })
    }
}

fn store(
    problem: &Problem,
    old: &str,
    fresh: &Refreshed,
    watch: Option<&Watch>,
    reporter: &mut Reporter,
) -> Result<()> {
    if let Some(error) = &fresh.lean_error {
        reporter.tell(BundleEvent::Whole(error));
    }
    if !fresh.differs_from(old) {
        return Ok(());
    }
    let write = || files::replace_source(&problem.main_rs, old, &fresh.source);
    match watch {
        Some(watch) => watch.own_write(&problem.main_rs, write)?,
        None => _ = write()?,
    }
    reporter
        .tell(BundleEvent::Written(problem, problem.profile.source_limit.measure(&fresh.source)));
    Ok(())
}

/// If a case fails, these results are the report. If not, only what a user would want to see of
/// them is shown, and the judge's follow. Faults are left for that run to tell.
fn passes_with_checks(
    cases: &Cases,
    solver: &Program,
    pool: &mut Pool,
    reporter: &mut Reporter,
) -> Result<bool> {
    let Cases { judge, listing, rerun, .. } = cases;
    if judge.obstacle().is_some() {
        return Ok(true);
    }
    let work = |runner: &mut Runner, case| {
        let Ok(mut result) = judge.case(runner, solver, case)? else { return Ok(None) };
        if result.outcome.verdict == Verdict::RuntimeError && has_failed(&result) {
            judge.find_panic(runner, cases.traced.unwrap_or_default(), &mut result.outcome)?;
        } else if result.outcome.verdict == Verdict::Accepted {
            result.outcome.forget_texts();
        }
        Ok(Some(result))
    };
    let results: Vec<CaseResult> =
        pool.map(listing.cases.iter(), work)?.into_iter().flatten().collect();
    let passes = !results.iter().any(has_failed);
    reporter.tell(TestEvent::Checked { cases: results.len(), passes });
    for result in &results {
        if judge::is_inconclusive(&result.outcome) {
            reporter.tell(TestEvent::Inconclusive(result));
        } else if passes {
            reporter.tell(TestEvent::Printed(result));
        } else {
            reporter.tell(VerifyEvent::Case(judge.problem, result, rerun));
            if result.outcome.verdict.passes() {
                reporter.tell(TestEvent::Printed(result));
            }
        }
    }
    Ok(passes)
}

/// An output that is new, or differs from a snapshot, goes on to the judge's run, which may propose it.
fn has_failed(result: &CaseResult) -> bool {
    let outcome = &result.outcome;
    !(outcome.verdict.passes() || is_candidate(result) || judge::is_inconclusive(outcome))
}

fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().expect("no build panics")
}
