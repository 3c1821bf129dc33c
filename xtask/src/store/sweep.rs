//! Deleting what no command needs any more. What cannot be deleted now waits for the next sweep.

use super::entry::RECORD;
use camino::{Utf8Path, Utf8PathBuf};
use std::cmp::Reverse;
use std::fs;
use std::time::SystemTime;
use walkdir::WalkDir;

/// Empties a folder, but for the children with these names.
pub fn all_but(dir: &Utf8Path, kept: &[&str]) {
    for child in children(dir).filter(|child| !kept.iter().any(|name| child.ends_with(name))) {
        fs::remove_dir_all(&child).or_else(|_| fs::remove_file(&child)).ok();
    }
}

/// Leaves each slot its latest entry, and drops the least recently used slots beyond `capacity` bytes.
pub fn cache(dir: &Utf8Path, capacity: u64) {
    let mut slots: Vec<_> = children(dir).map(|slot| (latest_entry(&slot), slot)).collect();
    slots.sort_by_key(|(latest, _)| Reverse(latest.as_ref().map(|(used_at, _)| *used_at)));
    let mut total = 0;
    for (latest, slot) in slots {
        total += latest.as_ref().map_or(0, |(_, entry)| size(entry));
        match latest {
            Some((_, entry)) if total <= capacity => all_but(&slot, entry.file_name().as_slice()),
            _ => {
                fs::remove_dir_all(&slot).ok();
            }
        }
    }
}

/// Finds the complete entry of a slot that was used last, with the time of that use.
fn latest_entry(slot: &Utf8Path) -> Option<(SystemTime, Utf8PathBuf)> {
    let used_at = |entry: &Utf8Path| entry.join(RECORD).metadata()?.modified();
    children(slot).filter_map(|entry| Some((used_at(&entry).ok()?, entry))).max()
}

fn size(folder: &Utf8Path) -> u64 {
    let files =
        WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|file| Some(file.metadata().ok()?.len())).sum()
}

fn children(dir: &Utf8Path) -> impl Iterator<Item = Utf8PathBuf> {
    dir.read_dir_utf8().into_iter().flatten().flatten().map(|child| child.into_path())
}
