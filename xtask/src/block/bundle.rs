//! From a main.rs to its fresh text, and back to the disk.

use super::warnings;
use crate::build::{Build, BuildMode, Builder, CompileError, Dependencies, Source, source};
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
    pruned: Source,
    warnings: Vec<String>,
}

/// The fresh text, and what the judge's compiler made of it.
#[derive(Debug)]
pub struct FreshText {
    pub source: Source,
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

    /// Returns the build as the judge would take it, which includes refusing one that is too long or
    /// too new.
    pub fn submission(&self, problem: &Problem) -> Build {
        self.build.at_judge(problem, &self.source)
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
        let pruned = Source::on_disk(on_disk.clone());
        let mut bundle =
            Self { builder, problem, dependencies, on_disk, pruned, warnings: Vec::new() };
        match bundle.make(Extent::Reachable) {
            Ok((text, block)) => {
                bundle.warnings = block.warnings.iter().map(warnings::describe).collect();
                bundle.pruned = Source::with_new_block(text, block);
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

    /// Returns all the code that the solution can reach, whether or not it compiles.
    pub fn reachable_code(&self) -> &str {
        &self.pruned.text
    }

    /// Settles the fresh text. That is the pruned one, unless only whole libraries compile: the
    /// pruner knows no types, and so misses an item that only inference leads to.
    pub fn compile(&self) -> Result<FreshText> {
        let build = self.builder.compile(&self.problem, &self.pruned, BuildMode::Submission)?;
        let mut fresh = match build {
            Build::Ready(_) => {
                FreshText { source: self.pruned.clone(), build, warnings: Vec::new() }
            }
            Build::Failed(error) => self.after_failure(error)?,
        };
        if !self.is_on_disk(&fresh) && self.is_edited() {
            fresh.warnings.push(warnings::EDITED.into());
        }
        // The rest would only distract from a compile error.
        if !fresh.build.has_failed() {
            fresh.warnings.extend(self.warnings.iter().cloned());
            let mismatches = self.dependencies.mismatches_in(&self.problem, &fresh.source.text);
            fresh.warnings.extend(mismatches.iter().map(ToString::to_string));
        }
        Ok(fresh)
    }

    /// Asks the first build whose fault it is that the pruned text does not compile. If it fails
    /// too, the error is the user's, and is shown as the editor shows it, unless that would hide it.
    fn after_failure(&self, mut error: CompileError) -> Result<FreshText> {
        let Self { builder, problem, .. } = self;
        let first_build = self.first_build();
        let is_own_error = matches!(first_build, Ok(Build::Failed(_)));
        let mut source = self.pruned.clone();
        // A whole block on disk may still compile where the crates do not, and must then stay.
        if let Some(whole) = self.whole()
            && (!is_own_error || whole.text == self.on_disk)
        {
            let build = builder.compile(problem, &whole, BuildMode::Submission)?;
            if !build.has_failed() {
                let error = visible(error.summary());
                let warning =
                    format!("the libraries go in whole, since the pruned block gave: {error}");
                return Ok(FreshText { source: whole, build, warnings: vec![warning] });
            }
            if whole.text == self.on_disk {
                source = whole;
            }
        }
        match first_build {
            // Cargo has stopped at a part of a library that is not even used.
            Ok(Build::Failed(own_error)) if own_error.is_in_library && !error.is_in_library => {}
            Ok(Build::Failed(own_error)) => error = own_error,
            Ok(Build::Ready(_)) => error.notes.push(format!(
                "it compiles as separate crates, but not as one file in {}'s edition {}: \
                 rewrite that code, or copy it above the block",
                problem.profile.name,
                source::judge_edition(&problem.profile)
            )),
            // Cargo has no libraries for it, so the judge's error is all that is known.
            Err(_) => {}
        }
        Ok(FreshText { source, build: Build::Failed(error), warnings: Vec::new() })
    }

    pub fn first_build(&self) -> Result<Build> {
        self.builder.compile(
            &self.problem,
            &Source::on_disk(self.on_disk.clone()),
            BuildMode::First,
        )
    }

    /// Says where the first build may not be what the judge gets.
    pub fn warn(&self, terminal: &mut Terminal) {
        if self.is_edited() && !self.may_be_fresh() {
            terminal.warn("Warning", warnings::EDITED);
        }
        for warning in &self.warnings {
            terminal.warn("Warning", warning);
        }
    }

    /// Returns work for another thread, after which [`Self::compile`] has its build at once.
    /// Whatever goes wrong in it is met there.
    pub fn prebuild(&self, cancel: CancelToken) -> impl FnOnce() + Send + use<'a> {
        let (builder, problem, source) = (self.builder, self.problem.clone(), self.pruned.clone());
        move || drop(builder.compile_until(&cancel, &problem, &source, BuildMode::Submission))
    }

    /// Tells whether the judge's build may print something else than the first build does.
    pub fn may_differ_from_first_build(&self) -> bool {
        let crate_edition = self.builder.workspace.package(&self.problem).edition;
        // A search that stops by the clock gets further when it is optimised.
        ["debug_assert", "::now()"].iter().any(|word| self.pruned.text.contains(word))
            || !self.warnings.is_empty()
            || crate_edition.as_str() != source::judge_edition(&self.problem.profile).to_string()
    }

    pub(super) fn is_fresh(&self) -> Result<bool> {
        Ok(self.may_be_fresh() && self.is_on_disk(&self.compile()?))
    }

    /// The fresh text is one of two, so no compiler is needed to see that the file holds a third.
    pub fn may_be_fresh(&self) -> bool {
        self.on_disk == self.pruned.text
            || self.whole().is_some_and(|whole| whole.text == self.on_disk)
    }

    /// The one test of whether a file is fresh.
    pub(super) fn is_on_disk(&self, fresh: &FreshText) -> bool {
        fresh.source.text == self.on_disk
    }

    /// Puts a fresh text that compiles in main.rs, unless the file has been saved since it was read.
    pub fn write(&self, fresh: &FreshText, terminal: &mut Terminal) -> Result<()> {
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
        self.replace_with(&fresh.source.text)?;
        terminal.good("Bundled", self.describe(fresh));
        Ok(())
    }

    pub(super) fn undo_write(&self, fresh: &FreshText) -> Result<()> {
        files::replace_keeping_time(&self.problem.main_rs, &fresh.source.text, &self.on_disk)
    }

    /// Gives a new problem its first block, without the wait for a compiler.
    pub fn write_pruned(&self) -> Result<()> {
        self.replace_with(&self.pruned.text)
    }

    pub(super) fn describe(&self, fresh: &FreshText) -> String {
        format!("{}, {}", self.path(), self.problem.measure(&fresh.source.text))
    }

    /// The file keeps its time, since commands go by which problem the user saved last.
    fn replace_with(&self, text: &str) -> Result<()> {
        files::replace_keeping_time(&self.problem.main_rs, &self.on_disk, text)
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
    fn whole(&self) -> Option<Source> {
        let (text, block) = self.make(Extent::Whole).ok()?;
        if text == self.pruned.text { None } else { Some(Source::with_new_block(text, block)) }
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
