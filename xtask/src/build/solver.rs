//! Compiling a main.rs with nothing else, as a judge does.

use super::dep_info::DepInfo;
use super::rustc::Rustc;
use super::{CompileError, causes, offered, tool};
use crate::store::Store;
use crate::workspace::{Problem, Workspace};
use anyhow::{Context, Result};
use camino::Utf8Path;
use serde::{Deserialize, Serialize};
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::process::Command;
use xtask_runner::{CancelToken, Program, ProgramKind};

const DEP_INFO: &str = "main.d";
const CHECKS: [&str; 2] = ["-Cdebug-assertions", "-Coverflow-checks"];

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum BuildMode {
    /// The build has the judge's flags.
    Submission,
    /// The build has overflow checks and debug assertions. It is not optimised, so it is ready soon.
    Checked,
    /// The build has those checks and can give a backtrace. It is optimised, to finish a large case.
    Backtrace,
}

#[derive(Debug)]
pub enum Build {
    Ready(Compiled),
    Failed(CompileError),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Compiled {
    pub program: Program,
    pub warnings: String,
}

#[derive(Debug)]
pub struct SolverCompiler<'a> {
    workspace: &'a Workspace,
    store: &'a Store,
    rustc: Rustc,
    cancel: CancelToken,
}

impl<'a> SolverCompiler<'a> {
    pub fn new(
        workspace: &'a Workspace,
        store: &'a Store,
        rustc: Rustc,
        cancel: &CancelToken,
    ) -> Self {
        Self { workspace, store, rustc, cancel: cancel.clone() }
    }

    /// Returns a compiler whose builds end when `cancel` is cancelled.
    pub fn until(&self, cancel: &CancelToken) -> Self {
        Self::new(self.workspace, self.store, self.rustc.clone(), cancel)
    }

    /// Compiles a file as its judge would, which includes refusing one that is too long.
    pub fn compile_submission(&self, problem: &Problem, source: &str) -> Result<Build> {
        let size = problem.profile.source_limit.measure(source);
        if !size.fits() {
            return Ok(Build::Failed(CompileError::TooLong(size, causes::of_length(source))));
        }
        self.compile(problem, source, BuildMode::Submission)
    }

    pub fn compile(&self, problem: &Problem, source: &str, mode: BuildMode) -> Result<Build> {
        let judge = &problem.profile;
        let crates = judge.crates.to_build(source, &problem.package);
        let libraries =
            offered::build(self.workspace, self.store, &self.rustc, &judge.name, &crates)?;
        let flags = self.flags(problem, mode);
        // A judge's messages say main.rs. Our own give a path that an editor can open.
        let (main_rs, kind) = match mode {
            BuildMode::Submission => ("main.rs".into(), ProgramKind::Submission),
            _ => (problem.relative(&problem.main_rs), ProgramKind::Checked),
        };
        let slot = ("solver", &problem.name, self.rustc.path(), &problem.profile.name, mode);
        let digests = [xtask_text::digest(source.as_bytes()), libraries.digest];
        let entry = self.store.entry(slot, (&self.rustc, &flags, &problem.profile.env, digests));
        if let Some(compiled) = entry.get() {
            return Ok(Build::Ready(compiled));
        }

        let draft = entry.draft()?;
        let binary = draft.folder.join(format!("main{EXE_SUFFIX}"));
        let file = draft.folder.join(&main_rs);
        fs::create_dir_all(file.with_file_name(""))
            .and_then(|()| fs::write(&file, source))
            .with_context(|| format!("cannot write {file}"))?;
        let mut rustc = self.rustc.command(&flags);
        rustc.args(libraries.flags).args([&main_rs, "-o", binary.as_str()]);
        rustc.current_dir(&draft.folder).env_remove("RUSTC_BOOTSTRAP").envs(&problem.profile.env);

        let (messages, dep_info) = self.run_without_variables(problem, rustc, &draft.folder)?;
        let Some(dep_info) = dep_info else {
            let causes = causes::of(self.workspace, self.store, problem, source, &messages);
            return Ok(Build::Failed(CompileError::Messages(messages, causes)));
        };
        if let Some(other) = dep_info.files.into_iter().find(|file| *file != main_rs) {
            return Ok(Build::Failed(CompileError::ReadsAnotherFile(other)));
        }
        let compiled = Compiled { program: Program::file(kind, &binary), warnings: messages };
        draft.keep(&compiled, Vec::new());
        Ok(Build::Ready(compiled))
    }

    /// Lists the judge's flags and then our own. Of two values for an option, the later wins.
    fn flags(&self, problem: &Problem, mode: BuildMode) -> Vec<String> {
        let (own, limits) = match mode {
            BuildMode::Submission => (Vec::new(), problem.limits()),
            BuildMode::Checked => (
                [&CHECKS[..], &["-Copt-level=0", "-Clto=off", "--color=always"]].concat(),
                problem.limits().for_checked_build(),
            ),
            BuildMode::Backtrace => (
                [&CHECKS[..], &["-Cdebuginfo=1", "-Cstrip=none", "-Clto=off"]].concat(),
                problem.limits().for_checked_build(),
            ),
        };
        let mut flags = problem.profile.rustc.clone();
        flags.extend(self.rustc.link_flags(limits.stack));
        // If the judge links `std` dynamically, the program must find it with no `LD_LIBRARY_PATH`.
        // Other programs get no search path, since glibc crashes a static one that has it.
        if flags.iter().any(|flag| flag.contains("prefer-dynamic")) {
            flags.push("-Crpath".into());
        }
        flags.extend(own.into_iter().map(String::from));
        flags.push(format!("--emit=link,dep-info={DEP_INFO}"));
        flags
    }

    /// Returns rustc's messages and, if it succeeds, what it read.
    ///
    /// The source must see none of the user's variables, but nobody can list those that a compiler
    /// and its linker need. So rustc gets them all, and runs again without any that the source reads.
    fn run_without_variables(
        &self,
        problem: &Problem,
        mut rustc: Command,
        folder: &Utf8Path,
    ) -> Result<(String, Option<DepInfo>)> {
        let mut settled: Vec<String> = problem.profile.env.keys().cloned().collect();
        settled.push("PATH".into());
        loop {
            let (status, messages) = tool::run_until(&self.cancel, &mut rustc)?;
            if !status.success() {
                return Ok((messages, None));
            }
            let mut dep_info = DepInfo::read(&folder.join(DEP_INFO))?;
            dep_info.variables.retain(|name| !settled.contains(name));
            if dep_info.variables.is_empty() {
                return Ok((messages, Some(dep_info)));
            }
            for name in dep_info.variables {
                rustc.env_remove(&name);
                settled.push(name);
            }
        }
    }
}
