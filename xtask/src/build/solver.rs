//! Compiling a main.rs with nothing else, as a judge does.

use super::builder::Builder;
use super::compile_error::CompileError;
use super::dep_info::DepInfo;
use super::diagnostics::{self, Diagnostics};
use super::newer_std::{self, NewerStd};
use super::rustc::Rustc;
use super::{judge_crates, tool};
use crate::workspace::Problem;
use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use serde::{Deserialize, Serialize};
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::process::Command;
use std::thread;
use xtask_runner::{CancelToken, Program, ProgramKind};

const DEP_INFO: &str = "main.d";
const CHECKS: [&str; 3] = ["-Cdebug-assertions", "-Coverflow-checks", "-Clto=off"];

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
    pub newer_std: NewerStd,
}

impl Build {
    /// Takes a program of the user's in the place of main.rs.
    pub fn given(program: &Program) -> Self {
        Self::Ready(Compiled {
            program: program.clone(),
            warnings: String::new(),
            newer_std: NewerStd::None,
        })
    }

    /// Returns the judge's error, if it uses more of `std` than the judge has.
    pub fn error_if_too_new(&self) -> Option<CompileError> {
        let Self::Ready(Compiled { newer_std: NewerStd::Found(notes), .. }) = self else {
            return None;
        };
        Some(CompileError { notes: notes.clone(), ..CompileError::default() })
    }

    pub fn has_failed(&self) -> bool {
        matches!(self, Self::Failed(_))
    }
}

impl Builder<'_> {
    /// Compiles a file as its judge would, which includes refusing one that is too long or too new.
    pub fn compile_submission(&self, problem: &Problem, source: &str) -> Result<Build> {
        if let Some(error) = CompileError::if_too_long(problem, source) {
            return Ok(Build::Failed(error));
        }
        let build = self.compile(problem, source, BuildMode::Submission)?;
        Ok(build.error_if_too_new().map_or(build, Build::Failed))
    }

    pub fn compile(&self, problem: &Problem, source: &str, mode: BuildMode) -> Result<Build> {
        self.compile_until(&self.cancel, problem, source, mode)
    }

    /// Compiles a file for a caller that may lose interest before the whole command does.
    pub fn compile_until(
        &self,
        cancel: &CancelToken,
        problem: &Problem,
        source: &str,
        mode: BuildMode,
    ) -> Result<Build> {
        let rustc = &self.solver_rustc;
        let judge = &problem.profile;
        let libraries = judge_crates::build_for(self, problem, source)?;
        let flags = flags(rustc, problem, mode);
        let slot = ("solver", &problem.name, rustc.path(), &judge.name, mode);
        let digests = [xtask_text::digest(source.as_bytes()), libraries.digest];
        let entry =
            self.store.entry(slot, (rustc, &flags, &judge.env, judge.rust_version, digests));
        if let Some(compiled) = entry.get::<Compiled>() {
            let can_be_checked_now = matches!(compiled.newer_std, NewerStd::NoClippy)
                && tool::run(rustc.clippy().arg("--version")).is_ok();
            if !can_be_checked_now {
                return Ok(Build::Ready(compiled));
            }
        }

        // A judge's messages say main.rs. Our own give a path that an editor can open.
        let (main_rs, kind) = match mode {
            BuildMode::Submission => ("main.rs".into(), ProgramKind::Submission),
            _ => (problem.relative(&problem.main_rs), ProgramKind::Checked),
        };
        let draft = entry.draft()?;
        let binary = draft.folder.join(format!("main{EXE_SUFFIX}"));
        let file = draft.folder.join(&main_rs);
        fs::create_dir_all(file.with_file_name(""))
            .and_then(|()| fs::write(&file, source))
            .with_context(|| format!("cannot write {file}"))?;
        let mut command = rustc.command(&flags);
        command.args(&libraries.flags).args([&main_rs, "-o", binary.as_str()]);
        command.current_dir(&draft.folder).env_remove("RUSTC_BOOTSTRAP").envs(&judge.env);

        let check_std = || match mode {
            BuildMode::Submission => {
                newer_std::find(cancel, rustc, problem, source, &libraries.flags, &draft.folder)
            }
            _ => Ok(NewerStd::None),
        };
        let (compiled, newer_std) = thread::scope(|scope| {
            let check = scope.spawn(check_std);
            let compiled = run_without_variables(cancel, problem, command, &draft.folder);
            (compiled, check.join().expect("no check panics"))
        });
        let (diagnostics, dep_info) = compiled?;
        let Some(dep_info) = dep_info else {
            return Ok(Build::Failed(CompileError::from_compiler(
                self,
                problem,
                source,
                diagnostics,
            )));
        };
        if let Some(other) = dep_info.files.iter().find(|file| **file != main_rs) {
            return Ok(Build::Failed(CompileError::for_included_file(other)));
        }
        let compiled = Compiled {
            program: Program::file(kind, &binary),
            warnings: diagnostics.text,
            newer_std: newer_std?,
        };
        draft.keep(&compiled, Vec::new());
        Ok(Build::Ready(compiled))
    }
}

/// Lists the judge's flags and then our own. Of two values for an option, the later wins.
fn flags(rustc: &Rustc, problem: &Problem, mode: BuildMode) -> Vec<String> {
    let mut limits = problem.limits();
    let mut own = vec![diagnostics::AS_JSON];
    if mode != BuildMode::Submission {
        limits = limits.for_checked_build();
        own.extend(CHECKS);
    }
    match mode {
        BuildMode::Submission => {}
        BuildMode::Checked => own.extend(["-Copt-level=0", diagnostics::IN_COLOUR]),
        BuildMode::Backtrace => own.extend(["-Cdebuginfo=1", "-Cstrip=none"]),
    }
    let mut flags = diagnostics::judge_flags(&problem.profile);
    // If the judge links `std` dynamically, the program must find it with no `LD_LIBRARY_PATH`.
    // Other programs get no search path, since glibc crashes a static one that has it.
    if flags.iter().any(|flag| flag.contains("prefer-dynamic")) {
        own.push("-Crpath");
    }
    flags.extend(rustc.link_flags(limits.stack));
    flags.extend(own.into_iter().map(String::from));
    flags.push(format!("--emit=link,dep-info={DEP_INFO}"));
    flags
}

/// Returns what rustc says and, if it succeeds, what it read.
///
/// The source must see none of the user's variables, but nobody can list those that a compiler
/// and its linker need. So rustc gets them all, and runs again without any that the source reads.
fn run_without_variables(
    cancel: &CancelToken,
    problem: &Problem,
    mut rustc: Command,
    folder: &Utf8Path,
) -> Result<(Diagnostics, Option<DepInfo>)> {
    let mut settled: Vec<String> = problem.profile.env.keys().cloned().collect();
    settled.push("PATH".into());
    loop {
        let (status, stderr) = tool::run_until(cancel, &mut rustc)?;
        let diagnostics = Diagnostics::parse(&stderr);
        // Ctrl-C reaches the compiler too, and says nothing of the source.
        ensure!(status.code().is_some(), "rustc ended with {status}\n{}", diagnostics.text);
        if !status.success() {
            return Ok((diagnostics, None));
        }
        let mut dep_info = DepInfo::read(&folder.join(DEP_INFO))?;
        dep_info.variables.retain(|name| !settled.contains(name));
        if dep_info.variables.is_empty() {
            return Ok((diagnostics, Some(dep_info)));
        }
        for name in dep_info.variables {
            rustc.env_remove(&name);
            settled.push(name);
        }
    }
}
