//! One result in the cache, and the one rule for when it is outdated.
//!
//! A result is outdated once its key, xtask itself or the contents of a file that it was made from have
//! changed. A file's time never shows that it is unchanged, since a restored backup keeps an old one.
//! A result whose own files are damaged is outdated too.

use super::{Store, seal};
use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::time::SystemTime;

/// The file that completes an entry's folder. Its time is that of the entry's last use, so it is
/// hidden from the seal.
pub const RECORD: &str = ".record.json";

#[derive(Debug)]
pub struct Entry<'a> {
    slot: Utf8PathBuf,
    key: u64,
    store: &'a Store,
}

/// What one command has done with the store.
#[derive(Debug, Default)]
pub struct Activity {
    pub has_grown: AtomicBool,
    sources: Mutex<BTreeSet<Utf8PathBuf>>,
}

/// A result that is being made. Unless it is kept, a sweep removes its folder.
#[derive(Debug)]
pub struct Draft<'a> {
    store: &'a Store,
    pub folder: Utf8PathBuf,
    key: u64,
    started: SystemTime,
}

#[derive(Debug, Serialize, Deserialize)]
struct Record {
    key: u64,
    /// Each file that was read, with the digest of its contents if it exists.
    files: Vec<(Utf8PathBuf, Option<u64>)>,
    seal: u64,
    value: serde_json::Value,
}

impl<'a> Entry<'a> {
    pub(super) fn new(store: &'a Store, slot: Utf8PathBuf, key: u64) -> Self {
        Self { slot, key, store }
    }

    /// Returns the result, or `None` if there is none that is current.
    pub fn get<T: DeserializeOwned>(&self) -> Option<T> {
        let mut folders = self.slot.read_dir_utf8().ok()?.flatten();
        let value = folders.find_map(|folder| self.read_if_current(folder.path()))?;
        serde_json::from_value(value).ok()
    }

    /// Starts a new result in an empty folder.
    pub fn draft(&self) -> Result<Draft<'a>> {
        self.store.activity.has_grown.store(true, Ordering::Relaxed);
        let folder = self.slot.join(format!("{:08x}", fastrand::u32(..)));
        fs::create_dir_all(&folder).with_context(|| format!("cannot create {folder}"))?;
        Ok(Draft { store: self.store, folder, key: self.key, started: SystemTime::now() })
    }

    fn read_if_current(&self, folder: &Utf8Path) -> Option<serde_json::Value> {
        let path = folder.join(RECORD);
        let record: Record = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
        self.store.activity.sources().extend(record.files.iter().map(|(file, _)| file.clone()));
        if record.key != self.key
            || record.seal != seal::fingerprint(folder)
            || record.files.iter().any(|(file, old)| digest(file) != *old)
        {
            return None;
        }
        // The time only tells the sweep what to drop first.
        let file = File::options().write(true).open(path);
        file.and_then(|file| file.set_modified(SystemTime::now())).ok();
        Some(record.value)
    }
}

impl Draft<'_> {
    /// Keeps a result that was made from these files. It is not kept if one of them was saved
    /// meanwhile, since either version may have been read. A failure to keep it only costs time.
    pub fn keep(self, value: &impl Serialize, mut files: Vec<Utf8PathBuf>) {
        files.retain(|file| !file.starts_with(&self.store.dir));
        files.sort();
        files.dedup();
        self.store.activity.sources().extend(files.clone());
        let files: Vec<_> = files.into_iter().map(|file| (file.clone(), digest(&file))).collect();
        let meanwhile = self.started..=SystemTime::now();
        let was_saved = |file: &Utf8Path| {
            file.metadata()
                .and_then(|metadata| metadata.modified())
                .is_ok_and(|time| meanwhile.contains(&time))
        };
        if files.iter().any(|(file, _)| was_saved(file)) {
            return;
        }
        let seal = seal::fingerprint(&self.folder);
        let record = Record { key: self.key, files, seal, value: serde_json::json!(value) };
        let json = serde_json::to_vec(&record).expect("a record is plain data");
        fs::write(self.folder.join(RECORD), json).ok();
    }
}

impl Activity {
    /// Gives the files behind every result that was looked up or made.
    pub fn sources(&self) -> MutexGuard<'_, BTreeSet<Utf8PathBuf>> {
        self.sources.lock().expect("no build panics")
    }
}

fn digest(file: &Utf8Path) -> Option<u64> {
    fs::read(file).ok().map(|bytes| xtask_text::digest(&bytes))
}
