//! Asking cargo about a set of dependencies.
//!
//! Cargo works on packages, and a problem's own will not do: its main.rs may not compile, and its
//! workspace has dependencies that take long to download. So cargo is given an empty package that
//! has just those dependencies.

use super::tool;
use crate::store::Store;
use crate::workspace::{JudgeCrate, Profile, files, layout};
use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use cargo_metadata::semver::VersionReq;
use cargo_metadata::{Dependency, DependencyKind, Metadata, MetadataCommand, Package};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fs;
use std::process::Command;
use xtask_runner::interrupt;

/// The name of the cargo profile that libraries are built with.
pub const PROFILE: &str = "xtask";

/// The manifest of an empty package.
#[derive(Debug, Hash)]
pub struct EmptyPackage {
    manifest: Value,
    workspace_root: Utf8PathBuf,
    /// Whether it takes the workspace's patches, and is resolved again when the lock file changes.
    follows_workspace: bool,
}

/// What a set of libraries is built for.
#[derive(Debug, Hash)]
pub enum Purpose<'a> {
    Submission,
    /// Optimised, with overflow checks.
    Helper,
    /// Unoptimised and with all checks. They stand for code in the block, and so get what that does.
    FirstBuild {
        cfgs: Vec<String>,
        env: &'a BTreeMap<String, String>,
    },
}

impl<'a> Purpose<'a> {
    pub fn first_build(judge: &'a Profile) -> Self {
        Self::FirstBuild { cfgs: judge.cfg_flags(), env: &judge.env }
    }
}

/// An empty package that has been written to a folder.
#[derive(Debug)]
pub struct Cargo<'a> {
    package: &'a EmptyPackage,
    folder: Utf8PathBuf,
    target_dir: Utf8PathBuf,
}

impl EmptyPackage {
    /// Makes a package with a problem's `[dependencies]`, and those of its features that bear on them.
    pub fn like(root: &Utf8Path, problem: &Package) -> Self {
        Self::with_some_of(root, problem, |_| true)
    }

    pub fn with_some_of(
        root: &Utf8Path,
        problem: &Package,
        is_wanted: impl Fn(&Dependency) -> bool,
    ) -> Self {
        let mut package = Self { follows_workspace: true, ..Self::new(root) };
        let mut keys = Vec::new();
        for dependency in dependencies(problem, DependencyKind::Normal) {
            if is_wanted(dependency) {
                package.add(dependency);
                keys.push(key_of(dependency));
            }
        }
        let is_known = |entry: &&String| {
            entry.split_once('/').is_none_or(|(key, _)| keys.contains(&key.trim_end_matches('?')))
        };
        for (feature, entries) in &problem.features {
            package.manifest["features"][feature] =
                entries.iter().filter(is_known).cloned().collect();
        }
        package
    }

    pub fn with_judge_crates(root: &Utf8Path, crates: &[&JudgeCrate]) -> Self {
        let mut package = Self::new(root);
        package.add_judge_crates(crates);
        package
    }

    fn new(root: &Utf8Path) -> Self {
        let manifest = json!({
            "workspace": {},
            "package": {"name": "xtask-empty", "version": "0.0.0", "edition": "2021"},
            "lib": {"path": "lib.rs"},
        });
        Self { manifest, workspace_root: root.into(), follows_workspace: false }
    }

    /// Adds a dependency as a normal one, with the features of any that has its name already.
    pub fn add(&mut self, dependency: &Dependency) {
        let table = match &dependency.target {
            Some(platform) => &mut self.manifest["target"][platform.to_string()],
            None => &mut self.manifest,
        };
        let old = &mut table["dependencies"][key_of(dependency)];
        let mut new = specification(dependency);
        let old_features = old["features"].as_array().cloned().unwrap_or_default();
        new["features"] = old_features
            .into_iter()
            .chain(dependency.features.iter().map(|feature| json!(feature)))
            .collect();
        new["default-features"] =
            json!(dependency.uses_default_features || old["default-features"] == true);
        *old = new;
    }

    /// Adds some of a judge's crates. A `path` starts at the workspace's root.
    pub fn add_judge_crates(&mut self, crates: &[&JudgeCrate]) {
        for JudgeCrate { key, table, .. } in crates {
            self.manifest["dependencies"][key] =
                with_absolute_path(json!(table), &self.workspace_root);
        }
    }

    /// Sets the profile. Procedural macros are built alike for every purpose, and so only once.
    pub fn set_purpose(&mut self, purpose: &Purpose) {
        let is_for_first_build = matches!(purpose, Purpose::FirstBuild { .. });
        self.manifest["profile"][PROFILE] = json!({
            "inherits": "release",
            "opt-level": if is_for_first_build { 0 } else { 3 },
            "debug-assertions": is_for_first_build,
            "overflow-checks": !matches!(purpose, Purpose::Submission),
            "lto": false,
            "panic": "unwind",
            "build-override": {"opt-level": 0, "debug-assertions": false, "overflow-checks": false},
        });
    }

    /// Adds a library of the workspace, with its default features.
    pub fn add_member(&mut self, library: &Package) {
        let path = library.manifest_path.parent();
        self.manifest["dependencies"][library.name.as_str()] = json!({"path": path});
    }

    /// Adds a crate from the registry, unless a dependency has its name already.
    pub fn add_if_missing(&mut self, name: &str, version: &str) {
        let dependency = &mut self.manifest["dependencies"][name];
        if dependency.is_null() {
            *dependency = json!(version);
        }
    }

    pub fn write(&self, store: &Store, folder: &Utf8Path) -> Result<Cargo<'_>> {
        let mut manifest = self.manifest.clone();
        if self.follows_workspace {
            manifest["patch"] = patches(&self.workspace_root)?;
        }
        // With the lock file, cargo needs no network for the crates that the workspace has. A
        // workspace that cargo has never built has none.
        fs::copy(layout::lock(&self.workspace_root), layout::lock(folder)).ok();
        fs::write(layout::manifest(folder), toml_edit::ser::to_string(&manifest)?)?;
        fs::write(folder.join("lib.rs"), "")?;
        Ok(Cargo { package: self, folder: folder.into(), target_dir: store.cargo_target_dir() })
    }
}

impl Cargo<'_> {
    pub fn folder(&self) -> &Utf8Path {
        &self.folder
    }

    pub fn command(&self, subcommand: &str) -> Command {
        let mut cargo =
            command(&self.package.workspace_root, subcommand, &layout::manifest(&self.folder));
        cargo
            .env("CARGO_TARGET_DIR", &self.target_dir)
            .env("CARGO_BUILD_BUILD_DIR", &self.target_dir);
        cargo
    }

    /// Lists the package and all that it depends on for this platform.
    pub fn metadata(&self, platform: &str) -> Result<Metadata> {
        let mut cargo = self.command("metadata");
        let json = ask(cargo.args(["--format-version=1", "--filter-platform", platform]))?;
        Ok(MetadataCommand::parse(json)?)
    }

    /// Lists the user's files by which cargo chose these packages and their targets.
    pub fn manifests(&self, metadata: &Metadata) -> Vec<Utf8PathBuf> {
        let root = &self.package.workspace_root;
        let mut files = vec![root.join(".cargo/config.toml")];
        if self.package.follows_workspace {
            files.extend([layout::manifest(root), layout::lock(root)]);
        }
        for package in local_packages(metadata) {
            // A manifest may inherit from the workspace in any folder above it.
            files.extend(package.manifest_path.ancestors().skip(1).map(layout::manifest));
            files.push(package.manifest_path.with_file_name("build.rs"));
        }
        files
    }
}

/// Starts a cargo command that follows the configuration of the workspace at `root`.
pub fn command(root: &Utf8Path, subcommand: &str, manifest: &Utf8Path) -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args([subcommand, "--quiet", "--manifest-path", manifest.as_str()]).current_dir(root);
    cargo
}

/// Returns what a quick cargo command prints. A command that is putting off Ctrl-C may still need it.
pub fn ask(cargo: &mut Command) -> Result<String> {
    interrupt::keep_from(cargo);
    Ok(String::from_utf8(tool::run(cargo)?)?)
}

/// Lists the dependencies of an empty package that are folders of the user's, and not downloads.
pub fn local_packages(metadata: &Metadata) -> impl Iterator<Item = &Package> {
    let packages = metadata.packages.iter();
    packages.filter(|package| {
        package.source.is_none() && !metadata.workspace_members.contains(&package.id)
    })
}

/// Lists a package's direct dependencies, each with the name that its code gives it.
pub fn externs<'a>(metadata: &'a Metadata, user: &Package) -> Vec<(&'a str, &'a Package)> {
    let nodes = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
    let edges = nodes.filter(|node| node.id == user.id).flat_map(|node| &node.deps);
    let normal = edges
        .filter(|edge| edge.dep_kinds.iter().any(|usage| usage.kind == DependencyKind::Normal));
    normal.map(|edge| (edge.name.as_str(), &metadata[&edge.pkg])).collect()
}

pub fn root_package(metadata: &Metadata) -> Result<&Package> {
    metadata.root_package().context("cargo found no package")
}

pub fn dependencies(package: &Package, kind: DependencyKind) -> impl Iterator<Item = &Dependency> {
    package.dependencies.iter().filter(move |dependency| dependency.kind == kind)
}

/// Returns a dependency's name in its manifest.
pub fn key_of(dependency: &Dependency) -> &str {
    dependency.rename.as_ref().unwrap_or(&dependency.name)
}

/// Says where a dependency comes from, as its manifest does.
fn specification(dependency: &Dependency) -> Value {
    let mut table = json!({"optional": dependency.optional});
    // With this key, code would call the crate by its name in the manifest and not by its library's.
    if dependency.rename.is_some() {
        table["package"] = json!(dependency.name);
    }
    let git = dependency.source.as_ref().and_then(|source| source.repr.strip_prefix("git+"));
    if let Some(path) = &dependency.path {
        table["path"] = json!(path);
    } else if let Some(address) = git {
        let (url, query) = address.split_once('?').unwrap_or((address, ""));
        table["git"] = json!(url);
        if let Some((branch_tag_or_rev, name)) = query.split_once('=') {
            table[branch_tag_or_rev] = json!(name);
        }
    } else if let Some(index) = &dependency.registry {
        table["registry-index"] = json!(index);
    }
    // A path or git dependency with no version is given as `*`, which a pre-release does not match.
    if dependency.req != VersionReq::STAR || dependency.path.is_none() && git.is_none() {
        table["version"] = json!(dependency.req);
    }
    table
}

/// Reads the `[patch]` tables of a workspace.
fn patches(root: &Utf8Path) -> Result<Value> {
    let manifest: Value = toml_edit::de::from_str(&files::read_source(&layout::manifest(root))?)?;
    let mut patches = json!({});
    for (source, crates) in manifest["patch"].as_object().into_iter().flatten() {
        for (name, table) in crates.as_object().into_iter().flatten() {
            patches[source][name] = with_absolute_path(table.clone(), root);
        }
    }
    Ok(patches)
}

fn with_absolute_path(mut dependency: Value, root: &Utf8Path) -> Value {
    if let Some(Value::String(path)) = dependency.get_mut("path") {
        *path = root.join(&path).into();
    }
    dependency
}
