//! The steps from a problem to its block.

use super::block::Frame;
use super::editions::Edition;
use super::libraries::{self, Crate, SOLUTION};
use super::packages::Packages;
use super::render::{self, Layout};
use super::shake::{self, Extent, Kept};
use super::tree::Tree;
use super::{cautions, load, weights};
use crate::model::{BlockNotes, Problem, Profile};
use crate::workspace::{Workspace, layout, memo};
use anyhow::Result;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Block {
    pub code: String,
    pub notes: BlockNotes,
}

pub struct Maker<'a> {
    workspace: &'a Workspace,
    problem: &'a Problem,
    /// The problem's own judge, even while it is tried against another.
    profile: &'a Profile,
    packages: Packages<'a>,
    pub frame: Frame<'a>,
}

impl<'a> Maker<'a> {
    pub fn new(workspace: &'a Workspace, problem: &'a Problem, source: &'a str) -> Result<Self> {
        let profile = workspace.profiles.get(&problem.config.judge)?;
        let packages = Packages::new(workspace, &problem.package, &profile.crates);
        Ok(Self { workspace, problem, profile, packages, frame: Frame::of(source)? })
    }

    /// A large library takes a second to read, so the block is remembered.
    pub fn block(&self, extent: Extent) -> Result<Block> {
        let crates = self.crates();
        let name = match extent {
            Extent::Lean => "lean",
            Extent::Whole => "whole",
        };
        let path = layout::memo(&self.workspace.cache, &self.problem.name, name);
        memo::remember(&path, (&crates, &self.frame, self.profile.source_limit), || {
            let tree = self.tree(crates.clone())?;
            let kept = shake::keep(&tree, extent)?;
            Ok((self.write(&tree, &kept), tree.stamps))
        })
    }

    fn crates(&self) -> Vec<Crate> {
        let mut crates = libraries::of(&self.packages);
        crates[SOLUTION].edition = Edition::of_flags(&self.profile.rustc);
        crates
    }

    fn tree(&self, crates: Vec<Crate>) -> Result<Tree> {
        load::tree(crates, &self.problem.main_rs, &self.frame.text())
    }

    fn write(&self, tree: &Tree, kept: &Kept) -> Block {
        let mut code = render::libraries(tree, kept, Layout::Indented);
        if !self.fits(&code.text) {
            code = render::libraries(tree, kept, Layout::Flush);
        }
        let mut notes = BlockNotes { cautions: cautions::of(tree, kept), largest: Vec::new() };
        if !self.fits(&code.text) {
            notes.largest = weights::largest(tree, kept, &code.module_bytes);
        }
        Block { code: code.text, notes }
    }

    fn fits(&self, code: &str) -> bool {
        self.profile.source_limit.measure(&self.frame.fill(code)).fits()
    }
}
