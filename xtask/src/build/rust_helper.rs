//! A helper in Rust, with the libraries that it names.

use super::cargo::{self, EmptyPackage};
use super::dep_info::DepInfo;
use super::libraries::{self, Libraries};
use super::rustc::Rustc;
use super::tool;
use crate::store::Store;
use crate::workspace::{Problem, Workspace};
use anyhow::Result;
use camino::Utf8Path;
use cargo_metadata::{Dependency, DependencyKind};
use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::EXE_SUFFIX;
use xtask_runner::{Program, ProgramKind};

/// The words in lower case that start a path and need no dependency.
const BUILT_IN: &str = "std core alloc crate self super bool char str f32 f64 \
    i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";

#[derive(Debug)]
pub struct RustHelperCompiler<'a> {
    pub workspace: &'a Workspace,
    pub store: &'a Store,
    pub rustc: Rustc,
}

impl RustHelperCompiler<'_> {
    pub fn compile(&self, problem: &Problem, root: &Utf8Path) -> Result<Program> {
        let libraries = self.libraries(problem, root)?;
        let edition = format!("--edition={}", problem.package.edition);
        let mut flags = vec![edition, "-O".into(), "-Coverflow-checks".into()];
        flags.extend(self.rustc.link_flags(problem.limits().for_helper().stack));
        self.store.remember(("helper", root), (&self.rustc, &flags, libraries.digest), |folder| {
            let compile = |linkage: &[&str]| {
                let mut rustc = self.rustc.command(&flags);
                rustc.args(&libraries.flags).args(linkage).arg(root).current_dir(&problem.root);
                rustc.args(["--crate-name=main", "--emit=link,dep-info", "--out-dir"]).arg(folder);
                tool::run(&mut rustc)
            };
            // A static program starts in two thirds of the time, but not every system has a static libc.
            compile(&["-Ctarget-feature=+crt-static"]).or_else(|_| compile(&[]))?;
            let binary = folder.join(format!("main{EXE_SUFFIX}"));
            let sources = DepInfo::read(&folder.join("main.d"))?.files;
            Ok((Program::file(ProgramKind::Helper, &binary), sources))
        })
    }

    /// Builds the problem's dependencies with the problem's features, and those of its
    /// dev-dependencies and of the workspace's libraries that the helper names. Any helper may use
    /// `fastrand`, as the example of a generator does.
    fn libraries(&self, problem: &Problem, root: &Utf8Path) -> Result<Libraries> {
        let mut names = xtask_bundler::crates_named_by_program(root);
        names.retain(|name| {
            !name.starts_with(char::is_uppercase) && !BUILT_IN.split(' ').any(|it| it == name)
        });
        if names.is_empty() {
            return Ok(Libraries::default());
        }
        let mut package = EmptyPackage::like(problem);
        for dependency in self.dev_dependencies_among(problem, &names)? {
            package.add(dependency);
        }
        for library in self.workspace.libraries_among(&names) {
            if problem.package.dependencies.iter().all(|it| library.name != it.name) {
                package.add_member(library);
            }
        }
        if names.contains("fastrand") {
            package.add_if_missing("fastrand", "2");
        }
        libraries::build(self.store, &self.rustc, &package)
    }

    /// Lists the dev-dependencies that have one of these names in code. The rest, such as a benchmark
    /// harness, would take long to build. Only cargo knows that `ac-library-rs` is `ac_library`.
    fn dev_dependencies_among<'p>(
        &self,
        problem: &'p Problem,
        names: &BTreeSet<String>,
    ) -> Result<Vec<&'p Dependency>> {
        let mut found: Vec<&Dependency> =
            cargo::dependencies(&problem.package, DependencyKind::Development).collect();
        if found.is_empty() {
            return Ok(found);
        }
        let mut package = EmptyPackage::like(problem);
        found.iter().for_each(|dependency| package.add(dependency));
        let packages_by_name: BTreeMap<String, String> =
            self.store.remember(("crate names", &package), (), |folder| {
                let cargo = package.write(self.store, folder)?;
                let metadata = cargo.metadata(self.rustc.host())?;
                let externs =
                    cargo::externs(&metadata, cargo::root_package(&metadata)?).into_iter();
                let packages = externs.map(|(name, it)| (name.into(), it.name.to_string()));
                Ok((packages.collect(), cargo.manifests(&metadata)))
            })?;
        found.retain(|it| names.iter().any(|name| packages_by_name.get(name) == Some(&it.name)));
        Ok(found)
    }
}
