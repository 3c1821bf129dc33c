//! Compiling a main.rs, in any [`BuildMode`].

use super::builder::Builder;
use super::compile_error::CompileError;
use super::compiled::{Build, Compiled};
use super::dep_info::DepInfo;
use super::dependencies::Dependencies;
use super::diagnostics::Diagnostics;
use super::libraries::Libraries;
use super::mode::BuildMode;
use super::newer_std::{self, NewerStd};
use super::source::{self, Source};
use super::{solver_libraries, tool};
use crate::shell::xtask_command;
use crate::store::hash;
use crate::workspace::{Problem, files};
use anyhow::{Context, Result, anyhow, ensure};
use camino::Utf8Path;
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::process::Command;
use std::sync::Arc;
use std::thread;
use xtask_runner::{CancelToken, Program};

const DEP_INFO: &str = "main.d";

/// One run of the compiler.
#[derive(Debug)]
struct Compilation<'a> {
    builder: &'a Builder<'a>,
    cancel: &'a CancelToken,
    problem: &'a Problem,
    source: &'a Source,
    mode: BuildMode,
}

impl Builder<'_> {
    /// Compiles a file as its judge would, which includes refusing one that is too long or too new.
    pub fn compile_submission(&self, problem: &Problem, source: &Source) -> Result<Build> {
        Ok(self.compile(problem, source, BuildMode::Submission)?.at_judge(problem, source))
    }

    /// An `Err` is no fault of the source, but the machine's or the set-up's.
    pub fn compile(&self, problem: &Problem, source: &Source, mode: BuildMode) -> Result<Build> {
        self.compile_until(&self.cancel, problem, source, mode)
    }

    /// Compiles a file for a caller that may lose interest before the whole command does.
    pub fn compile_until(
        &self,
        cancel: &CancelToken,
        problem: &Problem,
        source: &Source,
        mode: BuildMode,
    ) -> Result<Build> {
        let own_lines;
        let mut source = source;
        if mode.is_against_crates() {
            own_lines = source.without_block()?;
            source = &own_lines;
        }
        let digest = xtask_text::digest(source.text.as_bytes());
        let key = hash((&problem.name, &problem.profile.name, mode, digest));
        let build =
            Arc::clone(self.builds.lock().expect("no build panics").entry(key).or_default());
        let compilation = Compilation { builder: self, cancel, problem, source, mode };
        match build.get_or_init(|| compilation.run_unless_stored()) {
            Ok(build) => Ok(build.clone()),
            Err(error) => Err(anyhow!("{error:#}")),
        }
    }
}

impl Compilation<'_> {
    fn run_unless_stored(&self) -> Result<Build> {
        let Self { builder, problem, source, mode, .. } = *self;
        let libraries = if mode.is_against_crates() {
            match solver_libraries::of_first_build(builder, problem, &source.text)? {
                Ok(libraries) => libraries,
                Err(messages) => return Ok(Build::Failed(CompileError::from_cargo(messages))),
            }
        } else {
            solver_libraries::of_judge(builder, problem, &source.text)?
        };
        let rustc = &builder.solver_rustc;
        let judge = &problem.profile;
        let flags = mode.flags(rustc, problem, builder.workspace.package(problem).edition);
        let slot = ("solver", &problem.name, rustc.path(), &judge.name, mode);
        let digests = [xtask_text::digest(source.text.as_bytes()), libraries.digest];
        let entry =
            builder.store.entry(slot, (rustc, &flags, &judge.env, judge.rust_version, digests));
        if let Some(compiled) = entry.get::<Compiled>() {
            let can_be_checked_now = matches!(compiled.newer_std, NewerStd::NoClippy)
                && tool::run(rustc.clippy().arg("--version")).is_ok();
            if !can_be_checked_now {
                return Ok(Build::Ready(compiled));
            }
        }

        let draft = entry.draft()?;
        let build = if mode == BuildMode::First {
            // rustc reuses its work only if it reads and writes in the same folder as last time.
            let incremental = builder.store.lock_incremental()?;
            self.run(&flags, &libraries, &incremental.path, &draft.folder)?
        } else {
            self.run(&flags, &libraries, &draft.folder, &draft.folder)?
        };
        if let Build::Ready(compiled) = &build {
            draft.keep(compiled, Vec::new());
        }
        Ok(build)
    }

    /// Compiles a copy of the source in `folder`, and puts the program in `out_dir`.
    fn run(
        &self,
        flags: &[String],
        libraries: &Libraries,
        folder: &Utf8Path,
        out_dir: &Utf8Path,
    ) -> Result<Build> {
        let Self { builder, cancel, problem, source, mode } = *self;
        // A judge's messages say main.rs. Our own give a path that an editor can open.
        let main_rs = match mode {
            BuildMode::Submission => "main.rs".into(),
            _ => problem.main_rs_for_builds(),
        };
        let file = folder.join(&main_rs);
        fs::create_dir_all(file.with_file_name(""))
            .and_then(|()| fs::write(&file, &source.text))
            .with_context(|| format!("cannot write {file}"))?;
        let binary = format!("main{EXE_SUFFIX}");
        let rustc = &builder.solver_rustc;
        let mut command = rustc.command(flags);
        command.args(&libraries.flags).args([&main_rs, "-o", &binary]);
        command.arg(format!("--emit=link,dep-info={DEP_INFO}"));
        command.current_dir(folder).env_remove("RUSTC_BOOTSTRAP").envs(&problem.profile.env);

        let check_std = || match mode {
            BuildMode::Submission => {
                newer_std::find(cancel, rustc, problem, &source.text, &libraries.flags, folder)
            }
            _ => Ok(NewerStd::None),
        };
        let (compiled, newer_std) = thread::scope(|scope| {
            let check = scope.spawn(check_std);
            let compiled = self.run_without_variables(command, folder);
            (compiled, check.join().expect("no check panics"))
        });
        let (diagnostics, dep_info) = compiled?;
        let Some(dep_info) = dep_info else {
            ensure!(file.exists(), "{folder} was deleted during the build; run this again");
            let error = CompileError::from_rustc(problem, source, diagnostics);
            return Ok(Build::Failed(CompileError {
                notes: self.notes_on_manifest(&error),
                ..error
            }));
        };
        if let Some(other) = dep_info.files.iter().find(|file| **file != main_rs) {
            return Ok(Build::Failed(CompileError::for_included_file(other)));
        }
        files::rename(&folder.join(&binary), &out_dir.join(&binary))?;
        let program = Program::file(mode.program_kind(), &out_dir.join(&binary));
        Ok(Build::Ready(Compiled { program, warnings: diagnostics.text, newer_std: newer_std? }))
    }

    /// Lists the causes of a compile error that rustc cannot know from main.rs alone.
    fn notes_on_manifest(&self, error: &CompileError) -> Vec<String> {
        let Self { builder, problem, source, .. } = *self;
        let mismatches = Dependencies::of(builder, problem).mismatches_in(problem, &source.text);
        let mut notes: Vec<String> = mismatches.iter().map(ToString::to_string).collect();
        let mut names = source::crates_named(&source.text);
        names.retain(|name| error.may_be_for_lack_of(name));
        for library in source::undeclared_libraries(builder.workspace, problem, &names) {
            let bundle = xtask_command(["bundle", &problem.name]);
            notes.push(format!(
                "hint: the manifest lacks the library {}; `{bundle}` adds it",
                library.name
            ));
        }
        if let Some((judge, krate)) =
            source::crate_of_another_judge(builder.workspace, problem, &source.text)
        {
            let set = xtask_command(["set", &problem.name, &format!("judge={judge}")]);
            let add = format!("cargo add {krate} -p {}", problem.name);
            notes.push(format!(
                "hint: {} has no {krate}; `{add}` bundles it, or else `{set}`",
                problem.profile.name
            ));
        }
        notes
    }

    /// Returns what rustc says and, unless the source is wrong, what it read.
    ///
    /// The source must see none of the user's variables, but nobody can list those that a compiler
    /// and its linker need. So rustc gets them all, and runs again without any that the source reads.
    fn run_without_variables(
        &self,
        mut rustc: Command,
        folder: &Utf8Path,
    ) -> Result<(Diagnostics, Option<DepInfo>)> {
        let mut settled: Vec<String> = self.problem.profile.env.keys().cloned().collect();
        settled.push("PATH".into());
        loop {
            let (status, stderr) = tool::run_until(self.cancel, &mut rustc)?;
            let diagnostics = Diagnostics::parse(&stderr);
            if !status.success() {
                ensure!(
                    status.code().is_some() && diagnostics.blames_source(),
                    "rustc failed ({status}), through no error in main.rs; is the disk full?\n{}",
                    diagnostics.plain_text().trim_end()
                );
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
}
