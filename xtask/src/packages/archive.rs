//! Lists and reads the files of a folder or a zip. Nothing outside it is ever read.

use anyhow::{Context, Result, anyhow, ensure};
use camino::Utf8Path;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::PathBuf;
use walkdir::WalkDir;
use zip::ZipArchive;

const MAX_BYTES: u64 = 1 << 30;
pub const MAX_FILES: usize = 20_000;
/// A longer chain of links is assumed to be a loop.
const MAX_LINKS: usize = 8;
const MAX_LINK_BYTES: u64 = 4096;
const BAD_LINK: &str = "it is a link that leads outside or nowhere; \
    put a copy of its target in its place, as `cp -RL` does";
const NOT_PLAIN: &str = "it is not one plain file";

#[derive(Debug)]
pub struct Archive {
    /// Every file but the hidden ones. A link is listed as the file that it leads to.
    pub entries: Vec<Entry>,
    reader: Reader,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// The path has `/` between its parts on every system.
    pub path: String,
    /// Where the bytes are, or why they cannot be read.
    content: Result<Content, &'static str>,
}

#[derive(Clone, Copy, Debug)]
struct Content {
    index: usize,
    size: u64,
}

#[derive(Debug)]
enum Reader {
    Folder(Vec<PathBuf>),
    Zip(ZipArchive<BufReader<File>>),
}

impl Archive {
    pub fn open(path: &Utf8Path) -> Result<Self> {
        let mut archive =
            if path.is_dir() { Self::open_folder(path)? } else { Self::open_zip(path)? };
        ensure!(archive.entries.len() <= MAX_FILES, "it holds more than {MAX_FILES} files");
        archive.entries.retain(|entry| !entry.path.split('/').any(is_hidden));
        let sizes = archive.entries.iter().filter_map(|entry| Some(entry.content.ok()?.size));
        let size = sizes.fold(0, u64::saturating_add);
        ensure!(size <= MAX_BYTES, "it unpacks to {size} bytes, and the limit is 1 GiB");
        Ok(archive)
    }

    pub fn read(&mut self, entry: &Entry) -> Result<Vec<u8>> {
        let bytes = match entry.content {
            Ok(content) => self.reader.read(content),
            Err(why) => Err(anyhow!(why)),
        };
        bytes.with_context(|| format!("cannot read {:?}", entry.path))
    }

    fn open_folder(root: &Utf8Path) -> Result<Self> {
        let real_root = fs::canonicalize(root)?;
        let mut paths = Vec::new();
        let mut entries = Vec::new();
        let mut walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        while entries.len() <= MAX_FILES
            && let Some(found) = walk.next()
        {
            let (path, is_dir) = match found {
                Ok(entry) => (entry.path().to_owned(), entry.file_type().is_dir()),
                // A dangling or circular link is listed, but cannot be read.
                Err(error) => match error.path().filter(|path| path.is_symlink()) {
                    Some(path) => (path.to_owned(), false),
                    None => return Err(error.into()),
                },
            };
            let name = decode_path(path.strip_prefix(root)?.as_os_str().as_encoded_bytes());
            let is_inside = fs::canonicalize(&path).is_ok_and(|real| real.starts_with(&real_root));
            if is_dir && is_inside && !name.split('/').any(is_hidden) {
                continue;
            }
            if is_dir {
                walk.skip_current_dir();
            }
            let content = if !is_inside {
                Err(BAD_LINK)
            } else if let Ok(file) = fs::metadata(&path)
                && file.is_file()
            {
                Ok(Content { index: paths.len(), size: file.len() })
            } else {
                Err(NOT_PLAIN)
            };
            entries.push(Entry { path: name, content });
            paths.push(path);
        }
        Ok(Self { entries, reader: Reader::Folder(paths) })
    }

    fn open_zip(path: &Utf8Path) -> Result<Self> {
        let file = BufReader::new(File::open(path).with_context(|| format!("cannot read {path}"))?);
        let mut zip = ZipArchive::new(file).context("it is neither a folder nor a zip")?;
        ensure!(zip.len() <= 2 * MAX_FILES, "it holds more than {MAX_FILES} files");
        let copies = count_names(path, zip.central_directory_start())?;
        let mut entries = Vec::new();
        let mut links = Vec::new();
        for index in 0..zip.len() {
            let file = zip.by_index_raw(index)?;
            let path = decode_path(file.name_raw());
            let content = Content { index, size: file.size() };
            if copies.get(file.name_raw()) > Some(&1) && !path.ends_with('/') {
                entries.extend(vec![Entry { path, content: Err(NOT_PLAIN) }; 2]);
            } else if file.is_symlink() {
                links.push((path, content));
            } else if !path.ends_with('/') {
                entries.push(Entry { path, content: Ok(content) });
            }
        }
        let mut archive = Self { entries, reader: Reader::Zip(zip) };
        archive.follow_zip_links(links)?;
        Ok(archive)
    }

    /// Lists what each link leads to under the link's own path. A link in a zip is a file that
    /// holds its target's path.
    fn follow_zip_links(&mut self, links: Vec<(String, Content)>) -> Result<()> {
        let mut pending = Vec::new();
        for (path, content) in links {
            let mut target = None;
            if content.size < MAX_LINK_BYTES {
                target = resolve_link(&path, &decode_path(&self.reader.read(content)?));
            }
            pending.push((path, target));
        }
        // A link to a link has to wait until that one has been followed.
        for _ in 0..MAX_LINKS {
            for (path, target) in std::mem::take(&mut pending) {
                let aliases =
                    target.as_ref().map_or(Vec::new(), |target| self.aliases(&path, target));
                if aliases.is_empty() {
                    pending.push((path, target));
                }
                self.entries.extend(aliases);
            }
        }
        self.entries
            .extend(pending.into_iter().map(|(path, _)| Entry { path, content: Err(BAD_LINK) }));
        Ok(())
    }

    /// Returns the files at or under `target`, with the paths that they have through `link`.
    fn aliases(&self, link: &str, target: &str) -> Vec<Entry> {
        let alias = |entry: &Entry| {
            let rest = entry.path.strip_prefix(target)?;
            let is_under = rest.is_empty() || rest.starts_with('/');
            is_under.then(|| entry.with_path(&format!("{link}{rest}")))
        };
        let allowed = (MAX_FILES + 1).saturating_sub(self.entries.len());
        self.entries.iter().filter_map(alias).take(allowed).collect()
    }
}

impl Entry {
    pub fn with_path(&self, path: &str) -> Self {
        Self { path: path.into(), content: self.content }
    }

    /// Returns why the file cannot be read, or `None` if it can.
    pub fn why_unreadable(&self) -> Option<&'static str> {
        self.content.err()
    }
}

impl Reader {
    fn read(&mut self, Content { index, size }: Content) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match self {
            Self::Folder(paths) => {
                File::open(&paths[index])?.take(size + 1).read_to_end(&mut bytes)?
            }
            Self::Zip(zip) => zip.by_index(index)?.take(size + 1).read_to_end(&mut bytes)?,
        };
        ensure!(bytes.len() as u64 == size, "it does not have the size that it claims");
        Ok(bytes)
    }
}

/// Counts each name in a zip's central directory, since the zip crate hides duplicates.
fn count_names(path: &Utf8Path, directory_start: u64) -> Result<HashMap<Vec<u8>, usize>> {
    const SIGNATURE: &[u8] = b"PK\x01\x02";
    const LENGTH_OFFSETS: [usize; 3] = [28, 30, 32];
    let mut file = BufReader::new(File::open(path)?);
    file.seek(SeekFrom::Start(directory_start))?;
    let mut counts = HashMap::new();
    let mut header = [0; 46];
    while file.read_exact(&mut header).is_ok() && header.starts_with(SIGNATURE) {
        let [name, extra, comment] =
            LENGTH_OFFSETS.map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
        let mut name = vec![0; name.into()];
        file.read_exact(&mut name)?;
        file.seek_relative(i64::from(extra) + i64::from(comment))?;
        *counts.entry(name).or_default() += 1;
    }
    Ok(counts)
}

/// Returns the path that a link leads to, or `None` if that is outside the archive.
fn resolve_link(link: &str, target: &str) -> Option<String> {
    if target.starts_with('/') {
        return None;
    }
    let mut parts: Vec<&str> = link.split('/').collect();
    parts.pop();
    for part in target.split('/') {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

fn decode_path(name: &[u8]) -> String {
    xtask_text::decode_file_name(name).replace('\\', "/")
}

/// Returns true for what macOS adds to a zip, and for any dotfile but Kattis's `.timelimit`.
fn is_hidden(part: &str) -> bool {
    part == "__MACOSX" || part.starts_with('.') && ![".", "..", ".timelimit"].contains(&part)
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Entry {
        /// Returns an entry for an empty file, for the tests of pairing.
        pub fn empty(path: &str) -> Self {
            Self { path: path.into(), content: Ok(Content { index: 0, size: 0 }) }
        }
    }

    #[test]
    fn a_link_resolves_only_inside_the_archive() {
        for (link, target, expected) in [
            ("a/1.in", "2.in", Some("a/2.in")),
            ("a/b/1.in", "./../c//2.in", Some("a/c/2.in")),
            ("1.in", "raw/../raw/text", Some("raw/text")),
            ("a/1.in", "../../a/2.in", None),
            ("1.in", "/2.in", None),
        ] {
            assert_eq!(resolve_link(link, target).as_deref(), expected, "{link} to {target}");
        }
    }
}
