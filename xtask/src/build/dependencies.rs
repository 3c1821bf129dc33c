//! The libraries that a solution depends on, as cargo resolves them for `cargo build -p`.

use super::builder::Builder;
use super::cargo::{self, EmptyPackage};
use super::credit;
use super::source::judge_crates_named;
use crate::workspace::{Problem, Profile, VersionMismatch, Workspace};
use anyhow::Result;
use camino::Utf8PathBuf;
use cargo_metadata::{DependencyKind, Metadata, Package, Target};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use xtask_bundler::{Crate, CrateId, Edition, SOLUTION, Unbundleable};

/// Dependencies that are only for other systems do not count, and are not downloaded.
const JUDGE_PLATFORM: &str = "x86_64-unknown-linux-gnu";

/// `rand` seeds and runs its default generator with these, and their code does not bundle.
const SYSTEM_RANDOMNESS: [&str; 3] = ["getrandom", "rand_chacha", "chacha20"];

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Dependencies {
    /// The solution and then its libraries. None of them depends on a crate that the judge has.
    pub crates: Vec<Crate>,
    mismatches: Vec<VersionMismatch>,
    /// The folders of the libraries that the user can edit.
    pub folders: Vec<Utf8PathBuf>,
}

/// A package that `cargo build -p` would compile.
#[derive(Debug)]
struct ResolvedPackage<'a> {
    package: &'a Package,
    features: BTreeSet<String>,
}

impl Dependencies {
    /// Asks cargo for a problem's libraries. If cargo cannot tell, each is an error once it is used.
    pub fn of(builder: &Builder, problem: &Problem) -> Self {
        let package = builder.workspace.package(problem);
        let judge = &problem.profile;
        let mut found = ask_cargo(builder, package, judge)
            .unwrap_or_else(|error| unavailable(package, judge, &error));
        found.crates[SOLUTION].edition = Edition::of_flags(&judge.rustc);
        found.mismatches.splice(..0, judge.crates.mismatches(&judge.name, package));
        found
    }

    /// Lists the judge's crates that a file names, and that a manifest asks for in another version.
    pub fn mismatches_in(&self, problem: &Problem, source: &str) -> Vec<VersionMismatch> {
        let mut mismatches = self.mismatches.clone();
        mismatches.retain(|mismatch| {
            let named = judge_crates_named(&problem.profile, source);
            named.iter().any(|krate| krate.package == mismatch.package)
        });
        mismatches
    }
}

/// Resolves a set of dependencies once for all the problems that have it.
fn ask_cargo(builder: &Builder, problem: &Package, judge: &Profile) -> Result<Dependencies> {
    if cargo::dependencies(problem, DependencyKind::Normal).next().is_none() {
        return Ok(Dependencies { crates: vec![Crate::default()], ..Dependencies::default() });
    }
    let Builder { workspace, store, .. } = builder;
    let package = EmptyPackage::like(&workspace.root, problem);
    store.remember(("dependencies", &package, &judge.name), &judge.crates, |folder| {
        // This also brings the workspace's lock file up to date, before that is copied.
        let tree = cargo_tree(workspace, problem)?;
        let cargo = package.write(store, folder)?;
        let metadata = cargo.metadata(JUDGE_PLATFORM)?;
        let resolved = in_tree(&metadata, &tree)?;
        let mut found = Dependencies::default();
        for ResolvedPackage { package, features } in &resolved {
            let externs = externs(&metadata, package, &resolved, judge);
            found.crates.push(Crate {
                features: features.clone(),
                externs,
                ..describe(workspace, package)
            });
        }
        found.crates[SOLUTION] =
            Crate { externs: found.crates[SOLUTION].externs.clone(), ..Crate::default() };
        for package in cargo::local_packages(&metadata) {
            found.mismatches.extend(judge.crates.mismatches(&judge.name, package));
            found.folders.push(package.manifest_path.with_file_name(""));
        }
        Ok((found, cargo.manifests(&metadata)))
    })
}

/// Lists a line such as `alloc,std|name v1.0.0` for each library. Unlike `cargo metadata`, this
/// leaves out the features that only a build script, a macro or another platform asks for.
fn cargo_tree(workspace: &Workspace, problem: &Package) -> Result<String> {
    let mut cargo = cargo::command(&workspace.root, "tree", &problem.manifest_path);
    cargo.args(["--package", &problem.id.repr, "--target", JUDGE_PLATFORM]);
    cargo::ask(cargo.args([
        "--edges=normal,no-proc-macro",
        "--prefix=none",
        "--color=never",
        "--format={f}|{p} ",
    ]))
}

/// Lists the solution, the libraries of the tree in its order, and last the procedural macros.
fn in_tree<'a>(metadata: &'a Metadata, tree: &str) -> Result<Vec<ResolvedPackage<'a>>> {
    let featureless = |package| ResolvedPackage { package, features: BTreeSet::new() };
    let mut resolved = vec![featureless(cargo::root_package(metadata)?)];
    for (features, label) in tree.lines().skip(1).filter_map(|line| line.split_once('|')) {
        for package in &metadata.packages {
            let is_new = resolved.iter().all(|known| known.package.id != package.id);
            if is_new && label.starts_with(&format!("{} v{} ", package.name, package.version)) {
                let features = features.split_terminator(',').map(String::from).collect();
                resolved.push(ResolvedPackage { package, features });
            }
        }
    }
    let macros = metadata
        .packages
        .iter()
        .filter(|package| package.targets.iter().any(Target::is_proc_macro));
    resolved.extend(macros.map(featureless));
    Ok(resolved)
}

/// Lists a package's dependencies by the names that its code gives them, but for the judge's crates.
fn externs(
    metadata: &Metadata,
    user: &Package,
    resolved: &[ResolvedPackage],
    judge: &Profile,
) -> BTreeMap<String, CrateId> {
    let mut externs = BTreeMap::new();
    for (name, package) in cargo::externs(metadata, user) {
        let mut requests = cargo::dependencies(user, DependencyKind::Normal);
        let is_on_judge = requests
            .any(|request| package.name == request.name && judge.crates.serves(user, request));
        if !is_on_judge
            && let Some(id) = resolved.iter().position(|known| known.package.id == package.id)
        {
            externs.insert(name.into(), id);
        }
    }
    externs
}

fn describe(workspace: &Workspace, package: &Package) -> Crate {
    let Some(library) = package.targets.iter().find(|target| target.is_lib() || target.is_rlib())
    else {
        return unbundleable(&package.name, Unbundleable::ProceduralMacro);
    };
    if SYSTEM_RANDOMNESS.contains(&package.name.as_str()) {
        return unbundleable(&package.name, Unbundleable::SystemRandomness);
    }
    Crate {
        name: library.name.replace('-', "_"),
        package: package.name.to_string(),
        root: library.src_path.clone(),
        edition: Edition::of_year(library.edition.as_str()),
        has_build_script: package.targets.iter().any(Target::is_custom_build),
        credit: credit::is_due(workspace, package).then(|| credit::line(package)),
        ..Crate::default()
    }
}

fn unavailable(problem: &Package, judge: &Profile, error: &anyhow::Error) -> Dependencies {
    let mut crates = vec![Crate::default()];
    for dependency in cargo::dependencies(problem, DependencyKind::Normal) {
        if !judge.crates.serves(problem, dependency) {
            let id = crates.len();
            crates[SOLUTION].externs.insert(cargo::key_of(dependency).replace('-', "_"), id);
            let why = Unbundleable::Unavailable(format!("{error:#}"));
            crates.push(unbundleable(&dependency.name, why));
        }
    }
    Dependencies { crates, ..Dependencies::default() }
}

fn unbundleable(package: &str, why: Unbundleable) -> Crate {
    let name = package.replace('-', "_");
    Crate { name, package: package.into(), unbundleable: Some(why), ..Crate::default() }
}
