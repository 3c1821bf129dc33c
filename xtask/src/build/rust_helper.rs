//! A helper in Rust, with the libraries that it uses.

use super::Builder;
use super::compile::{cargo, run_cargo, run_tool};
use super::dep_info;
use crate::model::{Problem, Program, ProgramKind};
use crate::workspace::helpers::Sources;
use crate::workspace::{files, names_crate};
use anyhow::{Context, Result};
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};
use cargo_metadata::{Artifact, DependencyKind};
use std::collections::BTreeMap;
use std::process::Command;

const MAX_MODULE_DEPTH: usize = 4;

impl Builder<'_> {
    /// Bare rustc is much the quicker. Cargo gets only a file that needs more than the libraries,
    /// which the manifest must list as an example.
    pub(super) fn rust_helper(&self, problem: &Problem, sources: &Sources) -> Result<Program> {
        let mut examples = problem.package.targets.iter().filter(|target| target.is_example());
        let example = examples.find(|example| example.src_path == sources.roots[0]);
        match (self.with_rustc(problem, sources), example) {
            (Err(_), Some(example)) => self.with_cargo(problem, &example.name),
            (result, _) => result,
        }
    }

    fn with_rustc(&self, problem: &Problem, sources: &Sources) -> Result<Program> {
        let edition = format!("--edition={}", problem.package.edition);
        let flags = [vec![edition], self.helper_flags(problem)].concat();
        let libraries = self.libraries_named(problem, sources)?;
        self.compile_once(&sources.all, (&self.own_rustc, &flags, &libraries), |outputs| {
            let mut rustc = self.own_rustc.command(&flags);
            rustc.current_dir(outputs.binary.with_file_name(""));
            let mut library_files = Vec::new();
            for (name, package) in &libraries {
                let (rlib, manifest) = self.library(package)?;
                let search_path = format!("dependency={}", rlib.with_file_name("deps"));
                rustc.args(["--extern", &format!("{name}={rlib}"), "-L", &search_path]);
                library_files.extend(dep_info::of_cargo(&rlib.with_extension("d")));
                library_files.push(manifest);
            }
            run_tool(rustc.args([
                "--crate-name=main",
                "--emit=link,dep-info",
                sources.roots[0].as_str(),
            ]))?;
            Ok(library_files)
        })
    }

    fn helper_flags(&self, problem: &Problem) -> Vec<String> {
        let stack = self.own_rustc.stack_flag(problem.limits().for_helper().stack);
        ["-O".into(), "-Coverflow-checks".into()].into_iter().chain(stack).collect()
    }

    /// The packages that the source names, by those names: of the workspace's libraries, and of the
    /// problem's dependencies.
    fn libraries_named(
        &self,
        problem: &Problem,
        sources: &Sources,
    ) -> Result<BTreeMap<String, String>> {
        let own = self
            .workspace
            .libraries()
            .map(|(name, package)| (name.into(), package.name.to_string()));
        let mut libraries: BTreeMap<String, String> = own.collect();
        for dependency in
            problem.package.dependencies.iter().filter(|it| it.kind == DependencyKind::Normal)
        {
            let name = dependency.rename.as_ref().unwrap_or(&dependency.name);
            libraries.insert(name.replace('-', "_"), dependency.name.clone());
        }
        let text = with_modules(&sources.roots[0], MAX_MODULE_DEPTH)?;
        libraries.retain(|name, _| names_crate(&text, name));
        Ok(libraries)
    }

    /// Its rlib and its manifest. In a target folder of our own, the build waits for no editor's.
    fn library(&self, package: &str) -> Result<(Utf8PathBuf, Utf8PathBuf)> {
        let target_dir = self.workspace.cache.join("libraries");
        let mut cargo = cargo("build", &self.workspace.root);
        cargo.args(["--release", "--package", package, "--lib"]);
        cargo.args(["--target-dir", target_dir.as_str()]);
        let Artifact { filenames, manifest_path, .. } = last_built(&mut cargo)?;
        Ok((filenames.into_iter().next().context("cargo built no library")?, manifest_path))
    }

    fn with_cargo(&self, problem: &Problem, example: &str) -> Result<Program> {
        let mut cargo = cargo("rustc", &problem.dir);
        cargo.args(["--example", example, "--"]).args(self.helper_flags(problem));
        let artifact = last_built(&mut cargo)?;
        let binary = artifact.executable.context("cargo built no program")?;
        Ok(Program::file(ProgramKind::Helper, &self.cache.hold(&binary)?))
    }
}

/// A file's text, and that of each `mod x;` in it that is in a usual place.
fn with_modules(file: &Utf8Path, depth: usize) -> Result<String> {
    let own = files::read_source(file)?;
    let mut text = own.clone();
    let declared =
        own.split("mod ").skip(1).filter_map(|rest| Some(rest.split_once(';')?.0.trim()));
    for name in declared.filter(|_| depth > 0) {
        let folders = [file.with_file_name(""), file.with_extension("")];
        let places = folders
            .iter()
            .flat_map(|it| [it.join(format!("{name}.rs")), it.join(name).join("mod.rs")]);
        for place in places.filter(|place| place.is_file()) {
            text += &with_modules(&place, depth - 1)?;
        }
    }
    Ok(text)
}

fn last_built(cargo: &mut Command) -> Result<Artifact> {
    run_cargo(cargo)?.pop().context("cargo built nothing")
}
