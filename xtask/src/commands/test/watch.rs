//! `test --watch`, which only Ctrl-C ends.

use super::once::{Args, finish, listing};
use super::watcher::{self, Watcher};
use crate::model::Problem;
use crate::pipeline::{self, Pipeline, Status};
use crate::report::{Reporter, TestEvent};
use crate::store::Store;
use crate::workspace::{Workspace, files};
use anyhow::Result;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Instant;
use xtask_runner::Pool;

#[derive(Debug, PartialEq)]
enum Saved {
    Manifest,
    Other,
}

pub fn run(
    args: &Args,
    workspace: Workspace,
    chosen: &Problem,
    reporter: &mut Reporter,
) -> Result<Status> {
    let mut watcher = Watcher::new(&workspace, chosen);
    let mut workspace = Ok(workspace);
    loop {
        let result = workspace.and_then(|workspace| {
            let problem =
                Problem { is_named: chosen.is_named, ..workspace.one_problem(&chosen.name)? };
            watcher.follow(&workspace, &problem);
            until_a_manifest_changes(args, &workspace, &problem, &watcher, reporter)
        });
        if let Err(error) = result {
            reporter.error(&error);
            next_save(&watcher, chosen, reporter);
        }
        workspace = Workspace::find();
    }
}

fn until_a_manifest_changes(
    args: &Args,
    workspace: &Workspace,
    problem: &Problem,
    watcher: &Watcher,
    reporter: &mut Reporter,
) -> Result<()> {
    let mut is_first = true;
    loop {
        // These get ready while the user is typing.
        let store = Store::open(&workspace.target_dir)?;
        let pipeline = Pipeline::new(workspace, &store, None)?;
        let pool = Pool::new(Pool::cores())?;
        if !is_first && next_save(watcher, problem, reporter) == Saved::Manifest {
            return Ok(());
        }
        test_until_a_save(args, &pipeline, pool, problem, watcher, reporter);
        is_first = false;
    }
}

/// Tests the problem once. A run that a save makes out of date is stopped, and says no more.
fn test_until_a_save(
    args: &Args,
    pipeline: &Pipeline,
    mut pool: Pool,
    problem: &Problem,
    watcher: &Watcher,
    reporter: &mut Reporter,
) {
    let start = Instant::now();
    let is_over = &AtomicBool::new(false);
    let pool_stopper = pool.stopper();
    let silence = reporter.silencer();
    thread::scope(|scope| {
        let stopper = scope.spawn(move || {
            if watcher.wait(|| is_over.load(Ordering::Relaxed)) {
                silence();
                pipeline.solvers.stop();
                pool_stopper.stop();
            }
        });
        let write = |old: &str, new: &str| {
            watcher
                .own_write(&problem.main_rs, || files::replace_source(&problem.main_rs, old, new))
        };
        let result = listing(args, problem).and_then(|listing| {
            let tested =
                pipeline::test::run(pipeline, problem, &listing, write, &mut pool, reporter)?;
            finish(args, start, tested.passing_source, reporter)
        });
        if let Err(error) = result {
            reporter.error(&error);
        }
        is_over.store(true, Ordering::Relaxed);
        stopper.thread().unpark();
    });
}

fn next_save(watcher: &Watcher, problem: &Problem, reporter: &mut Reporter) -> Saved {
    reporter.tell(TestEvent::Watching);
    watcher.wait(|| false);
    let changes = watcher.take_changes();
    reporter.restart();
    reporter.tell(TestEvent::Changed(problem, &changes));
    if changes.iter().any(|path| watcher::is_manifest(path)) {
        Saved::Manifest
    } else {
        Saved::Other
    }
}
