//! The one owner of `target/xtask`. All of it is safe to delete.
//!
//! ```text
//! cache/SLOT/ENTRY/    one result of a build step, with the files that the step made
//! cargo/               cargo's target folder for the libraries that programs link to
//! incremental/         rustc's own cache, for the first build of each save
//! locks/               the files by which commands take turns
//! scratch/             temporary folders
//! ```
//!
//! Commands run side by side, so no result changes once it is written, and none is deleted while
//! any command is running: each holds a shared lock, and the last to leave sweeps up.

mod entry;
mod seal;
mod sweep;
#[cfg(test)]
mod tests;

pub use entry::Entry;
pub use seal::ToolFolder;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use entry::Activity;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::atomic::Ordering;
use tempfile::TempDir;

const CACHE: &str = "cache";
const CARGO: &str = "cargo";
const INCREMENTAL: &str = "incremental";
const LOCKS: &str = "locks";
const SCRATCH: &str = "scratch";
/// The most bytes that the cache keeps, which is enough for about six hundred solutions.
const CAPACITY: u64 = 256 << 20;

/// One command's use of the store. The files that it hands out last as long as it does.
#[derive(Debug)]
pub struct Store {
    dir: Utf8PathBuf,
    in_use: File,
    activity: Activity,
}

impl Store {
    pub fn open(target_dir: &Utf8Path) -> Result<Self> {
        let dir = target_dir.join("xtask");
        let in_use = lock_file(&dir, "store")?;
        // Some network file systems have no locks, which is no reason to refuse to work there.
        in_use.lock_shared().ok();
        Ok(Self { dir, in_use, activity: Activity::default() })
    }

    /// Finds the place of a result. `slot` says what is made, such as a problem's checker, and keeps
    /// only its latest result. `key` holds whatever else, apart from files, the result depends on.
    pub fn entry(&self, slot: impl Hash, key: impl Hash) -> Entry<'_> {
        let xtask_built_at =
            xtask_runner::own_executable().and_then(|exe| exe.metadata()?.modified()).ok();
        // A result may hold absolute paths, so it does not survive a move of the store.
        let key = hash((key, xtask_built_at, &self.dir));
        Entry::new(self, self.dir.join(CACHE).join(format!("{:016x}", hash(slot))), key)
    }

    /// Returns what `make` returned last time, or calls it again if that is outdated. It is given an
    /// empty folder, and returns its result with the files that it read.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        slot: impl Hash,
        key: impl Hash,
        make: impl FnOnce(&Utf8Path) -> Result<(T, Vec<Utf8PathBuf>)>,
    ) -> Result<T> {
        let entry = self.entry(slot, key);
        if let Some(value) = entry.get() {
            return Ok(value);
        }
        let draft = entry.draft()?;
        let (value, files) = make(&draft.folder)?;
        draft.keep(&value, files);
        Ok(value)
    }

    /// Lists the files behind the results that were asked for so far, current or outdated.
    pub fn sources(&self) -> Vec<Utf8PathBuf> {
        self.activity.sources().iter().cloned().collect()
    }

    /// Returns cargo's target folder. To build there takes [`Self::lock_cargo`].
    pub fn cargo_target_dir(&self) -> Utf8PathBuf {
        self.dir.join(CARGO)
    }

    pub fn lock_cargo(&self) -> Result<ToolFolder> {
        ToolFolder::open(self.cargo_target_dir(), self.lock(CARGO)?)
    }

    pub fn lock_incremental(&self) -> Result<ToolFolder> {
        ToolFolder::open(self.dir.join(INCREMENTAL), self.lock(INCREMENTAL)?)
    }

    /// Makes an empty folder, which a sweep removes if the command is killed first.
    pub fn scratch_folder(&self) -> Result<TempDir> {
        self.activity.has_grown.store(true, Ordering::Relaxed);
        let parent = self.dir.join(SCRATCH);
        let folder = fs::create_dir_all(&parent).and_then(|()| tempfile::tempdir_in(&parent));
        folder.with_context(|| format!("cannot write in {parent}"))
    }

    /// Waits until no other command holds the lock of this name, and holds it until it is dropped.
    pub fn lock(&self, name: &str) -> Result<File> {
        let file = lock_file(&self.dir, name)?;
        file.lock().ok();
        Ok(file)
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.in_use.unlock().ok();
        if *self.activity.has_grown.get_mut() && self.in_use.try_lock().is_ok() {
            sweep::all_but(&self.dir, &[CACHE, CARGO, INCREMENTAL, LOCKS]);
            sweep::cache(&self.dir.join(CACHE), CAPACITY);
        }
    }
}

/// Hashes a value, with the same result in every run.
pub fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

fn lock_file(dir: &Utf8Path, name: &str) -> Result<File> {
    let folder = dir.join(LOCKS);
    let file = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join(name)));
    file.with_context(|| format!("cannot write in {folder}"))
}
