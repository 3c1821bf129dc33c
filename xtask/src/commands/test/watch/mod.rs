//! `test --watch`, which only a signal ends.

mod list;
mod poller;

use super::tester::Tester;
use super::{Args, copy_if_passed, explain_choice, held_back};
use crate::block::{self, Rewrite};
use crate::build::Builder;
use crate::commands::bundle::add_missing_crates;
use crate::report::words::count;
use crate::report::{Event, Reporter, Status, Terminal, visible};
use crate::workspace::{ChosenBy, Problem, Selection, Workspace, cases, files, layout, relative};
use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use list::WatchList;
use poller::Poller;
use std::collections::BTreeSet;
use std::thread;
use std::time::{Duration, Instant, SystemTime};
use xtask_runner::{CancelToken, interrupt};

/// The watcher moves to another problem only if no other file is saved within this time.
const AT_ONCE: Duration = Duration::from_millis(250);

#[derive(Debug)]
struct Watcher<'a> {
    args: &'a Args,
    root: Utf8PathBuf,
    /// The PROBLEM argument, if there is one.
    scope: Option<String>,
    poller: Poller,
    /// The problem under test. With none, the next is the one that was saved last.
    current: Option<String>,
    tested: BTreeSet<String>,
}

#[derive(Debug, PartialEq)]
enum Next {
    TestAgain,
    ReadWorkspace,
}

/// A build that has failed may not say which files it read.
#[derive(Debug)]
enum FilesRead {
    Known,
    Unknown,
}

pub fn run(args: &Args, workspace: Workspace, terminal: &mut Terminal) -> Result<Status> {
    let mut watcher = Watcher::new(args, &workspace, terminal)?;
    // A signal takes effect when this is dropped, after the blocks have been written.
    let _guard = interrupt::defer();
    let mut workspace = Ok(workspace);
    while !interrupt::is_pending() {
        if let Err(error) = workspace.and_then(|workspace| watcher.follow(&workspace, terminal)) {
            watcher.report_error(&error, terminal);
            watcher.next_save(terminal);
        }
        workspace = Workspace::find();
    }
    // An error is printed here, since the signal ends the process before it could be returned.
    if args.copy
        && let Err(error) =
            workspace.and_then(|workspace| watcher.write_blocks(&workspace, terminal))
    {
        terminal.error(&error);
    }
    Ok(Status::Passed)
}

impl<'a> Watcher<'a> {
    fn new(args: &'a Args, workspace: &Workspace, terminal: &mut Terminal) -> Result<Self> {
        let mut scope = args.problem.clone();
        let mut current = None;
        if scope.is_some() {
            // A letter must not come to mean a problem of a later contest.
            if let [problem] = &workspace.problems(scope.as_slice())?[..]
                && problem.chosen_by.is_named()
            {
                scope = Some(problem.name.clone());
            }
        } else if let Ok(problem) = workspace.current_problem() {
            explain_choice("Testing", &problem, terminal);
            current = Some(problem.name);
        }
        let root = workspace.root.clone();
        Ok(Self { args, root, scope, poller: Poller::default(), current, tested: BTreeSet::new() })
    }

    /// Chooses a problem and tests it on every save, until the workspace must be read again.
    fn follow(&mut self, workspace: &Workspace, terminal: &mut Terminal) -> Result<()> {
        let Some(problem) = self.choose(workspace, terminal)? else {
            self.next_save(terminal);
            return Ok(());
        };
        self.tested.insert(problem.name.clone());
        // With `--copy` nobody pastes from the file, so an editor need not be asked to reload it.
        let rewrite = if self.args.copy { Rewrite::Never } else { Rewrite::UnlessFrozen };
        let manifest = files::read_source(&problem.manifest)?;
        let crates = layout::crates(&workspace.root);
        let crates_changed_at = files::saved_at(&crates);
        let mut is_first = true;
        loop {
            // These get ready while the user is typing.
            let builder = Builder::new(workspace)?;
            let mut tester = Tester::new(&builder, rewrite)?;
            if !is_first && self.next_save(terminal) == Next::ReadWorkspace {
                return Ok(());
            }
            // main.rs may name a library that has been made since.
            if files::saved_at(&crates) != crates_changed_at {
                return Ok(());
            }
            // Even with `--copy` this is done, or the editor would not know the crates.
            if Rewrite::UnlessFrozen.allows(&problem) {
                add_missing_crates(workspace, &problem, terminal);
            }
            // An attempt that failed has changed only the file's time, and is no save. But the user
            // may have saved it meanwhile, so its text decides.
            self.poller.accept(&problem.manifest);
            if files::read_source(&problem.manifest)? != manifest {
                return Ok(());
            }
            is_first = false;
            let start = SystemTime::now();
            let mut list = self.poller.list().clone();
            match self.test_until_a_save(&mut tester, &builder.cancel, &problem, terminal) {
                Ok(FilesRead::Known) => {}
                Ok(FilesRead::Unknown) => list.add_possible_sources(&builder, &problem),
                Err(error) => {
                    self.report_error(&error, terminal);
                    list.add_possible_sources(&builder, &problem);
                }
            }
            list.add_files_read(&builder);
            self.poller.watch(list, start);
        }
    }

    /// Chooses the problem to test, if there is one yet, and starts to watch its files.
    fn choose(
        &mut self,
        workspace: &Workspace,
        terminal: &mut Terminal,
    ) -> Result<Option<Problem>> {
        let mut selection = Selection::default();
        if self.scope.is_some() || workspace.has_problems() {
            selection = workspace.select(self.scope.as_slice())?;
        }
        let Selection { mut problems, unsolved, unreadable } = selection;
        problems.extend(unsolved);
        let mut list = match &problems[..] {
            [problem] if problem.chosen_by.is_named() => WatchList::only_manifest(workspace),
            _ => WatchList::following(workspace, &problems),
        };
        for (name, error) in unreadable {
            list.add_manifest_of(workspace, &name);
            if self.current == Some(name) || problems.is_empty() {
                self.poller.watch(list, SystemTime::now());
                return Err(error);
            }
            terminal.error(&error);
        }
        let problem = problems.into_iter().max_by_key(|problem| {
            let is_current = Some(&problem.name) == self.current.as_ref();
            (is_current, files::saved_at(&problem.main_rs))
        });
        if let Some(problem) = &problem {
            list.add_problem(problem);
        }
        self.poller.watch(list, SystemTime::now());
        self.current = problem.as_ref().map(|problem| problem.name.clone());
        Ok(problem)
    }

    /// Tests the problem once. A run that a save makes out of date is cancelled, and says no more.
    fn test_until_a_save(
        &self,
        tester: &mut Tester,
        cancel_test: &CancelToken,
        problem: &Problem,
        terminal: &mut Terminal,
    ) -> Result<FilesRead> {
        let start = Instant::now();
        let text = self.args.case.as_deref();
        let listing = cases::choose(problem, text)
            .with_context(|| cases::none_matches(text.unwrap_or("")))?;
        let mut reporter = Reporter::new(terminal);
        let cancel_polling = CancelToken::default();
        let passed = thread::scope(|scope| {
            scope.spawn(|| {
                if self.poller.wait(&cancel_polling) {
                    cancel_test.cancel();
                }
            });
            let passed = tester.test(problem, &listing, &mut reporter);
            cancel_polling.cancel();
            passed
        });
        if cancel_test.is_cancelled() || interrupt::is_pending() {
            return Ok(FilesRead::Known);
        }
        let passed = passed?;
        reporter.report(Event::Summary { elapsed: start.elapsed() });
        if self.args.copy {
            copy_if_passed(problem, passed, &mut reporter)?;
        }
        Ok(if reporter.has_compile_error { FilesRead::Unknown } else { FilesRead::Known })
    }

    fn report_error(&self, error: &anyhow::Error, terminal: &mut Terminal) {
        terminal.error(error);
        if self.args.copy {
            held_back::not_copied_after_error(self.current.as_deref(), terminal);
        }
    }

    fn next_save(&mut self, terminal: &mut Terminal) -> Next {
        if !self.poller.has_changes() && !interrupt::is_pending() {
            terminal.quiet("Watching", "for a save; Ctrl-C stops");
            self.poller.wait(&CancelToken::default());
        }
        if interrupt::is_pending() {
            return Next::ReadWorkspace;
        }
        let own_main_rs = self.poller.list().main_rs.clone();
        let is_another_solution =
            |path: &Utf8PathBuf| layout::is_main_rs(path) && *path != own_main_rs;
        let mut changes = self.poller.take_changes();
        let other = changes.iter().find(|path| is_another_solution(path)).cloned();
        if let Some(other) = &other {
            // A tool such as git or rustfmt changes several files, and says nothing of where the user is.
            thread::sleep(AT_ONCE);
            changes.extend(self.poller.take_changes());
            if changes.len() == 1 && self.poller.was_saved_alone(other, AT_ONCE) {
                self.current = None;
            }
        }
        let shown = changes.get(&own_main_rs).or(changes.first());
        let mut text = shown.map_or("a file".into(), |path| visible(relative(&self.root, path)));
        if changes.len() > 1 {
            text += &format!(" and {}", count(changes.len() - 1, "other file"));
        }
        terminal.say("");
        terminal.warn("Changed", text);

        if other.is_some() || changes.iter().any(|path| layout::is_manifest(path)) {
            Next::ReadWorkspace
        } else {
            Next::TestAgain
        }
    }

    /// Does what `bundle` does to the problems that were tested, and are still there.
    fn write_blocks(&self, workspace: &Workspace, terminal: &mut Terminal) -> Result<()> {
        let builder = Builder::new(workspace)?;
        for package in &workspace.packages {
            if !self.tested.contains(package.name.as_str()) {
                continue;
            }
            let result = workspace.problem(package, ChosenBy::Group).and_then(|problem| {
                block::update(&builder, &problem, Rewrite::UnlessFrozen, terminal)
            });
            if let Err(error) = result {
                terminal.error(&error);
            }
        }
        Ok(())
    }
}
