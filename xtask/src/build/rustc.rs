//! The Rust compiler.

use super::{stack, tool};
use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use std::process::Command;

/// The first minor version of Rust with `-C strip`.
const CAN_STRIP: u32 = 59;

#[derive(Clone, Debug, Hash)]
pub struct Rustc {
    path: Utf8PathBuf,
    /// All that `rustc -vV` prints.
    version: String,
}

impl Rustc {
    /// Finds the compiler that is on the `PATH`.
    pub fn find() -> Result<Self> {
        Self::at("rustc".into())
    }

    pub fn at(path: &Utf8Path) -> Result<Self> {
        // The compiler runs in another folder.
        let is_bare_name = path.components().count() == 1;
        let path =
            if is_bare_name { path.to_owned() } else { std::path::absolute(path)?.try_into()? };
        let version = tool::run(Command::new(&path).arg("-vV"));
        let version = version.with_context(|| format!("`{path} -vV` failed"))?;
        Ok(Self { path, version: String::from_utf8_lossy(&version).into() })
    }

    pub fn path(&self) -> &Utf8Path {
        &self.path
    }

    /// Returns the target triple that it compiles for.
    pub fn host(&self) -> &str {
        self.version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap_or_default()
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
        if self.minor_version() >= Some(CAN_STRIP) {
            flags.push("-Cstrip=debuginfo".into());
        }
        flags
    }

    fn minor_version(&self) -> Option<u32> {
        self.version.strip_prefix("rustc 1.")?.split('.').next()?.parse().ok()
    }
}
