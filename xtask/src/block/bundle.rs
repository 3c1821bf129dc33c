//! From a main.rs to its fresh text, and back to the disk.

use super::warnings;
use crate::build::{Build, BuildMode, Builder, CompileError, Dependencies};
use crate::report::{Terminal, visible};
use crate::workspace::{Problem, files};
use anyhow::Result;
use camino::Utf8PathBuf;
use xtask_bundler::{Block, Extent, HandWritten};
use xtask_runner::CancelToken;

/// A main.rs as it was read, with a new block that has not been compiled yet.
#[derive(Debug)]
pub struct Bundle<'a> {
    builder: &'a Builder<'a>,
    problem: Problem,
    dependencies: Dependencies,
    on_disk: String,
    /// The file with only what the solution can reach of its libraries.
    pruned: String,
    warnings: Vec<String>,
}

/// The fresh text, and what the compiler made of it.
#[derive(Debug)]
pub struct FreshText {
    pub text: String,
    pub build: Build,
    /// Where the text may not be what its author expects.
    pub warnings: Vec<String>,
}

impl FreshText {
    pub fn warn(&self, terminal: &mut Terminal) {
        for warning in &self.warnings {
            terminal.warn("Warning", warning);
        }
    }
}

impl<'a> Bundle<'a> {
    pub fn read(builder: &'a Builder, problem: &Problem) -> Result<Self> {
        Self::new(builder, problem, files::read_source(&problem.main_rs)?)
    }

    /// Fails if the libraries cannot be bundled with this text.
    pub fn new(builder: &'a Builder, problem: &Problem, on_disk: String) -> Result<Self> {
        // A block is for the problem's own judge, even while it is tried against another.
        let profile = builder.workspace.profile_for(problem, &problem.config.judge)?;
        let problem = Problem { profile, ..problem.clone() };
        let dependencies = Dependencies::of(builder, &problem);
        let pruned = on_disk.clone();
        let mut bundle =
            Self { builder, problem, dependencies, on_disk, pruned, warnings: Vec::new() };
        match bundle.make(Extent::Reachable) {
            Ok((text, block)) => {
                bundle.pruned = text;
                bundle.warnings = block.warnings.iter().map(warnings::describe).collect();
            }
            // The compiler explains an unclosed bracket or string better than the bundler does.
            Err(_) if !xtask_bundler::has_tokens(&bundle.on_disk) => {}
            Err(error) => return Err(error.context(format!("cannot bundle {}", bundle.path()))),
        }
        Ok(bundle)
    }

    pub(super) fn problem(&self) -> &Problem {
        &self.problem
    }

    /// Settles the fresh text. That is the pruned one, unless only whole libraries compile: the
    /// pruner knows no types, and so misses an item that only inference leads to.
    pub fn compile(&self, mode: BuildMode) -> Result<FreshText> {
        let mut text = self.pruned.clone();
        let mut build = self.builder.compile(&self.problem, &text, mode)?;
        let mut warnings = Vec::new();
        if let Build::Failed(pruned_error) = &build
            && let Some(whole) = self.whole()
        {
            let whole_build = self.builder.compile(&self.problem, &whole, mode)?;
            if !whole_build.has_failed() {
                let error = visible(&pruned_error.first_error);
                warnings.push(format!(
                    "the libraries go in whole, since the pruned block gave: {error}"
                ));
            }
            // If neither compiles, nothing says that a whole block on disk is no longer needed.
            if !whole_build.has_failed() || whole == self.on_disk {
                text = whole;
            }
            // With whole libraries, rustc can suggest any of their methods for a misspelt one. But
            // errors in code that the solution does not use would bury its own.
            if !matches!(&whole_build, Build::Failed(error) if error.is_in_library) {
                build = whole_build;
            }
        }
        if text != self.on_disk && self.is_edited() {
            warnings.push(warnings::EDITED.into());
        }
        // The rest would only distract from a compile error.
        if !build.has_failed() {
            warnings.extend(self.warnings.iter().cloned());
            let mismatches = self.dependencies.mismatches_in(&self.problem, &text);
            warnings.extend(mismatches.iter().map(ToString::to_string));
        }
        Ok(FreshText { text, build, warnings })
    }

    /// Settles the fresh text as its judge would take it, which includes refusing one that is too long
    /// or too new.
    pub fn submission(&self) -> Result<FreshText> {
        let mut fresh = self.compile(BuildMode::Submission)?;
        let too_long = CompileError::if_too_long(&self.problem, &fresh.text);
        if let Some(error) = too_long.or(fresh.build.error_if_too_new()) {
            fresh.build = Build::Failed(error);
        }
        Ok(fresh)
    }

    /// Returns work for another thread, after which [`Self::submission`] finds its build in
    /// the store. Whatever goes wrong in it is met again there.
    pub fn prebuild_submission(&self, cancel: CancelToken) -> impl FnOnce() + Send + use<'a> {
        let (builder, problem, text) = (self.builder, self.problem.clone(), self.pruned.clone());
        move || drop(builder.compile_until(&cancel, &problem, &text, BuildMode::Submission))
    }

    pub(super) fn is_fresh(&self) -> Result<bool> {
        Ok(self.may_be_fresh() && self.is_on_disk(&self.compile(BuildMode::Submission)?))
    }

    /// The fresh text is one of two, so no compiler is needed to see that the file holds a third.
    pub(super) fn may_be_fresh(&self) -> bool {
        self.on_disk == self.pruned || self.whole().as_ref() == Some(&self.on_disk)
    }

    /// The one test of whether a file is fresh.
    pub(super) fn is_on_disk(&self, fresh: &FreshText) -> bool {
        fresh.text == self.on_disk
    }

    /// Puts a fresh text that compiles in main.rs, unless the file has been saved since it was read.
    pub fn write(&mut self, fresh: &FreshText, terminal: &mut Terminal) -> Result<()> {
        if self.is_on_disk(fresh) || fresh.build.has_failed() {
            return Ok(());
        }
        if self.is_edited() {
            let copy = self.problem.relative(&self.back_up()?);
            terminal.warn(
                "Kept",
                format_args!("the old main.rs as {copy}, with anything typed in its block"),
            );
        }
        self.replace_with(fresh.text.clone())?;
        terminal.good("Bundled", self.describe(fresh));
        Ok(())
    }

    /// Gives a new problem its first block, without the wait for a compiler.
    pub fn write_pruned(mut self) -> Result<()> {
        self.replace_with(self.pruned.clone())
    }

    pub(super) fn describe(&self, fresh: &FreshText) -> String {
        format!("{}, {}", self.path(), self.problem.measure(&fresh.text))
    }

    /// The file keeps its time, since commands go by which problem the user saved last.
    fn replace_with(&mut self, text: String) -> Result<()> {
        files::replace_keeping_time(&self.problem.main_rs, &self.on_disk, &text)?;
        self.on_disk = text;
        Ok(())
    }

    fn is_edited(&self) -> bool {
        HandWritten::of(&self.on_disk)
            .is_ok_and(|parts| !xtask_bundler::is_as_generated(parts.block()))
    }

    /// Copies the file to the first free one of `main.rs.1.bak`, `main.rs.2.bak` and so on.
    fn back_up(&self) -> Result<Utf8PathBuf> {
        let mut number = 1;
        loop {
            let copy = Utf8PathBuf::from(format!("{}.{number}.bak", self.problem.main_rs));
            if files::create(&copy, self.on_disk.as_bytes())? {
                return Ok(copy);
            }
            number += 1;
        }
    }

    /// Returns the file with every item of its libraries, unless that cannot be made or adds nothing.
    fn whole(&self) -> Option<String> {
        let (whole, _) = self.make(Extent::Whole).ok()?;
        (whole != self.pruned).then_some(whole)
    }

    /// Returns main.rs with a new block, and that block.
    fn make(&self, extent: Extent) -> Result<(String, Block)> {
        let Self { builder, problem, dependencies: Dependencies { crates, .. }, .. } = self;
        let hand_written = HandWritten::of(&self.on_disk)?;
        let key = (crates, hand_written.fill(""), problem.profile.source_limit);
        let block: Block = builder.store.remember(("block", &problem.name, extent), key, |_| {
            let fits = |file: &str| problem.measure(file).fits();
            let block = xtask_bundler::make_block(
                crates.clone(),
                &problem.main_rs,
                &hand_written,
                extent,
                fits,
            )?;
            let files = block.files.clone();
            Ok((block, files))
        })?;
        // A block that has this code already stays as it is, whatever git did to its line ends.
        if xtask_bundler::is_same_code(hand_written.block(), &block.code) {
            return Ok((self.on_disk.clone(), block));
        }
        Ok((hand_written.fill(&block.code), block))
    }

    fn path(&self) -> String {
        self.problem.relative(&self.problem.main_rs)
    }
}
