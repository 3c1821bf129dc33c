//! The programs that help to judge a solver, in any of their languages.

use super::compile::run_tool;
use super::{Builder, stack};
use crate::model::{Problem, Program, ProgramKind, Protocol, Role, hash};
use crate::workspace::helpers::{self, Language, Sources};
use crate::workspace::scratch;
use anyhow::{Context, Result, anyhow, ensure};
use cargo_metadata::camino::Utf8Path;
use std::process::Command;
use std::{env, fs};

pub struct BuiltHelper {
    pub program: Program,
    pub protocol: Protocol,
    /// The manifest's, which follow the protocol's own.
    pub args: Vec<String>,
}

struct CFamily {
    language: &'static str,
    /// The variable that names another compiler.
    variable: &'static str,
    compilers: [&'static str; 3],
    flags: &'static [&'static str],
}

const C: CFamily = CFamily {
    language: "C",
    variable: "CC",
    compilers: ["gcc", "clang", "cc"],
    flags: &["-O2", "-std=gnu17"],
};
const CPP: CFamily = CFamily {
    language: "C++",
    variable: "CXX",
    compilers: ["g++", "clang++", "c++"],
    // A program always gets LF, and on Windows testlib's validators would demand CRLF.
    flags: &["-O2", "-std=gnu++2a", "-DFOR_LINUX"],
};
const PYTHONS: [&str; 3] = ["python3", "python", "py"];

impl Builder<'_> {
    /// Nothing, if the problem has no such helper.
    pub fn helper(&self, problem: &Problem, role: Role) -> Result<Option<BuiltHelper>> {
        let Some(helper) = helpers::find(problem, role) else { return Ok(None) };
        let name = format!("the {role} {}", problem.relative(&helper.source));
        let sources =
            Sources::read(&helper.source).with_context(|| format!("{name} is no program"))?;
        let program = match sources.language {
            Language::Rust => self.rust_helper(problem, &sources),
            Language::C => self.c_helper(problem, &C, &sources),
            Language::Cpp => self.c_helper(problem, &CPP, &sources),
            Language::Python => self.python_helper(&sources),
            Language::Scripts => self.scripted_helper(&sources),
        };
        let program = program.with_context(|| format!("{name} does not compile"))?;
        Ok(Some(BuiltHelper { program, protocol: helper.protocol, args: helper.args }))
    }

    fn c_helper(&self, problem: &Problem, family: &CFamily, sources: &Sources) -> Result<Program> {
        let chosen = env::var(family.variable).ok().filter(|name| !name.is_empty());
        let stack = problem.limits().for_helper().stack;
        let setting = (&chosen, family.flags, self.own_rustc.stack_flag(stack));
        self.compile_once(&sources.all, setting, |outputs| {
            let names = chosen.as_deref().map_or(family.compilers.to_vec(), |name| vec![name]);
            let compiler = names.iter().find_map(|name| {
                let target = Command::new(name).arg("-dumpmachine").output().ok()?.stdout;
                Some((name, String::from_utf8_lossy(&target).into_owned()))
            });
            let (compiler, target) = compiler.with_context(|| {
                let (language, names, variable) =
                    (family.language, names.join(" or "), family.variable);
                format!("there is no {language} compiler: install {names}, or set {variable}")
            })?;
            let mut command = Command::new(compiler);
            command.args(family.flags).args(&sources.roots).arg("-o").arg(&outputs.binary);
            command.args(link_flags(&target, stack));
            run_tool(command.args(["-MMD", "-MP", "-MF"]).arg(&outputs.dependencies))?;
            Ok(Vec::new())
        })
    }

    /// It runs the interpreter itself, since a version manager's shim can take a tenth of a second.
    fn python_helper(&self, sources: &Sources) -> Result<Program> {
        let python = self.python.get_or_init(|| {
            let script = "import sys; assert sys.version_info[0] >= 3; print(sys.executable)";
            let path = PYTHONS
                .iter()
                .find_map(|it| run_tool(Command::new(it).args(["-Xutf8", "-c", script])).ok())?;
            Some(String::from_utf8_lossy(&path).trim().into())
        });
        let python =
            python.as_ref().ok_or_else(|| anyhow!("there is no Python: install {}", PYTHONS[0]))?;
        Ok(Program::file(ProgramKind::Helper, python).with_args(["-B", sources.roots[0].as_str()]))
    }

    /// `build` may write whatever `run` needs, so the whole folder is copied, built and kept.
    fn scripted_helper(&self, sources: &Sources) -> Result<Program> {
        let contents = sources.all.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
        let digests: Vec<u64> = contents.iter().map(|bytes| xtask_text::digest(bytes)).collect();
        let folder =
            self.workspace.cache.join(format!("scripted/{:016x}", hash((&sources.all, digests))));
        let (build, run, done) =
            (folder.join("build"), folder.join("run"), folder.with_extension("done"));
        fs::create_dir_all(&folder)?;
        let _alone = scratch::lock(&folder.with_extension("lock"))?;
        if !done.exists() {
            for (file, bytes) in sources.all.iter().zip(contents) {
                write_executable(&folder.join(file.strip_prefix(&sources.roots[0])?), &bytes)?;
            }
            if build.exists() {
                let (program, args) = script_words(&build);
                run_tool(Command::new(program).args(args).current_dir(&folder))?;
            }
            ensure!(run.exists(), "it has no `run` script, and `build` made none");
            fs::write(done, "")?;
        }
        let (program, args) = script_words(&run);
        Ok(Program::file(ProgramKind::Helper, program).with_args(args))
    }
}

/// Clang passes MSVC's linker only what is marked for it, and there is no `m` library to ask for.
fn link_flags(target: &str, stack: u64) -> Vec<String> {
    let stack = stack::link_arg(target, stack).into_iter();
    if target.contains("msvc") {
        stack.map(|arg| format!("-Wl,{arg}")).collect()
    } else {
        stack.chain(["-lm".into()]).collect()
    }
}

/// Windows reads no `#!` line, so there it takes an `sh`, such as Git's.
fn script_words(script: &Utf8Path) -> (&Utf8Path, Option<&Utf8Path>) {
    if cfg!(windows) { ("sh".into(), Some(script)) } else { (script, None) }
}

/// A zip does not keep who may run a file.
fn write_executable(path: &Utf8Path, bytes: &[u8]) -> Result<()> {
    fs::create_dir_all(path.with_file_name(""))?;
    fs::write(path, bytes)?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}
