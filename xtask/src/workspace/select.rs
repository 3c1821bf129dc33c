//! Selects the problems that a command is to work on.

use super::lookup::{Lookup, Resolved};
use super::{Problem, ProblemStatus, Workspace, layout};
use anyhow::{Result, bail};
use cargo_metadata::Package;
use std::fs;

#[derive(Debug, Default)]
pub struct Selection {
    pub problems: Vec<Problem>,
    /// Lists the unsolved problems that were not named, and so are not to be run.
    pub unsolved: Vec<Problem>,
    /// Lists the name of each problem whose table is wrong, with the cause.
    pub unreadable: Vec<(String, anyhow::Error)>,
}

/// Says why a problem was chosen when none was given.
#[derive(Clone, Copy, Debug)]
pub enum ChosenBy {
    CurrentFolder,
    EditedLast,
}

impl Workspace {
    /// Returns the problems that the arguments name, or all of them if there are no arguments.
    pub fn select(&self, arguments: &[String]) -> Result<Selection> {
        let lookup = Lookup::new(self)?;
        let mut named = Vec::new();
        let mut included = if arguments.is_empty() { lookup.problems.clone() } else { Vec::new() };
        for argument in arguments {
            match lookup.resolve(argument)? {
                Resolved::Problem(package) => named.push(package),
                Resolved::Contest(packages) => included.extend(packages),
            }
        }
        let mut selection = Selection::default();
        for package in lookup.problems {
            let is_among = |packages: &[&Package]| packages.iter().any(|it| it.id == package.id);
            if is_among(&named) || is_among(&included) {
                selection.add(self, package, is_among(&named));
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

    pub fn one_problem(&self, argument: &str) -> Result<Problem> {
        match Lookup::new(self)?.resolve(argument)? {
            Resolved::Problem(package) => Ok(Problem { is_named: true, ..self.problem(package)? }),
            Resolved::Contest(_) => {
                bail!("`{argument}` is a whole contest, and this takes one problem")
            }
        }
    }

    /// Returns the problem that the user is working on, and why it was chosen.
    pub fn current_problem(&self) -> Result<(Problem, ChosenBy)> {
        let lookup = Lookup::new(self)?;
        let (package, chosen_by) = match lookup.containing(".".into()) {
            Some(package) => (package, ChosenBy::CurrentFolder),
            None => (lookup.edited_last(), ChosenBy::EditedLast),
        };
        Ok((self.problem(package)?, chosen_by))
    }

    /// Returns the names of the folders in `testdata` that belong to no problem.
    pub fn orphaned_testdata(&self) -> Vec<String> {
        let entries = fs::read_dir(layout::testdata(&self.root)).into_iter().flatten().flatten();
        let folders = entries.filter(|entry| entry.path().is_dir());
        let mut names: Vec<String> = folders
            .map(|it| xtask_text::decode_file_name(it.file_name().as_encoded_bytes()))
            .collect();
        names.retain(|name| {
            !name.starts_with('.') && self.packages.iter().all(|it| it.name != name)
        });
        names.sort();
        names
    }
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

    fn add(&mut self, workspace: &Workspace, package: &Package, is_named: bool) {
        match workspace.problem(package) {
            Ok(problem) if problem.config.status == ProblemStatus::Unsolved && !is_named => {
                self.unsolved.push(problem)
            }
            Ok(problem) => self.problems.push(Problem { is_named, ..problem }),
            Err(error) => self.unreadable.push((package.name.to_string(), error)),
        }
    }
}
