//! The crates that a judge has: building them, and making them a problem's dependencies.

use super::builder::Builder;
use super::cargo::{self, EmptyPackage};
use super::libraries::{self, Libraries};
use super::source::judge_crates_named;
use crate::workspace::{JudgeCrate, Problem, Profile, files, layout, manifest};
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

/// Builds the crates for a file: none if it names none, and else also those that its package
/// depends on. So the problems that start from one template share a build, whatever each uses.
pub(super) fn build_for(builder: &Builder, problem: &Problem, source: &str) -> Result<Libraries> {
    let judge = &problem.profile;
    let named = judge_crates_named(judge, source);
    if named.is_empty() {
        return Ok(Libraries::default());
    }
    let package = builder.workspace.package(problem);
    let is_needed = |krate: &&JudgeCrate| {
        named.iter().any(|other| other.key == krate.key) || krate.is_declared_by(package)
    };
    let crates: Vec<&JudgeCrate> = judge.crates.all().iter().filter(is_needed).collect();
    build(builder, judge, &crates)
}

/// Builds some of a judge's crates, for a solver to link to.
pub fn build(builder: &Builder, judge: &Profile, crates: &[&JudgeCrate]) -> Result<Libraries> {
    let package = EmptyPackage::with_judge_crates(&builder.workspace.root, crates);
    libraries::build(&builder.store, &builder.solver_rustc, &package)
        .with_context(|| format!("cannot build {}'s version of {}", judge.name, names(crates)))
}

/// Adds the judge's crates that main.rs names to the problem's manifest. Returns their names, or
/// `None` if it lacked none.
///
/// A dependency that cargo cannot resolve would stop `cargo xtask` itself, so none is left there.
pub fn declare(builder: &Builder, problem: &Problem) -> Result<Option<String>> {
    let Builder { workspace, store, .. } = builder;
    // What is wrong with main.rs itself is reported when it is bundled.
    let source = files::read_source(&problem.main_rs).unwrap_or_default();
    let own_lines = HandWritten::of(&source).map(|parts| parts.fill("")).unwrap_or_default();
    let mut crates = judge_crates_named(&problem.profile, &own_lines);
    crates.retain(|krate| !krate.is_declared_by(workspace.package(problem)));
    if crates.is_empty() {
        return Ok(None);
    }
    let folder = store.scratch_folder()?;
    let package = EmptyPackage::with_judge_crates(&workspace.root, &crates);
    cargo::ask(&mut package.write(store, folder.path().try_into()?)?.command("tree"))?;

    let _lock = store.lock("manifest")?;
    let _guard = interrupt::defer();
    let path = &problem.manifest;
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
        for locked in &lock.package {
            dependency.unpin_if_behind(&locked.name, &locked.version);
        }
        if let Some(serde_json::Value::String(path)) = dependency.table.get_mut("path") {
            *path = Utf8Path::new(&to_root).join(&path).into();
        }
    }
    dependencies
}

pub fn names(crates: &[&JudgeCrate]) -> String {
    crates.iter().map(|krate| krate.key.as_str()).collect::<Vec<_>>().join(", ")
}
