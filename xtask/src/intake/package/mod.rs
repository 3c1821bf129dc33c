//! A whole problem from a package. Nothing in the package is run here.

mod kattis;
mod polygon;
mod xml;

use super::archive::{Archive, Entry};
use super::import::{Conflicts, Imported, import};
use super::pairing::CaseFiles;
use super::scaffold::{self, one_line};
use crate::model::{Problem, ProblemConfig, Profiles, is_device};
use crate::workspace::helpers::Sources;
use crate::workspace::{Workspace, files};
use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use std::collections::BTreeMap;
use std::num::NonZeroU32;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Kattis,
    Polygon,
}

/// What a package says of its problem.
#[derive(Debug)]
struct Package {
    config: ProblemConfig,
    cases: Vec<CaseFiles>,
    /// The sources of its helpers, by their paths in the new crate.
    files: Vec<(Utf8PathBuf, Vec<u8>)>,
    caveats: Vec<Caveat>,
}

/// Where the new problem is not all that the package is.
#[derive(Debug)]
pub enum Caveat {
    Scored,
    NoTimeLimit,
    /// So many tests are generated, and not in the package.
    MissingTests(usize),
    /// The samples have flags of their own, and are compared with those of the secret cases.
    SamplesHaveOwnFlags,
}

#[derive(Debug)]
pub struct Unpacked {
    pub problem: Problem,
    pub imported: Imported,
    pub caveats: Vec<Caveat>,
}

/// A package's files, by their paths from its top folder.
#[derive(Debug)]
struct Files {
    archive: Archive,
    entries: BTreeMap<String, Entry>,
}

/// Makes the whole problem, or nothing. Unless a judge is given, it gets the profile that is named
/// like its format, if there is one. `adjust` has the last word on its table.
pub fn unpack(
    workspace: &Workspace,
    name: &str,
    judge: Option<&str>,
    path: &Utf8Path,
    adjust: impl FnOnce(&mut ProblemConfig),
) -> Result<Unpacked> {
    let (format, mut source) = Files::open(Archive::open(path)?)?;
    let own_judge = Some(format.name()).filter(|it| workspace.profiles.get(it).is_ok());
    let config = ProblemConfig::new(name, judge.or(own_judge).unwrap_or(Profiles::DEFAULT));
    let mut package = match format {
        Format::Kattis => kattis::read(&mut source, config)?,
        Format::Polygon => polygon::read(&mut source, config)?,
    };
    ensure!(!package.cases.is_empty(), "it has no cases");
    package.config.title = one_line(&package.config.title);
    adjust(&mut package.config);
    let (problem, imported) = scaffold::create(workspace, name, &package.config, |problem| {
        // A header may be listed twice.
        for (path, bytes) in BTreeMap::from_iter(package.files.iter().cloned()) {
            write_file(problem, &path, &bytes)?;
        }
        import(
            workspace,
            problem,
            Conflicts::Kept,
            package.cases.iter().map(|case| case.read(&mut source.archive)),
        )
    })?;
    Ok(Unpacked { problem, imported, caveats: package.caveats })
}

/// Writes a helper's file under its own name, by which the package's other files know it.
fn write_file(problem: &Problem, path: &Utf8Path, bytes: &[u8]) -> Result<()> {
    ensure!(!(cfg!(windows) && path.iter().any(is_device)), "{path} names a device on Windows");
    let is_new = files::create(&problem.dir.join(path), bytes)?;
    ensure!(is_new, "{path} and another of its files have names that differ only in case");
    Ok(())
}

pub fn is_package(archive: &Archive) -> bool {
    !descriptors(archive).is_empty()
}

/// Finds the files that describe a package and are nearest the top, each with its folder.
fn descriptors(archive: &Archive) -> Vec<(Format, &str)> {
    let mut found = Vec::new();
    for format in [Format::Kattis, Format::Polygon] {
        let folders =
            archive.entries.iter().filter_map(|it| it.path.strip_suffix(format.descriptor()));
        found
            .extend(folders.filter(|it| it.is_empty() || it.ends_with('/')).map(|it| (format, it)));
    }
    let depth = |folder: &str| folder.matches('/').count();
    let top = found.iter().map(|(_, folder)| depth(folder)).min();
    found.retain(|(_, folder)| Some(depth(folder)) == top);
    found
}

impl Format {
    fn descriptor(self) -> &'static str {
        match self {
            Self::Kattis => "problem.yaml",
            Self::Polygon => "problem.xml",
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Kattis => "kattis",
            Self::Polygon => "polygon",
        }
    }
}

impl Files {
    fn open(archive: Archive) -> Result<(Format, Self)> {
        let (format, top) = match descriptors(&archive)[..] {
            [] => bail!("it has neither Kattis's problem.yaml nor Polygon's problem.xml"),
            [(_, one), .., (_, other)] if one != other => {
                bail!("it holds several problems, such as {one:?} and {other:?}; give one")
            }
            [(format, top), ..] => (format, top),
        };
        let inside = |entry: &Entry| {
            let path =
                entry.path.strip_prefix(top).filter(|it| it.split('/').all(is_plain_part))?;
            Some((path.to_string(), entry.with_path(path)))
        };
        let entries = archive.entries.iter().filter_map(inside).collect();
        Ok((format, Self { archive, entries }))
    }

    fn get(&self, path: &str) -> Option<Entry> {
        self.entries.get(path).cloned()
    }

    /// Lists the files under a folder, whose name ends in `/`.
    fn under(&self, folder: &str) -> Vec<Entry> {
        self.entries.values().filter(|entry| entry.path.starts_with(folder)).cloned().collect()
    }

    fn text(&mut self, path: &str) -> Result<Option<String>> {
        let Some(entry) = self.get(path) else { return Ok(None) };
        let bytes = xtask_text::normalise(self.archive.read(&entry)?);
        Ok(Some(String::from_utf8_lossy(&bytes).into()))
    }
}

impl Package {
    fn new(config: ProblemConfig) -> Self {
        Self { config, cases: Vec::new(), files: Vec::new(), caveats: Vec::new() }
    }

    /// Refuses a helper, among the files so far, that `verify` could not build.
    fn check_program(&self, source: &Utf8Path) -> Result<()> {
        let paths = self.files.iter().map(|(path, _)| path.clone());
        Sources::from_files(source, paths.filter(|path| path.starts_with(source)).collect())
            .map(drop)
    }
}

/// Tells whether a part of a path stays in the folder that it is joined to, on every system.
fn is_plain_part(part: &str) -> bool {
    !["", ".."].contains(&part) && !part.contains(':')
}

fn limit(name: &str, value: f64) -> Result<NonZeroU32> {
    let rounded = Some(value.ceil()).filter(|it| *it <= f64::from(u32::MAX));
    rounded
        .and_then(|it| NonZeroU32::new(it as u32))
        .with_context(|| format!("its {name} is {value}"))
}
