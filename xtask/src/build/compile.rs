//! Compiling a helper where it stands, again only when a file that it reads has changed.

use super::Builder;
use super::cache::Key;
use super::dep_info::Dependencies;
use crate::model::{Program, ProgramKind, hash};
use anyhow::{Context, Result, ensure};
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};
use cargo_metadata::{Artifact, Message};
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::hash::Hash;
use std::process::Command;

/// Where a compiler is to write.
pub struct Outputs {
    pub binary: Utf8PathBuf,
    pub dependencies: Utf8PathBuf,
}

impl Builder<'_> {
    /// `compile` makes the outputs from `sources`, and returns any files that the compiler does not
    /// know they depend on. `setting` is whatever else they depend on.
    pub(super) fn compile_once(
        &self,
        sources: &[Utf8PathBuf],
        setting: impl Hash,
        compile: impl FnOnce(&Outputs) -> Result<Vec<Utf8PathBuf>>,
    ) -> Result<Program> {
        let slot = hash(sources);
        let key = |included: &[Utf8PathBuf]| {
            let digests: Vec<_> = sources.iter().chain(included).map(|file| digest(file)).collect();
            Key { slot, version: hash((&setting, digests)) }
        };
        if let Some(binary) = self.cache.get(&key(&self.cache.sources(slot))) {
            return Ok(Program::file(ProgramKind::Helper, &binary));
        }
        let folder = self.cache.scratch.folder()?;
        let binary = folder.join(format!("main{EXE_SUFFIX}"));
        let outputs = Outputs { binary, dependencies: folder.join("main.d") };
        let before = key(&[]).version;
        let mut included = compile(&outputs)?;
        // A source that was saved meanwhile may not be the one that was compiled.
        if key(&[]).version == before {
            included.extend(Dependencies::read(&outputs.dependencies)?.files);
            self.cache.put(&key(&included), &outputs.binary);
            self.cache.set_sources(slot, &included);
        }
        Ok(Program::file(ProgramKind::Helper, &outputs.binary))
    }
}

/// Its stdout. If it fails, the error is its messages.
pub fn run_tool(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output();
    let output =
        output.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    ensure!(output.status.success(), "\n{}", String::from_utf8_lossy(&output.stderr).trim_end());
    Ok(output.stdout)
}

/// A subcommand that builds, for [`run_cargo`].
pub fn cargo(subcommand: &str, dir: &Utf8Path) -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args([subcommand, "--quiet", "--message-format=json-render-diagnostics"]);
    cargo.current_dir(dir);
    cargo
}

/// What it built, in order.
pub fn run_cargo(cargo: &mut Command) -> Result<Vec<Artifact>> {
    let messages = run_tool(cargo)?;
    let artifacts = Message::parse_stream(&messages[..]).filter_map(|message| match message {
        Ok(Message::CompilerArtifact(artifact)) => Some(artifact),
        _ => None,
    });
    Ok(artifacts.collect())
}

fn digest(file: &Utf8Path) -> Option<u64> {
    fs::read(file).ok().map(|bytes| xtask_text::digest(&bytes))
}
