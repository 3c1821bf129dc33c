//! The files whose saving calls for another run of `test`, and no others.

use crate::build::{Builder, Dependencies};
use crate::workspace::helpers::{self, Language, Sources};
use crate::workspace::{Helper, Problem, Role, Workspace, cases, layout};
use camino::{Utf8Path, Utf8PathBuf};
use std::collections::BTreeSet;
use walkdir::WalkDir;

#[derive(Clone, Debug, Default)]
pub struct WatchList {
    /// The solution under test.
    pub main_rs: Utf8PathBuf,
    /// The folder of its cases.
    testdata: Utf8PathBuf,
    files: BTreeSet<Utf8PathBuf>,
    /// The folder where new problems arrive, if the watcher is to follow them.
    crates: Option<Utf8PathBuf>,
    /// The main.rs of each problem that it is not to follow.
    passed_over: BTreeSet<Utf8PathBuf>,
}

impl WatchList {
    /// Starts with the workspace's manifest, and with the main.rs of these problems and of new ones.
    pub fn following(workspace: &Workspace, problems: &[Problem]) -> Self {
        let mut list = Self::only_manifest(workspace);
        list.crates = Some(layout::crates(&workspace.root));
        list.files.extend(problems.iter().map(|problem| problem.main_rs.clone()));
        let folders =
            workspace.packages.iter().map(|package| package.manifest_path.with_file_name(""));
        list.passed_over = folders.map(|folder| layout::main_rs(&folder)).collect();
        list
    }

    pub fn only_manifest(workspace: &Workspace) -> Self {
        Self { files: [layout::manifest(&workspace.root)].into(), ..Self::default() }
    }

    pub fn add_manifest_of(&mut self, workspace: &Workspace, name: &str) {
        let packages = workspace.packages.iter().filter(|package| package.name == name);
        self.files.extend(packages.map(|package| package.manifest_path.clone()));
    }

    pub fn add_problem(&mut self, problem: &Problem) {
        self.main_rs = problem.main_rs.clone();
        self.testdata = problem.testdata.clone();
        self.files.extend([problem.main_rs.clone(), problem.manifest.clone()]);
        for role in [Role::Reference, Role::Validator, Role::Checker, Role::Interactor] {
            self.files.extend(helpers::usual_paths(problem, role));
            let Some(Helper { source, .. }) = helpers::find(problem, role) else { continue };
            self.files
                .extend(Sources::read(&source).map(|sources| sources.all).unwrap_or_default());
            // No compiler lists the modules that a script imports.
            if Language::of(&source) == Some(Language::Python) {
                self.add_sources_in(&source.with_file_name(""));
            }
            self.files.insert(source);
        }
    }

    /// Adds the files that cargo, the bundler and the compilers have read. We write the lock file.
    pub fn add_files_read(&mut self, builder: &Builder) {
        self.files.extend(builder.store.sources());
        self.files.remove(&layout::lock(&builder.workspace.root));
    }

    /// Adds all that a build may read, for when one has failed without saying what it did read.
    pub fn add_possible_sources(&mut self, builder: &Builder, problem: &Problem) {
        let workspace = builder.workspace;
        let mut folders = Dependencies::of(builder, problem).folders;
        let dependencies = &workspace.package(problem).dependencies;
        folders.extend(dependencies.iter().filter_map(|dependency| dependency.path.clone()));
        folders
            .extend(workspace.libraries().map(|library| library.manifest_path.with_file_name("")));
        for folder in folders.iter().chain([&problem.dir]) {
            self.add_sources_in(folder);
        }
    }

    fn add_sources_in(&mut self, folder: &Utf8Path) {
        let walk =
            WalkDir::new(folder).into_iter().filter_entry(|entry| entry.file_name() != "target");
        let files =
            walk.flatten().filter_map(|entry| Utf8PathBuf::try_from(entry.into_path()).ok());
        self.files.extend(files.filter(|file| {
            Language::of(file).is_some() || matches!(file.extension(), Some("toml" | "h" | "hpp"))
        }));
    }

    pub fn paths(&self) -> Vec<Utf8PathBuf> {
        let inside = |folder: &Utf8Path| {
            folder.read_dir_utf8().into_iter().flatten().flatten().map(|entry| entry.into_path())
        };
        let mut paths: Vec<_> =
            inside(&self.testdata).filter(|file| cases::is_case_file(file)).collect();
        let solutions =
            self.crates.iter().flat_map(|folder| inside(folder)).map(|dir| layout::main_rs(&dir));
        paths.extend(solutions.filter(|main_rs| !self.passed_over.contains(main_rs)));
        paths.extend(self.files.iter().cloned());
        paths
    }
}
