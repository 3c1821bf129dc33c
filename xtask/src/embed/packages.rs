//! Which package a dependency is.

use crate::model::{JudgeCrate, JudgeCrates};
use crate::workspace::Workspace;
use crate::workspace::outside::Resolved;
use anyhow::Result;
use cargo_metadata::{Dependency, Package};
use std::cell::OnceCell;

pub struct Packages<'a> {
    workspace: &'a Workspace,
    pub solution: &'a Package,
    offers: &'a JudgeCrates,
    /// Asked for at the first dependency that is not in the workspace.
    resolved: OnceCell<Result<Resolved>>,
}

pub enum Supply<'a> {
    Package(&'a Package),
    /// With the reason.
    Unavailable(String),
    /// The judge offers it, or it is only for another platform.
    NotNeeded,
}

impl<'a> Packages<'a> {
    pub fn new(workspace: &'a Workspace, solution: &'a Package, offers: &'a JudgeCrates) -> Self {
        Self { workspace, solution, offers, resolved: OnceCell::new() }
    }

    pub fn supply(&self, user: &Package, dependency: &Dependency) -> Supply<'_> {
        // The user can go over to the judge's version of a crate, and a download cannot.
        let is_usable = |offer: &JudgeCrate| user.source.is_none() || offer.suits(&dependency.req);
        if self.offers.find(dependency).is_some_and(is_usable) {
            return Supply::NotNeeded;
        }
        if let Some(member) = self.workspace.member(dependency) {
            return Supply::Package(member);
        }
        match self.resolved.get_or_init(|| self.workspace.resolve(self.solution)) {
            Ok(resolved) => {
                resolved.package_of(user, dependency).map_or(Supply::NotNeeded, Supply::Package)
            }
            Err(error) => Supply::Unavailable(format!("{error:#}")),
        }
    }

    /// A copy in the workspace is known by its manifest's still naming a licence and a repository.
    pub fn needs_credit(&self, package: &Package) -> bool {
        let is_member = self.workspace.packages.iter().any(|member| member.id == package.id);
        let has_licence = package.license.is_some() || package.license_file.is_some();
        !is_member || has_licence && package.repository.is_some()
    }
}
