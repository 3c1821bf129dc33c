//! Problems that have been acknowledged and not yet stored. They wait on the disk, so that none is
//! lost if `listen` is killed, or the workspace is broken just then.

use super::companion::CompanionProblem;
use crate::store;
use crate::workspace::{Workspace, files};
use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use std::fs;
use std::time::SystemTime;

#[derive(Clone, Debug)]
pub struct Inbox {
    dir: Utf8PathBuf,
}

impl Inbox {
    pub fn new(workspace: &Workspace) -> Self {
        Self { dir: store::inbox(&workspace.target_dir) }
    }

    pub fn put(&self, sent: &CompanionProblem) -> Result<()> {
        let time = SystemTime::UNIX_EPOCH.elapsed()?.as_micros();
        let number = fastrand::u32(..);
        files::write(&self.dir.join(format!("{time}-{number}.json")), &serde_json::to_vec(sent)?)
    }

    /// Lists the problems that wait, oldest first.
    pub fn waiting(&self) -> Vec<Utf8PathBuf> {
        let entries = self.dir.read_dir_utf8().into_iter().flatten().flatten();
        let mut paths: Vec<Utf8PathBuf> = entries.map(|entry| entry.into_path()).collect();
        paths.retain(|path| path.extension() == Some("json"));
        paths.sort();
        paths
    }
}

/// Takes a problem out of the inbox, if it can be stored.
pub fn take<T>(path: &Utf8Path, store: impl FnOnce(&CompanionProblem) -> Result<T>) -> Result<T> {
    let attempt = || store(&serde_json::from_slice(&fs::read(path)?)?);
    let stored = attempt().with_context(|| {
        format!("a problem could not be stored, and waits in {path} for the next try")
    })?;
    files::remove(path)?;
    Ok(stored)
}
