//! `test --watch`.

use super::once::Tester;
use super::watcher::{self, Watch};
use super::{Args, finish};
use crate::commands::Status;
use crate::model::Problem;
use crate::report::{Reporter, TestEvent};
use crate::workspace::Workspace;
use anyhow::Result;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Instant;

/// Only Ctrl-C ends it.
pub fn run(
    args: &Args,
    workspace: Workspace,
    chosen: &Problem,
    reporter: &mut Reporter,
) -> Result<Status> {
    let mut watch = Watch::new(&workspace, chosen);
    let mut workspace = Ok(workspace);
    loop {
        let result = workspace.and_then(|workspace| {
            let problem =
                Problem { is_named: chosen.is_named, ..workspace.one_problem(&chosen.name)? };
            watch.follow(&workspace, &problem);
            until_a_manifest_changes(args, &workspace, &problem, &watch, reporter)
        });
        if let Err(error) = result {
            reporter.error(&error);
            next_save(&watch, chosen, reporter);
        }
        workspace = Workspace::find();
    }
}

fn until_a_manifest_changes(
    args: &Args,
    workspace: &Workspace,
    problem: &Problem,
    watch: &Watch,
    reporter: &mut Reporter,
) -> Result<()> {
    let store = crate::store::Store::open(&workspace.target_dir)?;
    let mut tester = Tester::new(args, workspace, &store)?;
    loop {
        test_until_a_save(args, tester, problem, watch, reporter);
        // The next one gets ready while the user is typing.
        tester = Tester::new(args, workspace, &store)?;
        if next_save(watch, problem, reporter) == Saved::Manifest {
            return Ok(());
        }
    }
}

/// A run that a save makes out of date is stopped, and says no more.
fn test_until_a_save(
    args: &Args,
    mut tester: Tester,
    problem: &Problem,
    watch: &Watch,
    reporter: &mut Reporter,
) {
    let (start, is_over) = (Instant::now(), AtomicBool::new(false));
    let (stop, silence) = (tester.stopper(), reporter.silencer());
    thread::scope(|scope| {
        let is_over = &is_over;
        let watcher = scope.spawn(move || {
            if watch.wait(|| is_over.load(Ordering::Relaxed)) {
                silence();
                stop();
            }
        });
        let tested = tester.test(problem, Some(watch), reporter);
        if let Err(error) = tested.and_then(|it| finish(args, start, it.passing_source, reporter)) {
            reporter.error(&error);
        }
        is_over.store(true, Ordering::Relaxed);
        watcher.thread().unpark();
    });
}

#[derive(PartialEq)]
enum Saved {
    Manifest,
    Other,
}

fn next_save(watch: &Watch, problem: &Problem, reporter: &mut Reporter) -> Saved {
    reporter.tell(TestEvent::Watching);
    watch.wait(|| false);
    let changes = watch.take_changes();
    reporter.restart();
    reporter.tell(TestEvent::Changed(problem, &changes));
    if changes.iter().any(|path| watcher::is_manifest(path)) {
        Saved::Manifest
    } else {
        Saved::Other
    }
}
