//! `new --from` a package of cargo-compete's: a problem for each of its binaries.

use super::{Args, names, scaffold};
use crate::block::{Bundle, Rewrite};
use crate::build::{Build, Builder, declare, source};
use crate::commands::bundle::add_all_missing_crates;
use crate::commands::caveats;
use crate::commands::import::{print_imported, print_other_limits};
use crate::packages::cargo_compete::{Binary, Contest, Dependency, Suite};
use crate::report::words::count;
use crate::report::{Status, Terminal, visible};
use crate::shell::xtask_command;
use crate::workspace::import::{Conflicts, import};
use crate::workspace::{ChosenBy, Problem, ProblemConfig, Workspace, files, one_line, slug};
use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use serde_json::Value;
use std::collections::{BTreeSet, HashMap};
use std::num::NonZeroU32;
use std::slice;

/// A test file has no memory limit, and may have no time limit. These are AtCoder's usual ones.
const MEMORY_LIMIT_MB: NonZeroU32 = NonZeroU32::new(1024).unwrap();
const TIME_LIMIT_MS: NonZeroU32 = NonZeroU32::new(2000).unwrap();

#[derive(Debug)]
struct Mover<'a> {
    args: &'a Args,
    contest: &'a Contest,
    /// Why cargo cannot resolve each of some dependencies. To ask again may take a network's time-out.
    unresolved: HashMap<String, String>,
    /// The libraries that are still in the old place.
    needed_folders: BTreeSet<String>,
    /// The problems whose main.rs their judge would not compile.
    refused: Vec<String>,
    without_time_limit: Vec<String>,
}

pub fn run(args: &Args, dir: &Utf8Path, terminal: &mut Terminal) -> Result<Status> {
    ensure!(
        names::is_plain(&args.name),
        "NAME starts the names of crates, so give one such as `abc300`"
    );
    let contest = &Contest::read(dir).with_context(|| format!("no problem was made from {dir}"))?;
    let mut mover = Mover {
        args,
        contest,
        unresolved: HashMap::new(),
        needed_folders: BTreeSet::new(),
        without_time_limit: Vec::new(),
        refused: Vec::new(),
    };
    let mut status = Status::Passed;
    for binary in &contest.binaries {
        let name = format!("{}-{}", args.name, slug(&binary.alias));
        status.worsen(mover.move_in(&name, binary, terminal).unwrap_or_else(|error| {
            terminal.fault(&format!("{name}: {error:#}\nmend that, and run this again"));
            Status::SetUpIsWrong
        }));
    }
    mover.sum_up(terminal);
    terminal.good("Next", xtask_command(["verify", &args.name]));
    Ok(status)
}

impl Mover<'_> {
    /// Makes the problem, or gives one that is there the cases and dependencies that it lacks.
    fn move_in(&mut self, name: &str, binary: &Binary, terminal: &mut Terminal) -> Result<Status> {
        let workspace = Workspace::find()?;
        let source = self.contest.source(binary)?;
        let mut suite = self.contest.suite(binary)?;
        let config = self.config(&workspace, binary, &suite);
        let cases = suite.cases.drain(..).map(Ok);
        let add_cases = |problem: &Problem| import(&workspace, problem, Conflicts::Reported, cases);
        let existing = workspace.packages.iter().find(|package| package.name == name);
        let imported = if let Some(package) = existing {
            let problem = workspace.problem(package, ChosenBy::Name)?;
            let is_same = problem.config.url.is_none()
                || names::is_same_problem(&workspace, &problem.config, &config);
            ensure!(is_same, "that name is another problem's; give another NAME");
            terminal.good("Kept", problem.relative(&problem.dir));
            add_cases(&problem)?
        } else {
            ensure!(names::is_plain(name), "that name is too long; give a shorter NAME");
            let edition = source::edition_for(workspace.profiles.get(&config.judge)?)
                .max(self.contest.edition());
            let imported = scaffold::write(&workspace, name, &config, edition, &source, add_cases)?;
            terminal.good(
                "Created",
                format_args!("crates/{name} for {}: {}", config.judge, super::limits(&config)),
            );
            imported
        };

        let workspace = Workspace::find()?;
        let problem = workspace.named_problem(name)?;
        print_imported(&problem, &imported, terminal);
        caveats::print(&problem, &suite.caveats, terminal);
        if existing.is_some() {
            print_other_limits(&problem, &suite, terminal);
        } else if suite.time_limit_ms.is_none() {
            self.without_time_limit.push(name.into());
        }
        if files::read_source(&problem.main_rs)?.starts_with(source.trim_end()) {
            self.add_dependencies(&workspace, &problem, &source, terminal);
            self.bundle(&problem, terminal)?;
        } else {
            terminal.warn(
                "Left out",
                format_args!("the old solution, since {name} has another main.rs"),
            );
        }
        Ok(if imported.conflicts.is_empty() { Status::Passed } else { Status::Failed })
    }

    fn sum_up(&self, terminal: &mut Terminal) {
        let others = self.contest.other_sources().join(", ");
        if !others.is_empty() {
            terminal.warn(
                "Left out",
                visible(format!("{others}, for which the package gives no `problem`")),
            );
        }
        for folder in &self.needed_folders {
            terminal.warn(
                "Warning",
                visible(format!("the workspace now depends on {folder}: keep it there")),
            );
        }
        if self.args.memory_limit_mb.is_none() {
            terminal.warn(
                "Guessed",
                format_args!("memory-limit-mb={MEMORY_LIMIT_MB}; `cargo xtask set` changes a key"),
            );
        }
        if !self.without_time_limit.is_empty() && self.args.time_limit_ms.is_none() {
            let names = self.without_time_limit.join(", ");
            terminal.warn("Guessed", format_args!("time-limit-ms={TIME_LIMIT_MS} for {names}"));
        }
        if !self.refused.is_empty() {
            let text =
                format!("today's judge would refuse {}", count(self.refused.len(), "solution"));
            terminal.warn(
                "Warning",
                format_args!("{text}; `test` shows why, and this sets them aside:"),
            );
            terminal.more(xtask_command(
                ["mark", "unsolved"].into_iter().chain(self.refused.iter().map(String::as_str)),
            ));
        }
    }

    fn config(&self, workspace: &Workspace, binary: &Binary, suite: &Suite) -> ProblemConfig {
        let url = binary.url.as_deref().map(one_line);
        let title = url
            .as_ref()
            .map_or(one_line(&binary.alias), |url| names::title_from_url(workspace, url));
        let judge = &workspace.profiles.recognise(url.as_deref().unwrap_or_default(), "").name;
        let mut config = ProblemConfig {
            url,
            time_limit_ms: suite.time_limit_ms.unwrap_or(TIME_LIMIT_MS),
            memory_limit_mb: MEMORY_LIMIT_MB,
            compare: suite.compare,
            tolerance: suite.tolerance,
            interactive: suite.is_interactive,
            ..ProblemConfig::new(&title, self.args.judge.as_ref().unwrap_or(judge))
        };
        self.args.override_limits(&mut config);
        config
    }

    /// Adds those that the solution names and the judge lacks.
    fn add_dependencies(
        &mut self,
        workspace: &Workspace,
        problem: &Problem,
        source: &str,
        terminal: &mut Terminal,
    ) {
        for Dependency { key, library, table } in self.contest.dependencies_of(source) {
            let folder = table.get("path").and_then(Value::as_str).map(String::from);
            if problem.profile.crates.has(&library) && folder.is_none() {
                continue;
            }
            if !self.unresolved.contains_key(&key)
                && let Err(error) =
                    declare::add(workspace, problem, [(key.clone(), table.into())].into())
            {
                self.unresolved.insert(key.clone(), one_line_of(&error));
            }
            if let Some(cause) = self.unresolved.get(&key) {
                terminal.warn(
                    "Left out",
                    visible(format!("{key}, which cargo cannot resolve: {cause}")),
                );
                terminal.more(
                    "loosen the version that it or its own manifest asks for, and run this again",
                );
            } else {
                self.needed_folders.extend(folder);
            }
        }
    }

    /// Gives main.rs its block and the judge's crates, and notes whether the judge would take it.
    fn bundle(&mut self, problem: &Problem, terminal: &mut Terminal) -> Result<()> {
        let workspace = add_all_missing_crates(
            Workspace::find()?,
            slice::from_ref(problem),
            Rewrite::UnlessFrozen,
            terminal,
        )?;
        let builder = Builder::new(&workspace)?;
        let cause = match Bundle::read(&builder, problem) {
            Ok(bundle) => {
                let fresh = bundle.compile()?;
                if Rewrite::UnlessFrozen.allows(problem) {
                    bundle.write(&fresh, terminal)?;
                }
                let Build::Failed(error) = fresh.submission(problem) else { return Ok(()) };
                error.summary()
            }
            Err(error) => one_line_of(&error),
        };
        terminal.warn(
            "Refused",
            visible(format!("it would be CE at {}: {cause}", problem.profile.name)),
        );
        self.refused.push(problem.name.clone());
        Ok(())
    }
}

/// Returns one line of an error, which may be cargo's: its last cause, or else its first line.
fn one_line_of(error: &anyhow::Error) -> String {
    let text = format!("{error:#}");
    let last_cause = text.rsplit("Caused by:").next().unwrap_or_default();
    let mut lines = last_cause
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with("warning"));
    lines.next().unwrap_or_default().trim_start_matches("error: ").into()
}
