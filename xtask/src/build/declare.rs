//! Adds dependencies to a problem's manifest.
//!
//! One that cargo cannot resolve would stop `cargo xtask` itself, so none is left there.

use super::cargo::{self, EmptyPackage};
use super::source::{self, Source, judge_crates_named};
use super::{Build, BuildMode, Builder};
use crate::store::Store;
use crate::workspace::{Problem, Workspace, files, layout, manifest};
use anyhow::Result;
use cargo_metadata::semver::Version;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use xtask_runner::interrupt;

/// Lines of `[dependencies]`: each key, and its table. A `path` starts at the workspace's root.
pub type Lines = BTreeMap<String, Value>;

#[derive(Debug, Default, Deserialize)]
struct LockFile {
    package: Vec<LockedPackage>,
}

#[derive(Debug, Deserialize)]
struct LockedPackage {
    name: String,
    version: Version,
}

/// Adds the judge's crates that main.rs names. Returns their names, or `None` if it lacked none.
pub fn judge_crates(workspace: &Workspace, problem: &Problem) -> Result<Option<String>> {
    let mut crates = judge_crates_named(&problem.profile, &own_lines(problem));
    crates.retain(|krate| !krate.is_declared_by(workspace.package(problem)));
    if crates.is_empty() {
        return Ok(None);
    }
    // To download them may take long, and the manifest must not be in doubt meanwhile.
    let store = &Store::open(&workspace.target_dir)?;
    let folder = store.scratch_folder()?;
    let package = EmptyPackage::with_judge_crates(&workspace.root, &crates);
    cargo::ask(&mut package.write(store, folder.path().try_into()?)?.command("tree"))?;

    let lock = files::read_source(&layout::lock(&problem.root)).unwrap_or_default();
    let lock: LockFile = toml_edit::de::from_str(&lock).unwrap_or_default();
    let mut lines = BTreeMap::new();
    for mut krate in crates.into_iter().cloned() {
        for locked in &lock.package {
            krate.unpin_if_behind(&locked.name, &locked.version);
        }
        lines.insert(krate.key, krate.table.into());
    }
    add(workspace, problem, lines)
}

/// Does the same for the workspace's libraries.
pub fn own_libraries(workspace: &Workspace, problem: &Problem) -> Result<Option<String>> {
    let text = own_lines(problem);
    let mut names = source::crates_named(&text);
    // A glob import may bring in a module of a library's name, which that library would then hide.
    if text.contains("::*") && !source::undeclared_libraries(workspace, problem, &names).is_empty()
    {
        let build =
            Builder::new(workspace)?.compile(problem, &Source::on_disk(text), BuildMode::First)?;
        names.retain(|name| {
            problem.profile.crates.has(name)
                || matches!(&build, Build::Failed(error) if error.may_be_for_lack_of(name))
        });
    }
    libraries_among(workspace, problem, &names)
}

/// Adds the workspace's libraries that have one of these names in code.
pub fn libraries_among(
    workspace: &Workspace,
    problem: &Problem,
    names: &BTreeSet<String>,
) -> Result<Option<String>> {
    let mut lines = BTreeMap::new();
    for library in source::undeclared_libraries(workspace, problem, names) {
        lines.insert(library.name.to_string(), json!({"path": library.manifest_path.parent()}));
    }
    if lines.is_empty() { Ok(None) } else { add(workspace, problem, lines) }
}

/// What is wrong with main.rs itself is reported when it is bundled.
fn own_lines(problem: &Problem) -> String {
    source::own_lines(&files::read_source(&problem.main_rs).unwrap_or_default())
}

/// Returns the keys of the lines, or `None` if the manifest had them all.
pub fn add(workspace: &Workspace, problem: &Problem, mut lines: Lines) -> Result<Option<String>> {
    let store = Store::open(&workspace.target_dir)?;
    for table in lines.values_mut() {
        if let Some(Value::String(path)) = table.get_mut("path") {
            *path = layout::way_between(&problem.dir, &problem.root.join(&path));
        }
    }
    let _lock = store.lock("manifest")?;
    let _guard = interrupt::defer();
    let path = &problem.manifest;
    let old = files::read_source(path)?;
    let new = manifest::with_dependencies(&old, &lines)?;
    if new == old {
        return Ok(None);
    }
    files::replace(path, &old, &new)?;
    if let Err(error) = cargo::ask(&mut cargo::command(&problem.root, "tree", path)) {
        files::replace(path, &new, &old)?;
        return Err(error);
    }
    Ok(Some(Vec::from_iter(lines.into_keys()).join(", ")))
}
