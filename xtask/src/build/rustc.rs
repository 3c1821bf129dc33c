//! The Rust compiler.

use super::{stack, tool};
use crate::workspace::RustVersion;
use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use std::env;
use std::env::consts::EXE_SUFFIX;
use std::process::Command;

/// The first version of Rust with `-C strip`.
const CAN_STRIP: RustVersion = RustVersion { minor: 59 };

#[derive(Clone, Debug, Hash)]
pub struct Rustc {
    path: Utf8PathBuf,
    /// All that `rustc -vV` prints.
    description: String,
}

impl Rustc {
    /// Finds the compiler that is on the `PATH`.
    pub fn find() -> Result<Self> {
        Self::at(&behind_rustup().unwrap_or("rustc".into()))
    }

    pub fn at(path: &Utf8Path) -> Result<Self> {
        // The compiler runs in another folder.
        let is_bare_name = path.components().count() == 1;
        let path =
            if is_bare_name { path.to_owned() } else { std::path::absolute(path)?.try_into()? };
        let version = tool::run(Command::new(&path).arg("-vV"));
        let version = version.with_context(|| format!("`{path} -vV` failed"))?;
        Ok(Self { path, description: String::from_utf8_lossy(&version).into() })
    }

    pub fn path(&self) -> &Utf8Path {
        &self.path
    }

    /// Returns the target triple that it compiles for.
    pub fn host(&self) -> &str {
        self.description.lines().find_map(|line| line.strip_prefix("host: ")).unwrap_or_default()
    }

    pub fn command(&self, flags: &[String]) -> Command {
        let mut command = Command::new(&self.path);
        command.args(flags);
        command
    }

    /// Lists the flags that link a program whose main thread has a stack of this size.
    pub fn link_flags(&self, stack: u64) -> Vec<String> {
        let mut flags = Vec::new();
        if let Some(arg) = stack::link_arg(self.host(), stack) {
            flags.push(format!("-Clink-arg={arg}"));
        }
        // Without the debug information of `std`, a binary is a tenth of the size, and links sooner.
        if self.version() >= Some(CAN_STRIP) {
            flags.push("-Cstrip=debuginfo".into());
        }
        flags
    }

    pub fn version(&self) -> Option<RustVersion> {
        self.description.strip_prefix("rustc ")?.to_string().try_into().ok()
    }

    /// Starts the clippy that is beside it, and so reads the libraries that it has compiled.
    pub fn clippy(&self) -> Command {
        Command::new(self.path.with_file_name("clippy-driver"))
    }
}

/// Returns the compiler that rustup chooses for this folder, if the one on the `PATH` is only its
/// proxy. That would take time at each call, and miss `rust-toolchain.toml` from the store's folders.
fn behind_rustup() -> Option<Utf8PathBuf> {
    let path = env::var_os("PATH")?;
    let mut files = env::split_paths(&path).map(|folder| folder.join(format!("rustc{EXE_SUFFIX}")));
    let rustc = files.find(|file| file.is_file())?;
    let rustup = rustc.with_file_name(format!("rustup{EXE_SUFFIX}"));
    // A proxy is a link to rustup, or a copy of it.
    if rustc.metadata().ok()?.len() != rustup.metadata().ok()?.len() {
        return None;
    }
    let chosen = tool::run(Command::new(rustup).args(["which", "rustc"])).ok()?;
    Some(str::from_utf8(&chosen).ok()?.trim_end().into())
}
