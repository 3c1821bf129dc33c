//! One run of `test`: a fresh block, the cases with checks on, and then the judge's verdict.

use super::admit::{Admission, admit};
use super::cases::{CaseRun, announce};
use super::offered::add_offered_crates;
use super::prepare::{Pipeline, Solver};
use super::status::Status;
use super::{checked, refresh};
use crate::build::{Build, BuildMode};
use crate::judge::panics::PanicFinder;
use crate::judge::{Judge, Pool};
use crate::report::{BundleEvent, Reporter, Rerun, TestEvent};
use crate::workspace::cases::Listing;
use crate::workspace::{Problem, files};
use anyhow::Result;
use std::thread::{self, ScopedJoinHandle};

/// This much stderr is enough for any debugging, and an endless loop does not fill the memory.
const STDERR_KEPT: usize = 128 << 10;

#[derive(Debug)]
pub struct Tested {
    pub status: Status,
    /// The text of main.rs, if it ran on every case and failed none.
    pub passing_source: Option<String>,
}

/// Tests a problem. Once it compiles, `write` is given the old main.rs and the one with a fresh
/// block, which may be the same.
pub fn run(
    pipeline: &Pipeline,
    problem: &Problem,
    listing: &Listing,
    write: impl FnOnce(&Problem, &str, &str, &mut Reporter) -> Result<()>,
    pool: &mut Pool,
    reporter: &mut Reporter,
) -> Result<Tested> {
    let mut status = announce(problem, listing, reporter);
    let old = files::read_source(&problem.main_rs)?;
    add_offered_crates(pipeline, problem, &old, reporter);
    let bundle = refresh::bundle(pipeline, problem, &old)?;
    let cancel = pipeline.cancel.child();
    thread::scope(|scope| {
        // The judge's build takes the longest, so it starts first. It gives way to the build with
        // checks, which can show a failure sooner.
        let submission = scope.spawn(|| {
            xtask_runner::lower_thread_priority();
            pipeline.solvers.until(&cancel).compile_submission(problem, &bundle.pruned)
        });
        let judge = scope.spawn(|| Judge::new(&pipeline.helpers, problem));
        let (source, build) =
            refresh::compile(pipeline, problem, &bundle, BuildMode::Checked, reporter)?;
        if let Build::Ready(compiled) = &build {
            write(problem, &old, &source, reporter)?;
            reporter.tell(BundleEvent::Notes(&bundle));
            reporter.tell(TestEvent::Warnings(&compiled.warnings));
        }

        let mut judge = join(judge)?;
        judge.keep_stderr(STDERR_KEPT);
        let panics = PanicFinder { judge: &judge, solvers: &pipeline.solvers, source: &source };
        let rerun = Rerun { command: "test", flags: Vec::new() };
        let run = CaseRun {
            judge: &judge,
            listing,
            rerun: &rerun,
            is_trial: false,
            panics: Some(panics),
        };
        let solver = |build| Solver { build, source: Some(source.clone()), block_fault: None };
        if passes_with_checks(&run, &solver(build), pool, reporter)? {
            let mut build = join(submission)?;
            if source != bundle.pruned {
                build = pipeline.solvers.compile_submission(problem, &source)?;
            }
            status.worsen(run.verify(&solver(build), pool, reporter)?);
        } else {
            cancel.cancel();
            status.worsen(Status::Failed);
        }
        let has_passed = status <= Status::Unanswered && listing.others.is_empty();
        Ok(Tested { status, passing_source: has_passed.then_some(source) })
    })
}

fn passes_with_checks(
    run: &CaseRun,
    solver: &Solver,
    pool: &mut Pool,
    reporter: &mut Reporter,
) -> Result<bool> {
    let passes = match admit(run.judge, solver, &run.listing.cases, reporter) {
        Admission::Admitted(program, _) => checked::passes(run, program, pool, reporter)?,
        Admission::CompileError => false,
        Admission::Fault => return Ok(false),
    };
    if !passes {
        run.listing.withdraw_pending()?;
    }
    Ok(passes)
}

fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().expect("no build panics")
}
