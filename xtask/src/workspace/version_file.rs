//! The record of which xtask made or last upgraded a workspace, and of the `io-util` that it wrote.

use super::{files, layout};
use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use cargo_metadata::semver::Version;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const HEADER: &str =
    "# `xtask init` and `xtask upgrade` write this file. Commit it, and do not edit it.\n";

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct VersionFile {
    version: Version,
    /// Maps each file's path in `io-util` to its digest before any edit of the user's.
    #[serde(default)]
    pub io_util: BTreeMap<String, String>,
}

impl VersionFile {
    /// Makes this xtask's version file for these paths and texts.
    pub fn of(io_util: &BTreeMap<String, String>) -> Self {
        let digests = io_util.iter().map(|(path, text)| (path.clone(), digest(text.as_bytes())));
        Self { version: own_version(), io_util: digests.collect() }
    }

    /// Returns the workspace's version file, or `None` if `init` did not make it. It is an error if the
    /// workspace is newer than this xtask, which may not know its keys.
    pub fn read(root: &Utf8Path) -> Result<Option<Self>> {
        let path = layout::version_file(root);
        if !path.exists() {
            return Ok(None);
        }
        let version_file: Self = toml_edit::de::from_slice(&files::read_text(&path)?)
            .with_context(|| format!("{path} is damaged; restore it from git"))?;
        ensure!(
            version_file.version <= own_version(),
            "this workspace needs xtask {} or newer, and this is xtask {}: install it again",
            version_file.version,
            own_version()
        );
        Ok(Some(version_file))
    }

    pub fn render(&self) -> String {
        HEADER.to_string() + &toml_edit::ser::to_string_pretty(self).expect("it holds only strings")
    }
}

pub fn digest(text: &[u8]) -> String {
    format!("{:016x}", xtask_text::digest(text))
}

fn own_version() -> Version {
    env!("CARGO_PKG_VERSION").parse().expect("cargo has checked it")
}
