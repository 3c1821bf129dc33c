//! A problem's main.rs with a fresh block.

use super::dependencies::Dependencies;
use crate::store::Store;
use crate::workspace::{Fault, Problem, ProblemStatus, SourceLimit, VersionMismatch, Workspace};
use anyhow::{Context, Result};
use xtask_bundler::{Block, BlockOrigin, BlockWarning, Crate, Extent, HandWritten};

#[derive(Debug)]
pub struct Bundle<'a> {
    /// The file with only what the solution can reach of its libraries.
    pub pruned: String,
    pub notes: Vec<BlockWarning>,
    pub mismatches: Vec<VersionMismatch>,
    /// This is `None` for a file that is taken as it is.
    bundler: Option<Bundler<'a>>,
}

#[derive(Debug)]
struct Bundler<'a> {
    store: &'a Store,
    problem: &'a Problem,
    crates: Vec<Crate>,
    source_limit: SourceLimit,
    source: &'a str,
}

impl<'a> Bundle<'a> {
    /// Bundles `source` for the problem's own judge, even while it is tried against another.
    pub fn new(
        workspace: &Workspace,
        store: &'a Store,
        problem: &'a Problem,
        source: &'a str,
    ) -> Result<Self> {
        let judge = workspace.profiles.get(&problem.config.judge)?;
        let Dependencies { crates, mut mismatches, .. } =
            Dependencies::of(workspace, store, problem, judge);
        let bundler = Bundler { store, problem, crates, source_limit: judge.source_limit, source };
        let (pruned, notes) = (bundler.bundle(Extent::Reachable))
            .with_context(|| format!("cannot bundle {}", problem.relative(&problem.main_rs)))?;
        mismatches.retain(|mismatch| judge.crates.is_named(&mismatch.package, &pruned));
        Ok(Self { pruned, notes, mismatches, bundler: Some(bundler) })
    }

    /// Takes a file with whatever block it has.
    pub fn unchanged(source: &str) -> Self {
        let notes = Vec::new();
        Self { pruned: source.into(), notes, mismatches: Vec::new(), bundler: None }
    }

    /// Returns the file with every item of its libraries, for when only type inference leads to
    /// some. It is `None` if that cannot be made, or adds nothing.
    pub fn whole(&self) -> Option<String> {
        let (whole, _) = self.bundler.as_ref()?.bundle(Extent::Whole).ok()?;
        (whole != self.pruned).then_some(whole)
    }
}

impl Bundler<'_> {
    fn bundle(&self, extent: Extent) -> Result<(String, Vec<BlockWarning>)> {
        let Self { store, problem, crates, source_limit, source } = self;
        let hand_written = HandWritten::of(source)?;
        let key = (crates, hand_written.fill(""), source_limit);
        let block: Block = store.remember(("block", &problem.name, extent), key, |_| {
            let fits = |file: &str| source_limit.measure(file).fits();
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
        if xtask_bundler::is_same_code(hand_written.block(), &block.code) {
            return Ok((source.to_string(), block.warnings));
        }
        let mut notes = block.warnings;
        if BlockOrigin::of(source) == BlockOrigin::Edited {
            notes.push(BlockWarning::EditedBlock);
        }
        Ok((hand_written.fill(&block.code), notes))
    }
}

/// Tells why the block in `source` is not fresh, if it is not. An accepted problem's always is.
pub fn block_fault(
    workspace: &Workspace,
    store: &Store,
    problem: &Problem,
    source: &str,
) -> Option<Fault> {
    if problem.config.status == ProblemStatus::Accepted {
        return None;
    }
    let is_same = |fresh: &str| is_same_source(fresh, source);
    match Bundle::new(workspace, store, problem, source) {
        Ok(bundle) if is_same(&bundle.pruned) || bundle.whole().is_some_and(|it| is_same(&it)) => {
            None
        }
        Ok(_) => Some(Fault::StaleBlock { main_rs: problem.relative(&problem.main_rs) }),
        Err(error) => Some(Fault::Unbundled(error)),
    }
}

/// Tells whether two files differ at most in their line ends.
pub fn is_same_source(one: &str, other: &str) -> bool {
    one.lines().eq(other.lines())
}
