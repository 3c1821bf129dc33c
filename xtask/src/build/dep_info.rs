//! What a compiler says that it read, in the Makefile syntax that rustc and the C compilers share.

use anyhow::{Context, Result};
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};

#[derive(Default)]
pub struct Dependencies {
    pub files: Vec<Utf8PathBuf>,
    /// The variables that `env!` and `option_env!` asked for, and found set.
    pub variables: Vec<String>,
}

impl Dependencies {
    pub fn read(path: &Utf8Path) -> Result<Self> {
        let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {path}"))?;
        let mut found = Self::default();
        for line in text.lines() {
            if let Some(variable) = line.strip_prefix("# env-dep:") {
                found.variables.extend(variable.split_once('=').map(|(name, _)| name.into()));
            } else if let Some(file) = line.strip_suffix(':') {
                found.files.push(file.replace("\\ ", " ").into());
            }
        }
        Ok(found)
    }
}

/// The sources of a library and of its own libraries. Cargo lists them on one line.
pub fn of_cargo(path: &Utf8Path) -> Vec<Utf8PathBuf> {
    let text = std::fs::read_to_string(path).unwrap_or_default().replace("\\ ", "\0");
    text.split_ascii_whitespace().skip(1).map(|file| file.replace('\0', " ").into()).collect()
}
