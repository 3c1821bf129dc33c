//! The one rule for which problems a command works on.

use super::lookup::{Lookup, Resolved, saved_at};
use super::{ChosenBy, Problem, ProblemStatus, Workspace, cases, files, layout};
use anyhow::{Result, bail};
use cargo_metadata::Package;
use std::fs;
use std::path::Path;
use std::time::Duration;

#[derive(Debug, Default)]
pub struct Selection {
    pub problems: Vec<Problem>,
    /// The unsolved problems that were not named, and so are not to be run.
    pub unsolved: Vec<Problem>,
    /// The name of each problem whose table is wrong, with the cause.
    pub unreadable: Vec<(String, anyhow::Error)>,
}

impl Workspace {
    /// Returns the problems that the arguments name, or all of them if there are no arguments.
    pub fn select(&self, arguments: &[String]) -> Result<Selection> {
        let lookup = Lookup::new(self)?;
        let mut named = Vec::new();
        let mut included = Vec::new();
        for argument in arguments {
            match lookup.resolve(argument)? {
                Resolved::Problem(package, chosen_by) => named.push((package, chosen_by)),
                Resolved::Contest(packages) => included.extend(packages),
            }
        }
        let mut selection = Selection::default();
        for package in lookup.problems {
            if let Some(&(_, chosen_by)) = named.iter().find(|(other, _)| other.id == package.id) {
                selection.add(self, package, chosen_by);
            } else if arguments.is_empty() || included.iter().any(|other| other.id == package.id) {
                selection.add(self, package, ChosenBy::Group);
            }
        }
        Ok(selection)
    }

    pub fn has_problems(&self) -> bool {
        Lookup::new(self).is_ok()
    }

    /// Returns the problems to run, and fails if the table of a selected one is wrong.
    pub fn problems(&self, arguments: &[String]) -> Result<Vec<Problem>> {
        Ok(self.select(arguments)?.fail_if_unreadable()?.problems)
    }

    pub fn named_problem(&self, argument: &str) -> Result<Problem> {
        self.named_or_current_problem(Some(argument))
    }

    pub fn current_problem(&self) -> Result<Problem> {
        self.named_or_current_problem(None)
    }

    pub fn named_or_current_problem(&self, argument: Option<&str>) -> Result<Problem> {
        let (package, chosen_by) = self.named_or_current_package(argument)?;
        self.problem(package, chosen_by)
    }

    /// The current problem is the one whose folder the user is in, or else the one that was saved last.
    pub fn named_or_current_package(&self, argument: Option<&str>) -> Result<(&Package, ChosenBy)> {
        let lookup = Lookup::new(self)?;
        let Some(argument) = argument else {
            return Ok(match lookup.containing(".".into()) {
                Some(package) => (package, ChosenBy::CurrentFolder),
                None => (lookup.saved_last(), ChosenBy::LastSave),
            });
        };
        match lookup.resolve(argument)? {
            Resolved::Problem(package, chosen_by) => Ok((package, chosen_by)),
            Resolved::Contest(packages) => {
                bail!(
                    "`{argument}` is a whole contest; name one problem, such as `{}`",
                    packages[0].name
                )
            }
        }
    }

    /// Returns a problem of another contest than the one in which a letter is looked up, if the user
    /// is in its folder, or it was saved within this time of that one.
    pub fn rival_of_latest_contest(&self, time: Duration) -> Result<Option<&str>> {
        Ok(Lookup::new(self)?.rival_of_latest_contest(time).map(|package| package.name.as_str()))
    }

    /// Returns another problem whose main.rs was saved within this time of a problem's.
    pub fn saved_at_same_time(&self, problem: &Problem, time: Duration) -> Result<Option<&str>> {
        let own = files::saved_at(&problem.main_rs);
        let is_tied = |package: &&Package| {
            package.name != problem.name && files::are_within(time, saved_at(package), own)
        };
        Ok(Lookup::new(self)?
            .problems
            .into_iter()
            .find(is_tied)
            .map(|package| package.name.as_str()))
    }

    /// Returns the names of the folders in `testdata` that belong to no problem. One that git
    /// has left behind, empty or with only the pending snapshots that it ignores, does not count.
    pub fn orphaned_testdata(&self) -> Vec<String> {
        let mut names = Vec::new();
        for entry in fs::read_dir(layout::testdata(&self.root)).into_iter().flatten().flatten() {
            let name = xtask_text::decode_file_name(entry.file_name().as_encoded_bytes());
            let has_crate = self.packages.iter().any(|package| package.name == name);
            if !has_crate && !name.starts_with('.') && has_test_data(&entry.path()) {
                names.push(name);
            }
        }
        names.sort();
        names
    }
}

fn has_test_data(folder: &Path) -> bool {
    let mut names =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
    names.any(|name| !cases::is_hidden(&name) && !layout::is_pending(&name))
}

impl Selection {
    /// Fails if any problem's table is wrong.
    pub fn fail_if_unreadable(mut self) -> Result<Self> {
        if self.unreadable.is_empty() {
            return Ok(self);
        }
        let (_, error) = self.unreadable.remove(0);
        Err(error)
    }

    fn add(&mut self, workspace: &Workspace, package: &Package, chosen_by: ChosenBy) {
        let problem = match workspace.problem(package, chosen_by) {
            Ok(problem) => problem,
            Err(error) => return self.unreadable.push((package.name.to_string(), error)),
        };
        if problem.config.status == ProblemStatus::Unsolved && !chosen_by.is_named() {
            self.unsolved.push(problem);
        } else {
            self.problems.push(problem);
        }
    }
}
