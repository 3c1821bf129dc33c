//! The crates that a judge offers: building them, and making them a problem's dependencies.

use super::cargo::{self, EmptyPackage};
use super::libraries::{self, Libraries};
use super::rustc::Rustc;
use crate::store::Store;
use crate::workspace::{JudgeCrate, Problem, Workspace, files, layout, manifest};
use anyhow::{Context, Result, bail};
use camino::Utf8Path;
use cargo_metadata::semver::Version;
use serde::Deserialize;
use xtask_bundler::HandWritten;
use xtask_runner::interrupt;

#[derive(Debug, Default, Deserialize)]
struct LockFile {
    package: Vec<LockedPackage>,
}

#[derive(Debug, Deserialize)]
struct LockedPackage {
    name: String,
    version: Version,
}

/// Builds some of a judge's crates, for a solver to link to.
pub fn build(
    workspace: &Workspace,
    store: &Store,
    rustc: &Rustc,
    judge: &str,
    crates: &[&JudgeCrate],
) -> Result<Libraries> {
    if crates.is_empty() {
        return Ok(Libraries::default());
    }
    let package = EmptyPackage::with_judge_crates(&workspace.root, crates);
    libraries::build(store, rustc, &package)
        .with_context(|| format!("cannot build {judge}'s version of {}", names(crates)))
}

/// Adds the judge's crates that main.rs names to the problem's manifest. Returns their names, or
/// `None` if it lacked none.
///
/// A dependency that cargo cannot resolve would stop `cargo xtask` itself, so none is left there.
pub fn declare(
    workspace: &Workspace,
    store: &Store,
    problem: &Problem,
    source: &str,
) -> Result<Option<String>> {
    let judge = workspace.profiles.get(&problem.config.judge)?;
    let own_lines = HandWritten::of(source).map(|it| it.fill("")).unwrap_or_default();
    let crates = judge.crates.undeclared(&own_lines, &problem.package);
    if crates.is_empty() {
        return Ok(None);
    }
    let folder = store.scratch_folder()?;
    let package = EmptyPackage::with_judge_crates(&workspace.root, &crates);
    cargo::ask(&mut package.write(store, folder.path().try_into()?)?.command("tree"))?;

    let _lock = store.lock("manifest")?;
    let _guard = interrupt::defer();
    let path = &problem.package.manifest_path;
    let old = files::read_source(path)?;
    let new = manifest::with_dependencies(&old, &as_dependencies(problem, &crates))?;
    if new == old {
        return Ok(None);
    }
    // A watcher takes each attempt for a save, so one that has failed is not made again.
    let clash = store.entry(("clash", &problem.name), &new);
    if let Some(reason) = clash.get::<String>() {
        bail!(reason);
    }
    files::replace(path, &old, &new)?;
    if let Err(error) = cargo::ask(&mut cargo::command(&workspace.root, "tree", path)) {
        files::replace(path, &new, &old)?;
        clash.draft()?.keep(&format!("{error:#}"), vec![layout::lock(&workspace.root)]);
        return Err(error);
    }
    Ok(Some(names(&crates)))
}

/// Spells a judge's crates for a problem's manifest.
fn as_dependencies(problem: &Problem, crates: &[&JudgeCrate]) -> Vec<JudgeCrate> {
    let lock = files::read_source(&layout::lock(&problem.root)).unwrap_or_default();
    let lock: LockFile = toml_edit::de::from_str(&lock).unwrap_or_default();
    let to_root = "../".repeat(Utf8Path::new(&problem.relative(&problem.dir)).iter().count());
    let mut dependencies: Vec<JudgeCrate> = crates.iter().copied().cloned().collect();
    for dependency in &mut dependencies {
        lock.package.iter().for_each(|it| dependency.make_room_for(&it.name, &it.version));
        if let Some(serde_json::Value::String(path)) = dependency.table.get_mut("path") {
            *path = Utf8Path::new(&to_root).join(&path).into();
        }
    }
    dependencies
}

pub fn names(crates: &[&JudgeCrate]) -> String {
    crates.iter().map(|it| it.key.as_str()).collect::<Vec<_>>().join(", ")
}
