//! `test --watch`, which only Ctrl-C ends.

use super::once::{Args, finish};
use super::watched::Watched;
use super::watcher::Watcher;
use crate::judge::Pool;
use crate::pipeline::{self, Pipeline, Status, save};
use crate::report::{Reporter, TestEvent};
use crate::store::Store;
use crate::workspace::{Problem, Selection, Workspace, cases, files, layout, relative};
use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Instant, SystemTime};
use xtask_runner::interrupt;

#[derive(Debug)]
struct Watch<'a> {
    args: &'a Args,
    root: Utf8PathBuf,
    /// The PROBLEM argument, if there is one.
    scope: Option<String>,
    watcher: Watcher,
    /// The problem under test. With none, the next is the one that was saved last.
    current: Option<String>,
    /// A main.rs with a fresh block, which waits while the file is open in the user's editor.
    unwritten: Option<Rewrite>,
}

#[derive(Debug)]
struct Rewrite {
    problem: Problem,
    old: String,
    new: String,
}

#[derive(Debug, PartialEq)]
enum Next {
    TestAgain,
    ReadWorkspace,
}

pub fn run(args: &Args, workspace: Workspace, reporter: &mut Reporter) -> Result<Status> {
    let mut current = None;
    let mut scope = args.problem.clone();
    if scope.is_some() {
        let selection = workspace.select(scope.as_slice())?.fail_if_unreadable()?;
        // A letter must not come to mean a problem of a later contest.
        scope = selection.problems.into_iter().find(|it| it.is_named).map(|it| it.name).or(scope);
    } else if let Ok((problem, chosen_by)) = workspace.current_problem() {
        reporter.tell(TestEvent::Chosen(&problem, chosen_by));
        current = Some(problem.name);
    }
    // Ctrl-C takes effect when this is dropped, after the block has been written.
    let _guard = interrupt::defer();
    let root = workspace.root.clone();
    let mut watch =
        Watch { args, root, scope, watcher: Watcher::default(), current, unwritten: None };
    let mut workspace = Ok(workspace);
    loop {
        if let Err(error) = workspace.and_then(|it| watch.follow(&it, reporter)) {
            reporter.error(&error);
            watch.next_save(reporter);
        }
        if interrupt::is_pending() {
            watch.write_block(reporter);
            return Ok(Status::Passed);
        }
        workspace = Workspace::find();
    }
}

impl Watch<'_> {
    /// Chooses a problem and tests it on every save, until the workspace must be read again.
    fn follow(&mut self, workspace: &Workspace, reporter: &mut Reporter) -> Result<()> {
        let Some(problem) = self.choose(workspace, reporter)? else {
            self.next_save(reporter);
            return Ok(());
        };
        let is_still_open = |it: &Rewrite| it.problem.name == problem.name && !problem.is_frozen();
        if !self.unwritten.as_ref().is_some_and(is_still_open) {
            self.write_block(reporter);
        }
        let mut is_first = true;
        loop {
            // These get ready while the user is typing.
            let store = Store::open(&workspace.target_dir)?;
            let pipeline = Pipeline::new(workspace, &store, None)?;
            let pool = Pool::new(&pipeline.cancel)?;
            if !is_first && self.next_save(reporter) == Next::ReadWorkspace {
                return Ok(());
            }
            is_first = false;
            let start = SystemTime::now();
            let mut watched = self.watcher.watched().clone();
            if let Err(error) = self.test_until_a_save(&pipeline, pool, &problem, reporter) {
                reporter.error(&error);
                watched.add_possible_sources(workspace, &store, &problem);
            }
            watched.add_files_read(workspace, &store);
            self.watcher.watch(watched, start);
        }
    }

    /// Chooses the problem to test, if there is one yet, and starts to watch its files.
    fn choose(
        &mut self,
        workspace: &Workspace,
        reporter: &mut Reporter,
    ) -> Result<Option<Problem>> {
        let mut selection = Selection::default();
        if self.scope.is_some() || workspace.has_problems() {
            selection = workspace.select(self.scope.as_slice())?;
        }
        let Selection { mut problems, unsolved, unreadable } = selection;
        problems.extend(unsolved);
        let mut watched = match &problems[..] {
            [problem] if problem.is_named => Watched::only_manifest(workspace),
            _ => Watched::following(workspace, &problems),
        };
        for (name, error) in unreadable {
            watched.add_manifest_of(workspace, &name);
            if self.current == Some(name) || problems.is_empty() {
                self.watcher.watch(watched, SystemTime::now());
                return Err(error);
            }
            reporter.error(&error);
        }
        let saved_at = |it: &Problem| it.main_rs.metadata().and_then(|it| it.modified()).ok();
        let is_current = |it: &Problem| Some(&it.name) == self.current.as_ref();
        let problem = problems.into_iter().max_by_key(|it| (is_current(it), saved_at(it)));
        problem.iter().for_each(|it| watched.add_problem(it));
        self.watcher.watch(watched, SystemTime::now());
        self.current = problem.as_ref().map(|it| it.name.clone());
        Ok(problem)
    }

    /// Tests the problem once. A run that a save makes out of date is stopped, and says no more.
    fn test_until_a_save(
        &mut self,
        pipeline: &Pipeline,
        mut pool: Pool,
        problem: &Problem,
        reporter: &mut Reporter,
    ) -> Result<()> {
        let Self { args, watcher, unwritten, .. } = self;
        let watcher = &*watcher;
        let start = Instant::now();
        let text = args.case.as_deref();
        let listing = cases::choose(problem, text)
            .with_context(|| cases::none_matches(text.unwrap_or("")))?;
        let write = |problem: &Problem, old: &str, new: &str, reporter: &mut Reporter| {
            if args.copy {
                *unwritten =
                    Some(Rewrite { problem: problem.clone(), old: old.into(), new: new.into() });
                return Ok(());
            }
            watcher.own_write(&problem.main_rs, new, || save(problem, old, new, reporter))
        };
        let is_over = &AtomicBool::new(false);
        thread::scope(|scope| {
            let stopper = scope.spawn(move || {
                if watcher.wait(|| is_over.load(Ordering::Relaxed)) {
                    pipeline.cancel.cancel();
                }
            });
            let tested =
                pipeline::test::run(pipeline, problem, &listing, write, &mut pool, reporter);
            is_over.store(true, Ordering::Relaxed);
            stopper.thread().unpark();
            if pipeline.cancel.is_cancelled() {
                return Ok(());
            }
            finish(args, problem, start, tested?.passing_source, reporter)
        })
    }

    fn next_save(&mut self, reporter: &mut Reporter) -> Next {
        reporter.tell(TestEvent::Watching);
        self.watcher.wait(|| false);
        reporter.restart();
        if interrupt::is_pending() {
            return Next::ReadWorkspace;
        }
        let changes = self.watcher.take_changes();
        reporter.tell(TestEvent::Changed(changes.first().map(|it| relative(&self.root, it))));
        let own_main_rs = &self.watcher.watched().main_rs;
        let is_other_solution =
            |path: &Utf8PathBuf| layout::is_main_rs(path) && path != own_main_rs;
        if changes.iter().any(is_other_solution) {
            self.current = None;
            return Next::ReadWorkspace;
        }
        if changes.iter().any(|path| layout::is_manifest(path)) {
            Next::ReadWorkspace
        } else {
            Next::TestAgain
        }
    }

    /// Writes the block that has waited, unless main.rs was saved again since it was made.
    fn write_block(&mut self, reporter: &mut Reporter) {
        if let Some(Rewrite { problem, old, new }) = self.unwritten.take()
            && files::read_source(&problem.main_rs).is_ok_and(|it| it == old)
            && let Err(error) = self
                .watcher
                .own_write(&problem.main_rs, &new, || save(&problem, &old, &new, reporter))
        {
            reporter.error(&error);
        }
    }
}
