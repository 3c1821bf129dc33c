//! Gives a format's reader the files of a package, and accounts for each of them.
//!
//! A reader need not list what it cannot use. Every file and every key that it has neither read nor
//! declared harmless is reported as left out.

use super::Caveat;
use super::tree::Node;
use crate::packages::archive::{Archive, Entry};
use anyhow::{Context, Result, ensure};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;

const MAX_KEYS_BYTES: usize = 4 << 20;
/// Files that bear on no verdict in any format. The patterns are those of [`Files::ignore`].
const DOCUMENTS: &[&str] = &[
    "*.md",
    "*.tex",
    "*.pdf",
    "*.png",
    "*.jpg",
    "*.jpeg",
    "*.svg",
    "README",
    "README.txt",
    "LICENSE",
];

#[derive(Debug)]
pub struct Files {
    pub archive: Archive,
    /// The files by their paths from the package's top folder.
    entries: BTreeMap<String, Entry>,
    used: BTreeSet<String>,
    key_files: Vec<(String, Rc<Node>)>,
}

impl Files {
    pub fn new(archive: Archive, top: &str) -> Self {
        let entries = inside(&archive.entries, top);
        let mut files = Self { archive, entries, used: BTreeSet::new(), key_files: Vec::new() };
        files.ignore(DOCUMENTS);
        files
    }

    /// Takes a folder for the top one, and forgets the files outside it.
    pub fn enter(&mut self, folder: &str) {
        self.entries = inside(&self.under(""), folder);
        self.ignore(DOCUMENTS);
    }

    pub fn get(&self, path: &str) -> Option<Entry> {
        self.entries.get(path).cloned()
    }

    /// Lists the files at or under a path. The empty path is the whole package.
    pub fn under(&self, path: &str) -> Vec<Entry> {
        let is_under = |entry: &&Entry| path.is_empty() || is_at_or_under(&entry.path, path);
        self.entries.values().filter(is_under).cloned().collect()
    }

    pub fn read(&mut self, entry: &Entry) -> Result<Vec<u8>> {
        self.mark_used(entry);
        self.archive.read(entry)
    }

    pub fn mark_used(&mut self, entry: &Entry) {
        self.used.insert(entry.path.clone());
    }

    pub fn text(&mut self, path: &str) -> Result<Option<String>> {
        let Some(entry) = self.get(path) else { return Ok(None) };
        let bytes = xtask_text::normalise(self.read(&entry)?);
        Ok(Some(String::from_utf8_lossy(&bytes).into()))
    }

    /// Parses a file of keys. One that is missing is read as an empty text.
    pub fn keys(&mut self, path: &str, parse: impl Fn(&str) -> Result<Node>) -> Result<Rc<Node>> {
        let text = self.text(path)?.unwrap_or_default();
        ensure!(text.len() <= MAX_KEYS_BYTES, "{path} is over {} MiB", MAX_KEYS_BYTES >> 20);
        let root = Rc::new(parse(&text).with_context(|| format!("cannot read {path}"))?);
        self.key_files.push((path.into(), root.clone()));
        Ok(root)
    }

    /// Counts files as used, since they bear on no verdict. A pattern is a file, a folder, or
    /// `*` and the end of a name.
    pub fn ignore(&mut self, patterns: &[&str]) {
        let matches = |path: &&String| {
            patterns.iter().any(|pattern| match pattern.strip_prefix('*') {
                Some(end) => path.ends_with(end),
                None => is_at_or_under(path, pattern),
            })
        };
        self.used.extend(self.entries.keys().filter(matches).cloned());
    }

    /// Lists what has not been used. A key is named for the first file that has it, and a folder
    /// stands for its files if none of them is used.
    pub fn left_out(&self) -> Vec<Caveat> {
        let mut caveats = Vec::new();
        let mut named = HashSet::new();
        for (file, root) in &self.key_files {
            let keys =
                Vec::from_iter(root.unread().into_iter().filter(|key| named.insert(key.clone())));
            if !keys.is_empty() {
                caveats.push(Caveat::UnusedKeys { file: file.clone(), keys });
            }
        }
        let used_folders: HashSet<&str> = self.used.iter().flat_map(|path| folders(path)).collect();
        let mut unused = BTreeSet::new();
        for (path, entry) in self.entries.iter().filter(|(path, _)| !self.used.contains(*path)) {
            match (
                folders(path).find(|folder| !used_folders.contains(folder)),
                entry.why_unreadable(),
            ) {
                (Some(folder), _) => {
                    unused.insert(folder.to_string());
                }
                (None, None) => {
                    unused.insert(path.clone());
                }
                (None, Some(why)) => caveats.push(Caveat::unusable(path, why)),
            }
        }
        if !unused.is_empty() {
            caveats.push(Caveat::UnusedFiles(unused.into_iter().collect()));
        }
        caveats
    }
}

/// Returns the files that are in a folder, by their paths from there.
fn inside(entries: &[Entry], folder: &str) -> BTreeMap<String, Entry> {
    let mut found = BTreeMap::new();
    for entry in entries {
        if let Some(path) = entry.path.strip_prefix(folder)
            && path.split('/').all(is_plain_part)
        {
            found.insert(path.to_string(), entry.with_path(path));
        }
    }
    found
}

/// Returns the folders that hold a file, outermost first. Each ends in `/`.
pub fn folders(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..=at])
}

fn is_at_or_under(path: &str, place: &str) -> bool {
    path.strip_prefix(place).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Returns true if a part of a path stays in the folder that it is joined to, on every system.
fn is_plain_part(part: &str) -> bool {
    !["", ".."].contains(&part) && !part.contains(':')
}
