//! A helper in Rust, with the libraries that it names.

use super::builder::Builder;
use super::cargo::{self, EmptyPackage, Purpose};
use super::dep_info::DepInfo;
use super::diagnostics::{self, Diagnostics};
use super::libraries::{self, Libraries};
use super::{source, tool};
use crate::workspace::Problem;
use anyhow::{Result, bail};
use camino::Utf8Path;
use cargo_metadata::{Dependency, DependencyKind, Package};
use std::collections::{BTreeSet, HashMap};
use std::env::consts::EXE_SUFFIX;
use xtask_runner::{Program, ProgramKind, confinement};

pub fn compile(builder: &Builder, problem: &Problem, root: &Utf8Path) -> Result<Program> {
    let rustc = &builder.helper_rustc;
    let package = builder.workspace.package(problem);
    let libraries = libraries(builder, package, root)?;
    let edition = format!("--edition={}", package.edition);
    let mut flags = vec![edition, "-O".into(), "-Coverflow-checks".into()];
    flags.extend(rustc.link_flags(problem.limits().for_helper().stack));
    builder.store.remember(("helper", root), (rustc, &flags, libraries.digest), |folder| {
        // Returns what rustc says if it fails.
        let try_with = |linkage: &[&str]| -> Result<Option<Diagnostics>> {
            let mut command = rustc.command(&flags);
            confinement::keep_only_helper_variables(&mut command);
            command.args(&libraries.flags).args(linkage).arg(root).current_dir(&problem.root);
            command.args([diagnostics::AS_JSON, "--crate-name=main", "--emit=link,dep-info"]);
            let (status, stderr) =
                tool::run_until(&builder.cancel, command.arg("--out-dir").arg(folder))?;
            Ok(if status.success() { None } else { Some(Diagnostics::parse(&stderr)) })
        };
        // A static program starts in two thirds of the time, but not every system has a static libc.
        let mut failure = try_with(&["-Ctarget-feature=+crt-static"])?;
        if failure.as_ref().is_some_and(|failure| !failure.points_at_code()) {
            failure = try_with(&[])?;
        }
        if let Some(failure) = failure {
            bail!("\n{}", failure.text.trim_end());
        }
        let binary = folder.join(format!("main{EXE_SUFFIX}"));
        let sources = DepInfo::read(&folder.join("main.d"))?.files;
        Ok((Program::file(ProgramKind::Helper, &binary), sources))
    })
}

/// Builds the problem's dependencies with the problem's features, and those of its
/// dev-dependencies and of the workspace's libraries that the helper names. Any helper may use
/// `fastrand`, as the example of a generator does.
fn libraries(builder: &Builder, problem: &Package, root: &Utf8Path) -> Result<Libraries> {
    let names = source::possible_crates(xtask_bundler::crates_named_by_program(root));
    if names.is_empty() {
        return Ok(Libraries::default());
    }
    let mut package = EmptyPackage::like(&builder.workspace.root, problem);
    for dependency in dev_dependencies_among(builder, problem, &names)? {
        package.add(dependency);
    }
    for library in builder.workspace.libraries_among(&names) {
        if problem.dependencies.iter().all(|dependency| library.name != dependency.name) {
            package.add_member(library);
        }
    }
    if names.contains("fastrand") {
        package.add_if_missing("fastrand", "2");
    }
    libraries::build(&builder.store, &builder.helper_rustc, package, &Purpose::Helper)
}

/// Lists the dev-dependencies that have one of these names in code. The rest, such as a benchmark
/// harness, would take long to build. Only cargo knows that `ac-library-rs` is `ac_library`.
fn dev_dependencies_among<'a>(
    builder: &Builder,
    problem: &'a Package,
    names: &BTreeSet<String>,
) -> Result<Vec<&'a Dependency>> {
    let mut found: Vec<&Dependency> =
        cargo::dependencies(problem, DependencyKind::Development).collect();
    if found.is_empty() {
        return Ok(found);
    }
    let mut package = EmptyPackage::like(&builder.workspace.root, problem);
    for dependency in &found {
        package.add(dependency);
    }
    let packages_by_name: HashMap<String, String> =
        builder.store.remember(("crate names", &package), (), |folder| {
            let cargo = package.write(&builder.store, folder)?;
            let metadata = cargo.metadata(builder.helper_rustc.host())?;
            let externs = cargo::externs(&metadata, cargo::root_package(&metadata)?).into_iter();
            let packages = externs.map(|(name, package)| (name.into(), package.name.to_string()));
            Ok((packages.collect(), cargo.manifests(&metadata)))
        })?;
    found.retain(|dependency| {
        names.iter().any(|name| packages_by_name.get(name) == Some(&dependency.name))
    });
    Ok(found)
}
