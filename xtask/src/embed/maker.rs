//! The steps from a problem to its block.

use super::libraries;
use super::packages::Packages;
use crate::model::{Problem, Profile};
use crate::workspace::memo::Stamp;
use crate::workspace::{Workspace, layout, memo};
use anyhow::Result;
use xtask_bundler::{Block, Crate, Edition, Extent, HandWritten, SOLUTION};

pub struct Maker<'a> {
    workspace: &'a Workspace,
    problem: &'a Problem,
    /// The problem's own judge, even while it is tried against another.
    profile: &'a Profile,
    packages: Packages<'a>,
    pub hand_written: HandWritten<'a>,
}

impl<'a> Maker<'a> {
    pub fn new(workspace: &'a Workspace, problem: &'a Problem, source: &'a str) -> Result<Self> {
        let profile = workspace.profiles.get(&problem.config.judge)?;
        let packages = Packages::new(workspace, &problem.package, &profile.crates);
        Ok(Self { workspace, problem, profile, packages, hand_written: HandWritten::of(source)? })
    }

    /// A large library takes a second to read, so the block is remembered.
    pub fn block(&self, extent: Extent) -> Result<Block> {
        let crates = self.crates();
        let name = match extent {
            Extent::Lean => "lean",
            Extent::Whole => "whole",
        };
        let path = layout::memo(&self.workspace.cache, &self.problem.name, name);
        memo::remember(&path, (&crates, &self.hand_written, self.profile.source_limit), || {
            let fits = |file: &str| self.profile.source_limit.measure(file).fits();
            let block = xtask_bundler::make_block(
                crates.clone(),
                &self.problem.main_rs,
                &self.hand_written,
                extent,
                fits,
            )?;
            let stamps = block.files.iter().map(|file| Stamp::read(file)).collect();
            Ok((block, stamps))
        })
    }

    fn crates(&self) -> Vec<Crate> {
        let mut crates = libraries::of(&self.packages);
        crates[SOLUTION].edition = Edition::of_flags(&self.profile.rustc);
        crates
    }
}
