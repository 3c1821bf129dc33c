//! A helper in C or C++.

use super::dep_info::DepInfo;
use super::{stack, tool};
use crate::shell;
use crate::store::Store;
use crate::workspace::Problem;
use anyhow::{Context, Result, bail};
use camino::Utf8PathBuf;
use std::env;
use std::env::consts::EXE_SUFFIX;
use std::process::Command;
use xtask_runner::{Program, ProgramKind, confinement};

#[derive(Debug, Hash)]
pub struct Toolchain {
    name: &'static str,
    /// The variable by which a user names another compiler.
    variable: &'static str,
    compilers: [&'static str; 3],
    /// The compiler's name for the language, after `-x`.
    id: &'static str,
    /// The first of these that the compiler knows is used.
    standards: &'static [&'static str],
}

/// A command that compiles, such as `ccache gcc`.
#[derive(Debug, Hash)]
struct Compiler {
    program: String,
    args: Vec<String>,
    /// What it says of its version, so that an upgrade builds the helpers again.
    version: Vec<u8>,
}

pub const C: Toolchain = Toolchain {
    name: "C",
    variable: "CC",
    compilers: ["gcc", "clang", "cc"],
    id: "c",
    standards: &["-std=gnu17"],
};
pub const CPP: Toolchain = Toolchain {
    name: "C++",
    variable: "CXX",
    compilers: ["g++", "clang++", "c++"],
    id: "c++",
    standards: &["-std=gnu++23", "-std=gnu++2b", "-std=gnu++2a", "-std=gnu++17"],
};

/// A program always gets LF, and on Windows testlib's validators would demand CRLF without
/// `FOR_LINUX`. Without `ONLINE_JUDGE`, many a contest solution reads a file of its author's.
const FLAGS: [&str; 3] = ["-O2", "-DFOR_LINUX", "-DONLINE_JUDGE"];

pub fn compile(
    store: &Store,
    problem: &Problem,
    toolchain: &Toolchain,
    sources: &[Utf8PathBuf],
) -> Result<Program> {
    let compiler = Compiler::find(toolchain)?;
    let stack = problem.limits().for_helper().stack;
    store.remember(("helper", sources), (toolchain, &compiler, stack), |folder| {
        let target = tool::run(compiler.command().arg("-dumpmachine"))?;
        let target = String::from_utf8_lossy(&target);
        let standard = toolchain.standards.iter().find(|standard| {
            tool::run(compiler.command().args([standard, "-E", "-x", toolchain.id, "-"])).is_ok()
        });
        let command = || {
            let mut command = compiler.command();
            command.args(FLAGS).args(standard).args(sources);
            command
        };
        let binary = folder.join(format!("main{EXE_SUFFIX}"));
        tool::run(command().arg("-o").arg(&binary).args(link_flags(&target, stack)))?;
        // Asked while it compiles, a compiler lists only the headers of the last source.
        let dep_info = DepInfo::parse(&String::from_utf8_lossy(&tool::run(command().arg("-M"))?));
        let files = dep_info.files.iter().map(|file| Ok(std::path::absolute(file)?.try_into()?));
        Ok((Program::file(ProgramKind::Helper, &binary), files.collect::<Result<_>>()?))
    })
}

impl Compiler {
    /// Takes the command in the toolchain's variable, or else the first usual compiler that runs.
    fn find(toolchain: &Toolchain) -> Result<Self> {
        let Toolchain { name, variable, compilers, .. } = toolchain;
        let chosen = env::var(variable).unwrap_or_default();
        let commands = if chosen.is_empty() { compilers.to_vec() } else { vec![chosen.as_str()] };
        for command in &commands {
            let (program, args) = shell::words(command).with_context(|| format!("`{variable}`"))?;
            if let Ok(version) = tool::run(Command::new(&program).args(&args).arg("--version")) {
                return Ok(Self { program, args, version });
            }
        }
        bail!("there is no {name} compiler: install {}, or set {variable}", commands.join(" or "))
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        confinement::keep_only_helper_variables(&mut command);
        command.args(&self.args);
        command
    }
}

/// Lists the flags for the linker. Clang passes MSVC's only what is marked for it, and there is no
/// `m` library to ask for there.
fn link_flags(target: &str, stack: u64) -> Vec<String> {
    let stack = stack::link_arg(target, stack).into_iter();
    if target.contains("msvc") {
        stack.map(|arg| format!("-Wl,{arg}")).collect()
    } else {
        stack.chain(["-lm".into()]).collect()
    }
}
