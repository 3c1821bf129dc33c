//! The user's problems and cases: the one module that knows their folders and file formats.

pub mod batch;
mod case;
pub mod cases;
pub mod examples;
mod fault;
mod file_name;
pub mod files;
mod helper;
pub mod helpers;
pub mod import;
mod judge_crates;
pub mod layout;
mod lookup;
pub mod manifest;
pub mod naming;
mod problem;
mod profile;
mod rust_version;
mod select;
mod snapshot;
mod text;
mod url;
pub mod version_file;

pub use case::{Case, Golden};
pub use fault::Fault;
pub use file_name::{FileName, is_device};
pub use helper::{Helper, Protocol, Role};
pub use judge_crates::{JudgeCrate, JudgeCrates, VersionMismatch};
pub use problem::{ChosenBy, Problem, ProblemConfig, ProblemStatus, relative};
pub use profile::{LineEnds, Profile, Profiles, SourceSize, Stack, without_flags};
pub use rust_version::RustVersion;
pub use select::Selection;
pub use snapshot::Snapshot;
pub use text::one_line;
pub use url::slug;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use cargo_metadata::{MetadataCommand, Package, Target};
use serde::Deserialize;
use std::collections::BTreeSet;
use xtask_runner::interrupt;

#[derive(Debug)]
pub struct Workspace {
    pub root: Utf8PathBuf,
    pub target_dir: Utf8PathBuf,
    pub packages: Vec<Package>,
    pub profiles: Profiles,
}

impl Workspace {
    /// Asks cargo for the workspace around the current folder.
    pub fn find() -> Result<Self> {
        Self::around(".".into())
    }

    pub fn around(folder: &Utf8Path) -> Result<Self> {
        let mut cargo = MetadataCommand::new().current_dir(folder).no_deps().cargo_command();
        // A command that is putting off Ctrl-C may still need the answer.
        interrupt::keep_from(&mut cargo);
        let output = cargo.output().context("cannot run cargo")?;
        ensure!(
            output.status.success(),
            "cargo cannot read the workspace:\n{}",
            String::from_utf8_lossy(&output.stderr).trim_end()
        );
        let metadata = MetadataCommand::parse(str::from_utf8(&output.stdout)?)?;
        let root = metadata.workspace_root;
        version_file::VersionFile::read(&root)?;
        let profiles = Profiles::new(&metadata.workspace_metadata["judges"])
            .with_context(|| format!("{}: [workspace.metadata.judges]", layout::manifest(&root)))?;
        let mut packages = metadata.packages;
        packages.sort_by(|a, b| natord::compare(&a.name, &b.name));
        Ok(Self { target_dir: metadata.target_directory, root, packages, profiles })
    }

    pub fn problem(&self, package: &Package, chosen_by: ChosenBy) -> Result<Problem> {
        let read = || -> Result<Problem> {
            let table = package
                .metadata
                .get("problem")
                .context("the table is missing; add it, or remove the crate's test data")?;
            let dir = package.manifest_path.with_file_name("");
            let problem =
                self.problem_in(&dir, &package.name, ProblemConfig::deserialize(table)?)?;
            let profile = problem.profile.for_edition(package.edition);
            Ok(Problem { chosen_by, profile, ..problem })
        };
        let manifest = self.relative(&package.manifest_path);
        read().with_context(|| format!("{manifest}: [package.metadata.problem]"))
    }

    /// Describes a problem whose crate is in `dir`, whether or not cargo knows it yet.
    pub fn problem_in(&self, dir: &Utf8Path, name: &str, config: ProblemConfig) -> Result<Problem> {
        if let Some(tolerance) = config.tolerance {
            ensure!(tolerance >= 0.0, "`tolerance` must not be negative");
            ensure!(
                tolerance < 1.0,
                "`tolerance` is {tolerance:e}, which passes almost any number; it must be below 1, as in 1e-6"
            );
        }
        Ok(Problem {
            name: name.into(),
            profile: self.profiles.get(&config.judge)?.clone(),
            config,
            root: self.root.clone(),
            dir: dir.into(),
            manifest: layout::manifest(dir),
            main_rs: layout::main_rs(dir),
            testdata: self.testdata(name),
            chosen_by: ChosenBy::Name,
        })
    }

    /// Returns a judge's profile as it is for a problem's crate.
    pub fn profile_for(&self, problem: &Problem, judge: &str) -> Result<Profile> {
        Ok(self.profiles.get(judge)?.for_edition(self.package(problem).edition))
    }

    /// Returns what cargo says of a problem's crate.
    pub fn package(&self, problem: &Problem) -> &Package {
        let found = self.packages.iter().find(|package| package.name == problem.name);
        found.expect("the problem is one of this workspace's")
    }

    /// Lists the user's libraries. xtask's own are none of theirs.
    pub fn libraries(&self) -> impl Iterator<Item = &Package> {
        let own_source = layout::xtask_source(&self.root);
        self.packages.iter().filter(move |package| {
            package.targets.iter().any(Target::is_lib)
                && !package.manifest_path.starts_with(&own_source)
        })
    }

    /// Lists the user's libraries that have one of these names in code.
    pub fn libraries_among(&self, names: &BTreeSet<String>) -> Vec<&Package> {
        let is_named = |target: &Target| target.is_lib() && names.contains(&target.name);
        self.libraries().filter(|library| library.targets.iter().any(is_named)).collect()
    }

    pub fn testdata(&self, problem: &str) -> Utf8PathBuf {
        layout::testdata(&self.root).join(problem)
    }

    /// Spells a path as messages do.
    pub fn relative(&self, path: &Utf8Path) -> String {
        relative(&self.root, path)
    }
}

/// Tells whether a key has its default value, and so can be left out of a new manifest.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
