//! Compiling a main.rs with nothing else, as a judge does.

use super::cache::Key;
use super::dep_info::Dependencies;
use super::{Build, Builder};
use crate::model::{CompileError, Problem, Program, ProgramKind, hash};
use crate::workspace::files;
use anyhow::Result;
use cargo_metadata::camino::Utf8Path;
use std::env::consts::EXE_SUFFIX;
use std::process::Command;

const DEPENDENCIES: &str = "main.d";
const CHECKS: [&str; 2] = ["-Cdebug-assertions", "-Coverflow-checks"];

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum BuildMode {
    /// With the judge's flags.
    Submitted,
    /// With checks. Unoptimised, so it is ready soon.
    Checked,
    /// With checks, and what a backtrace needs. Optimised, so it can finish a large case.
    Traced,
}

impl Builder<'_> {
    /// Since the binary depends on no other file and on none of the user's variables, its source is
    /// all that the cache needs to know.
    pub fn alone(&self, problem: &Problem, source: &str, mode: BuildMode) -> Result<Build> {
        let kind = if mode == BuildMode::Submitted {
            ProgramKind::Submission
        } else {
            ProgramKind::Checked
        };
        let key = self.key(problem, source, mode);
        if let Some(binary) = self.cache.get(&key) {
            return Ok(Ok(Program::file(kind, &binary)));
        }
        // A judge's messages say main.rs. Our own give a path that an editor can open.
        let main_rs = match mode {
            BuildMode::Submitted => "main.rs".into(),
            BuildMode::Checked | BuildMode::Traced => problem.relative(&problem.main_rs),
        };
        let folder = self.cache.scratch.folder()?;
        let binary = folder.join(format!("main{EXE_SUFFIX}"));
        files::write(&folder.join(&main_rs), source.as_bytes())?;
        let mut rustc = self.command(problem, mode);
        rustc.args(self.offered_flags(problem, source)?);
        rustc.current_dir(&folder).args([&main_rs, "-o", binary.as_str()]);
        let mut build = self.compile_alone(problem, rustc, &folder, &main_rs)?;
        if let Err(CompileError::Messages(messages, causes)) = &mut build {
            *causes = self.causes(problem, source, messages);
        }
        Ok(build.map(|warnings| {
            // Elsewhere, what a backtrace needs is in files beside the binary.
            if mode != BuildMode::Traced || cfg!(target_os = "linux") {
                self.cache.put(&key, &binary);
            }
            if mode == BuildMode::Checked {
                self.cache.set_warnings(&key, &warnings);
            }
            Program::file(kind, &binary)
        }))
    }

    /// What the compiler said of the checked build, which has been made.
    pub fn warnings(&self, problem: &Problem, source: &str) -> String {
        self.cache.warnings(&self.key(problem, source, BuildMode::Checked))
    }

    fn key(&self, problem: &Problem, source: &str, mode: BuildMode) -> Key {
        let profile = &problem.profile;
        let slot = hash((&problem.name, self.rustc.path(), &profile.rustc, &profile.env, mode));
        let (stack, digest) =
            (self.stack_flag(problem, mode), xtask_text::digest(source.as_bytes()));
        Key { slot, version: hash((&self.rustc, &profile.crates, stack, digest)) }
    }

    fn stack_flag(&self, problem: &Problem, mode: BuildMode) -> Option<String> {
        self.rustc.stack_flag(match mode {
            BuildMode::Submitted => problem.limits().stack,
            BuildMode::Checked | BuildMode::Traced => problem.limits().for_checks().stack,
        })
    }

    fn command(&self, problem: &Problem, mode: BuildMode) -> Command {
        let mut rustc = self.rustc.command(&problem.profile.rustc);
        rustc.args(self.stack_flag(problem, mode));
        // Of two values for an option, the later wins.
        match mode {
            BuildMode::Submitted => &mut rustc,
            BuildMode::Checked => {
                rustc.args(CHECKS).args(["-Copt-level=0", "-Clto=off", "--color=always"])
            }
            BuildMode::Traced => {
                rustc.args(CHECKS).args(["-Cdebuginfo=1", "-Cstrip=none", "-Clto=off"])
            }
        };
        rustc.env_remove("RUSTC_BOOTSTRAP").envs(&problem.profile.env);
        rustc.arg(format!("--emit=link,dep-info={DEPENDENCIES}"));
        rustc
    }

    /// Returns the warnings. Nobody can list the variables that a compiler and its linker need. So
    /// it gets them all, and runs again without any that the source turns out to read.
    fn compile_alone(
        &self,
        problem: &Problem,
        mut rustc: Command,
        folder: &Utf8Path,
        main_rs: &str,
    ) -> Result<Result<String, CompileError>> {
        let mut settled: Vec<String> =
            problem.profile.env.keys().cloned().chain(["PATH".into()]).collect();
        loop {
            let (status, messages) = self.compilers.run(&mut rustc)?;
            if !status.success() {
                return Ok(Err(CompileError::Messages(messages, Vec::new())));
            }
            let Dependencies { files, mut variables } =
                Dependencies::read(&folder.join(DEPENDENCIES))?;
            if let Some(other) = files.into_iter().find(|file| file != main_rs) {
                return Ok(Err(CompileError::NotAlone(other)));
            }
            variables.retain(|name| !settled.contains(name));
            if variables.is_empty() {
                return Ok(Ok(messages));
            }
            for name in variables {
                rustc.env_remove(&name);
                settled.push(name);
            }
        }
    }
}
