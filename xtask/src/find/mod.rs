//! Step 1: the workspace, its problems and their cases.

pub mod cases;
pub mod companion;
pub mod profile;
pub mod snapshot;
pub mod text;

use crate::judge::compare::{Comparison, Rule};
use crate::run::Limits;
use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};
use cargo_metadata::{MetadataCommand, Package};
use profile::{Profile, Profiles};
use serde::Deserialize;
use std::num::NonZeroU32;
use std::time::Duration;

pub struct Workspace {
    pub root: Utf8PathBuf,
    /// Our folder in cargo's target directory.
    pub cache: Utf8PathBuf,
    pub packages: Vec<Package>,
    pub profiles: Profiles,
}

pub struct Problem {
    pub name: String,
    pub package: Package,
    pub dir: Utf8PathBuf,
    pub testdata: Utf8PathBuf,
    pub table: Table,
    pub profile: Profile,
}

/// `[package.metadata.problem]`.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Table {
    pub title: String,
    pub judge: String,
    pub time_limit_ms: NonZeroU32,
    pub memory_limit_mb: NonZeroU32,
    pub url: Option<String>,
    pub compare: Option<Rule>,
    pub tolerance: Option<f64>,
}

impl Workspace {
    /// The workspace around the current folder.
    pub fn find() -> Result<Self> {
        let metadata = MetadataCommand::new().no_deps().exec()?;
        let root = metadata.workspace_root;
        let profiles = Profiles::new(&metadata.workspace_metadata["judges"])
            .with_context(|| format!("{}: [workspace.metadata.judges]", root.join("Cargo.toml")))?;
        let mut packages = metadata.packages;
        packages.sort_by(|a, b| natord::compare(&a.name, &b.name));
        Ok(Self { cache: metadata.target_directory.join("xtask"), root, packages, profiles })
    }

    /// The named problems, or all of them if none is named.
    pub fn problems(&self, names: &[String]) -> Result<Vec<Problem>> {
        // A crate with test data is meant as a problem, so a misspelt table must not hide it.
        let is_problem = |package: &&Package| {
            package.metadata.get("problem").is_some() || self.testdata(&package.name).is_dir()
        };
        let all: Vec<&Package> = self.packages.iter().filter(is_problem).collect();
        ensure!(!all.is_empty(), "the workspace has no problems: run `cargo xtask new NAME`");
        let known: Vec<&str> = all.iter().map(|package| package.name.as_str()).collect();
        if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
            bail!("there is no problem `{name}`; the problems are: {}", known.join(", "));
        }
        let chosen = all.iter().filter(|package| names.is_empty() || names.contains(&package.name));
        let problem = |package: &&Package| {
            let manifest = self.relative(&package.manifest_path);
            self.problem(package).with_context(|| format!("{manifest}: [package.metadata.problem]"))
        };
        chosen.map(problem).collect()
    }

    pub fn problem(&self, package: &Package) -> Result<Problem> {
        let table = package.metadata.get("problem").context("the table is missing")?;
        let table = Table::deserialize(table)?;
        ensure!(table.tolerance.is_none_or(|t| t >= 0.0), "`tolerance` must not be negative");
        Ok(Problem {
            name: package.name.to_string(),
            package: package.clone(),
            dir: package.manifest_path.with_file_name(""),
            testdata: self.testdata(&package.name),
            profile: self.profiles.get(&table.judge)?.clone(),
            table,
        })
    }

    pub fn testdata(&self, problem: &str) -> Utf8PathBuf {
        self.root.join("testdata").join(problem)
    }

    /// A path as messages and snapshots give it.
    pub fn relative(&self, path: &Utf8Path) -> String {
        let inside = path.strip_prefix(&self.root);
        inside.map_or(path.to_string(), |path| path.iter().collect::<Vec<_>>().join("/"))
    }
}

impl Problem {
    pub fn main_rs(&self) -> Utf8PathBuf {
        self.dir.join("src").join("main.rs")
    }

    /// The file to submit.
    pub fn source(&self) -> Result<String> {
        let path = self.main_rs();
        std::fs::read_to_string(&path).with_context(|| format!("cannot read {path} as UTF-8 text"))
    }

    pub fn limits(&self) -> Limits {
        Limits {
            time: Duration::from_millis(self.table.time_limit_ms.get().into()),
            memory: u64::from(self.table.memory_limit_mb.get()) << 20,
            stack: u64::from(self.profile.stack_mb.get()) << 20,
            output: Limits::OUTPUT,
        }
    }

    pub fn comparison(&self) -> Comparison {
        let rule = self.table.compare.unwrap_or(self.profile.compare);
        Comparison { rule, tolerance: self.table.tolerance }
    }
}
