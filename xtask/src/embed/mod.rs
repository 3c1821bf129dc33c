//! The generated block of a problem.

mod credit;
mod libraries;
mod maker;
mod packages;

use crate::model::{BlockNotes, Problem};
use crate::workspace::Workspace;
use anyhow::{Context, Result};
use maker::Maker;
use xtask_bundler::Block;
use xtask_bundler::Extent;

/// A main.rs, and the libraries that it may use.
pub struct Bundle<'a> {
    maker: Maker<'a>,
    /// The file with only what the solution can reach.
    pub lean: String,
    pub notes: BlockNotes,
}

impl<'a> Bundle<'a> {
    pub fn new(workspace: &'a Workspace, problem: &'a Problem, source: &'a str) -> Result<Self> {
        Self::load(workspace, problem, source)
            .with_context(|| format!("cannot bundle {}", workspace.relative(&problem.main_rs)))
    }

    /// The lean file, then one with every item, for when only type inference leads to some.
    pub fn candidates(&self) -> impl Iterator<Item = String> {
        let whole = std::iter::once_with(|| self.maker.block(Extent::Whole).ok()).flatten();
        let whole = whole.map(|block| self.maker.hand_written.fill(&block.code));
        std::iter::once(self.lean.clone()).chain(whole.filter(|whole| *whole != self.lean))
    }

    fn load(workspace: &'a Workspace, problem: &'a Problem, source: &'a str) -> Result<Self> {
        let maker = Maker::new(workspace, problem, source)?;
        let Block { code, notes, .. } = maker.block(Extent::Lean)?;
        Ok(Self { lean: maker.hand_written.fill(&code), notes, maker })
    }
}
