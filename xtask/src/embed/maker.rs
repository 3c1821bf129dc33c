//! The steps from a problem to its block.

use super::libraries;
use super::packages::Packages;
use crate::model::{Problem, Profile};
use crate::store::Store;
use crate::workspace::Workspace;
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
        let store = Store::open(&self.workspace.target_dir)?;
        let key = (&crates, &self.hand_written, self.profile.source_limit);
        store.remember(("block", &self.problem.name, extent), key, |_| {
            let fits = |file: &str| self.profile.source_limit.measure(file).fits();
            let block = xtask_bundler::make_block(
                crates.clone(),
                &self.problem.main_rs,
                &self.hand_written,
                extent,
                fits,
            )?;
            let files = block.files.clone();
            Ok((block, files))
        })
    }

    fn crates(&self) -> Vec<Crate> {
        let mut crates = libraries::of(&self.packages);
        crates[SOLUTION].edition = Edition::of_flags(&self.profile.rustc);
        crates
    }
}
