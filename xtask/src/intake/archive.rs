//! The files of a folder or a zip. Nothing outside it is ever read.

use anyhow::{Context, Result, ensure};
use cargo_metadata::camino::Utf8Path;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::PathBuf;
use walkdir::WalkDir;
use zip::ZipArchive;

const MAX_BYTES: u64 = 1 << 30;
pub const MAX_FILES: usize = 20_000;
/// A longer chain of links is taken for a loop.
const MAX_LINKS: usize = 8;

pub struct Archive {
    /// Without what file managers leave, and with each link as the file that it leads to.
    pub entries: Vec<Entry>,
    store: Store,
}

#[derive(Clone)]
pub struct Entry {
    /// With `/` between its parts.
    pub path: String,
    /// Nothing for a device, a link that leads outside, or one of two files of the same name.
    content: Option<Content>,
}

#[derive(Clone, Copy)]
struct Content {
    index: usize,
    size: u64,
}

enum Store {
    Folder(Vec<PathBuf>),
    Zip(Zip),
}

type Zip = ZipArchive<BufReader<File>>;

impl Archive {
    pub fn open(path: &Utf8Path) -> Result<Self> {
        let mut archive = if path.is_dir() { Self::folder(path)? } else { Self::zip(path)? };
        ensure!(archive.entries.len() <= MAX_FILES, "it holds more than {MAX_FILES} files");
        archive.entries.retain(|entry| !entry.path.split('/').any(is_litter));
        let sizes = archive.entries.iter().filter_map(|entry| Some(entry.content?.size));
        let size = sizes.fold(0, u64::saturating_add);
        ensure!(size <= MAX_BYTES, "it unpacks to {size} bytes, and the limit is 1 GiB");
        Ok(archive)
    }

    pub fn read(&mut self, entry: &Entry) -> Result<Vec<u8>> {
        let content = entry.content.context("it is not one plain file inside the data");
        content
            .and_then(|it| self.store.read(it))
            .with_context(|| format!("cannot read {:?}", entry.path))
    }

    fn folder(root: &Utf8Path) -> Result<Self> {
        let real_root = fs::canonicalize(root)?;
        let (mut paths, mut entries) = (Vec::new(), Vec::new());
        let mut walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        while let Some(found) = walk.next().filter(|_| entries.len() <= MAX_FILES) {
            let (path, is_dir) = match found {
                Ok(entry) => (entry.path().to_owned(), entry.file_type().is_dir()),
                // A link that leads nowhere, or in a loop.
                Err(error) => match error.path().filter(|path| path.is_symlink()) {
                    Some(path) => (path.to_owned(), false),
                    None => return Err(error.into()),
                },
            };
            let name = decode(path.strip_prefix(root)?.as_os_str().as_encoded_bytes());
            let is_inside = fs::canonicalize(&path).is_ok_and(|real| real.starts_with(&real_root));
            if is_dir && is_inside && !name.split('/').any(is_litter) {
                continue;
            }
            if is_dir {
                walk.skip_current_dir();
            }
            let file = fs::metadata(&path).ok().filter(|it| is_inside && it.is_file());
            let content = file.map(|file| Content { index: paths.len(), size: file.len() });
            entries.push(Entry { path: name, content });
            paths.push(path);
        }
        Ok(Self { entries, store: Store::Folder(paths) })
    }

    fn zip(path: &Utf8Path) -> Result<Self> {
        let file = BufReader::new(File::open(path).with_context(|| format!("cannot read {path}"))?);
        let mut zip = ZipArchive::new(file).context("it is neither a folder nor a zip")?;
        ensure!(zip.len() <= 2 * MAX_FILES, "it holds more than {MAX_FILES} files");
        let copies = count_names(path, zip.central_directory_start())?;
        let (mut entries, mut links) = (Vec::new(), Vec::new());
        for index in 0..zip.len() {
            let file = zip.by_index_raw(index)?;
            let (path, content) = (decode(file.name_raw()), Content { index, size: file.size() });
            if copies.get(file.name_raw()) > Some(&1) && !path.ends_with('/') {
                entries.extend(vec![Entry { path, content: None }; 2]);
            } else if file.is_symlink() {
                links.push((path, content));
            } else if !path.ends_with('/') {
                entries.push(Entry { path, content: Some(content) });
            }
        }
        let mut archive = Self { entries, store: Store::Zip(zip) };
        archive.follow_zip_links(links)?;
        Ok(archive)
    }

    /// A link in a zip is a file that holds the path that it leads to.
    fn follow_zip_links(&mut self, links: Vec<(String, Content)>) -> Result<()> {
        let mut waiting = Vec::new();
        for (path, content) in links {
            let target = (content.size < 4096).then(|| self.store.read(content)).transpose()?;
            waiting.push((target.and_then(|target| resolve(&path, &decode(&target))), path));
        }
        for _ in 0..MAX_LINKS {
            waiting.retain(|(target, path)| {
                let room = (MAX_FILES + 1).saturating_sub(self.entries.len());
                let aliases = self.entries.iter().filter_map(|entry| {
                    let rest = entry.path.strip_prefix(target.as_ref()?)?;
                    let alias = Entry { path: format!("{path}{rest}"), content: entry.content };
                    (rest.is_empty() || rest.starts_with('/')).then_some(alias)
                });
                let aliases: Vec<Entry> = aliases.take(room).collect();
                let leads_nowhere = aliases.is_empty();
                self.entries.extend(aliases);
                leads_nowhere
            });
        }
        self.entries.extend(waiting.into_iter().map(|(_, path)| Entry { path, content: None }));
        Ok(())
    }
}

impl Entry {
    pub fn with_path(&self, path: &str) -> Self {
        Self { path: path.into(), content: self.content }
    }

    pub fn is_readable(&self) -> bool {
        self.content.is_some()
    }
}

impl Store {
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

/// How often each name stands in a zip's directory. The zip crate shows only the last of them.
fn count_names(path: &Utf8Path, directory_start: u64) -> Result<HashMap<Vec<u8>, usize>> {
    const SIGNATURE: &[u8] = b"PK\x01\x02";
    const LENGTHS_AT: [usize; 3] = [28, 30, 32];
    let mut file = BufReader::new(File::open(path)?);
    file.seek(SeekFrom::Start(directory_start))?;
    let (mut counts, mut header) = (HashMap::new(), [0; 46]);
    while file.read_exact(&mut header).is_ok() && header.starts_with(SIGNATURE) {
        let [name, extra, comment] =
            LENGTHS_AT.map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
        let mut name = vec![0; name.into()];
        file.read_exact(&mut name)?;
        file.seek_relative(i64::from(extra) + i64::from(comment))?;
        *counts.entry(name).or_default() += 1;
    }
    Ok(counts)
}

/// Where a link leads, unless that is outside the archive.
fn resolve(link: &str, target: &str) -> Option<String> {
    let mut parts: Vec<&str> = link.split('/').collect();
    parts.pop().filter(|_| !target.starts_with('/'))?;
    for part in target.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

fn decode(name: &[u8]) -> String {
    xtask_text::decode_file_name(name).replace('\\', "/")
}

fn is_litter(part: &str) -> bool {
    part == "__MACOSX" || part.starts_with('.') && ![".", "..", ".timelimit"].contains(&part)
}
