//! Notices damage to the store's own files, such as one that a crash has emptied.

use super::hash;
use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use std::fs::{self, File};
use walkdir::WalkDir;

/// Its name starts with a dot, so it is no part of what it seals.
const SEAL: &str = ".seal";

/// A folder in which a tool keeps its work from one run to the next. One command has it at a time.
///
/// Cargo and rustc trust the files that they have written. So the folder is sealed when it is
/// dropped, and emptied if it is found changed.
#[derive(Debug)]
pub struct ToolFolder {
    pub path: Utf8PathBuf,
    _lock: File,
}

impl ToolFolder {
    pub(super) fn open(path: Utf8PathBuf, lock: File) -> Result<Self> {
        let seal = path.join(SEAL);
        // A command that was killed has left no seal. Its tool knows what it had not finished.
        if fs::read(&seal).is_ok_and(|old| old != fingerprint(&path).to_le_bytes()) {
            fs::remove_dir_all(&path).ok();
        }
        fs::remove_file(&seal).ok();
        fs::create_dir_all(&path).with_context(|| format!("cannot create {path}"))?;
        Ok(Self { path, _lock: lock })
    }
}

impl Drop for ToolFolder {
    fn drop(&mut self) {
        fs::write(self.path.join(SEAL), fingerprint(&self.path).to_le_bytes()).ok();
    }
}

/// Sums up the name, size and time of each file in a folder, but for hidden ones. Only we write
/// them, so any other time means damage, and megabytes of libraries need not be read on every save.
pub fn fingerprint(folder: &Utf8Path) -> u64 {
    let mut sum = 0_u64;
    for entry in WalkDir::new(folder).into_iter().flatten() {
        if entry.file_type().is_file()
            && !entry.file_name().as_encoded_bytes().starts_with(b".")
            && let Ok(metadata) = entry.metadata()
        {
            let file = (entry.file_name(), metadata.len(), metadata.modified().ok());
            sum = sum.wrapping_add(hash(file));
        }
    }
    sum
}
