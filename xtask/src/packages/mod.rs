//! Other tools' formats in, a problem out. Nothing in a package is run here.

pub mod archive;
pub mod cargo_compete;
mod files;
mod hydro;
mod kattis;
mod library_checker;
pub mod pairing;
mod polygon;
mod programs;
#[cfg(test)]
mod tests;
mod toml;
mod tree;
mod xml;
mod yaml;

use crate::workspace::import::{Conflicts, Imported, import};
use crate::workspace::{Problem, ProblemConfig, Profiles, Workspace, is_device, one_line};
use anyhow::{Context, Result, bail, ensure};
use archive::Archive;
use camino::{Utf8Path, Utf8PathBuf};
use files::Files;
use pairing::CaseFiles;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::num::NonZeroU32;

/// Where one folder has the descriptors of several formats, the first counts.
const FORMATS: [Format; 4] =
    [kattis::FORMAT, polygon::FORMAT, library_checker::FORMAT, hydro::FORMAT];

/// With these full marks, every score is AC.
const ANY_SCORE: [f64; 1] = [0.0];

#[derive(Clone, Copy, Debug)]
struct Format {
    /// The problem gets the judge profile of this name, if there is one.
    name: &'static str,
    /// A package has one of these files in its top folder.
    descriptors: &'static [&'static str],
    read: fn(&mut Package) -> Result<()>,
}

/// A package's files, and what its format's reader makes of them.
#[derive(Debug)]
pub struct Package {
    /// The folder or the zip that the user gave.
    origin: Utf8PathBuf,
    files: Files,
    pub config: ProblemConfig,
    /// Whether the time limit in `config` is only a stand-in, since the format has no default.
    pub lacks_time_limit: bool,
    cases: Vec<CaseFiles>,
    /// The sources of its helpers, by their paths in the new crate.
    sources: BTreeMap<Utf8PathBuf, Vec<u8>>,
    pub caveats: Vec<Caveat>,
}

/// Where the new problem is not all that the package is, or what else the user must know.
#[derive(Debug)]
pub enum Caveat {
    Scored,
    /// The cases have different limits of this kind, and all get the largest.
    LimitsDiffer(&'static str),
    /// Some tests have no answer, and there is no reference to give one.
    NoAnswers,
    /// The tests with these numbers are generated, and not in the package.
    MissingTests(Vec<usize>),
    /// The samples have flags of their own, and are compared with those of the secret cases.
    SamplesHaveOwnFlags,
    /// The checker is a shell command.
    ShellChecker,
    /// The relative and the absolute tolerance differ, or only one is given.
    OneTolerance,
    /// Line breaks now count, so that the case of `Yes` and `No` still does.
    MindsLineBreaks,
    /// The helper at this path in the crate is somebody else's code.
    Program(Utf8PathBuf),
    /// The helper at this path includes `testlib.h`, which its judge supplies.
    NoTestlib(Utf8PathBuf),
    Unusable {
        name: String,
        why: String,
    },
    UnusedKeys {
        file: String,
        keys: Vec<String>,
    },
    UnusedFiles(Vec<String>),
}

/// Reads the package at `path`, for a problem of this name. Unless a judge is given, it gets the
/// profile that is named like its format, if there is one.
pub fn read(
    workspace: &Workspace,
    name: &str,
    judge: Option<&str>,
    path: &Utf8Path,
) -> Result<Package> {
    let archive = Archive::open(path)?;
    let (format, top) = only_package(&archive)?;
    let own_judge =
        if workspace.profiles.get(format.name).is_ok() { format.name } else { Profiles::DEFAULT };
    let mut package = Package {
        origin: path.into(),
        files: Files::new(archive, &top),
        config: ProblemConfig::new(name, judge.unwrap_or(own_judge)),
        lacks_time_limit: false,
        cases: Vec::new(),
        sources: BTreeMap::new(),
        caveats: Vec::new(),
    };
    (format.read)(&mut package)?;

    let Package { files, config, cases, caveats, .. } = &mut package;
    if cases.is_empty() {
        // A link to them that cannot be followed is the better thing to name.
        for entry in files.under("").iter().filter(|entry| entry.why_unreadable().is_some()) {
            files.read(entry).context("it has no cases")?;
        }
        bail!("it has no cases");
    }
    for entry in cases.iter().flat_map(|case| case.answer.iter().chain([&case.input])) {
        files.mark_used(entry);
    }
    caveats.extend(files.left_out());
    config.title = one_line(&config.title);
    Ok(package)
}

/// Writes a helper's file under its own name, by which the package's other files know it.
fn write_file(problem: &Problem, path: &Utf8Path, bytes: &[u8]) -> Result<()> {
    ensure!(!(cfg!(windows) && path.iter().any(is_device)), "{path} names a device on Windows");
    let is_new = crate::workspace::files::create(&problem.dir.join(path), bytes)?;
    ensure!(is_new, "{path} and another of its files have names that differ only in case");
    Ok(())
}

pub fn is_package(archive: &Archive) -> bool {
    !descriptors(archive).is_empty()
}

/// Returns the format and the top folder of the archive's package, which must be its only one.
fn only_package(archive: &Archive) -> Result<(Format, String)> {
    let found = descriptors(archive);
    let Some(&(format, top)) = found.first() else {
        let names = FORMATS.map(|format| format!("{} ({})", format.descriptors[0], format.name));
        bail!("it is no package, since it has none of {}", names.join(", "));
    };
    if let Some((_, other)) = found.iter().find(|(_, other)| *other != top) {
        bail!("it holds several problems, such as {top:?} and {other:?}; give one");
    }
    if format.name == kattis::FORMAT.name && hydro::is_export(archive, top) {
        return Ok((hydro::FORMAT, top.into()));
    }
    Ok((format, top.into()))
}

/// Finds the files that describe a package and are nearest the top, each with its folder.
fn descriptors(archive: &Archive) -> Vec<(Format, &str)> {
    let mut found = Vec::new();
    for format in FORMATS {
        for descriptor in format.descriptors {
            let folders =
                archive.entries.iter().filter_map(|entry| entry.path.strip_suffix(descriptor));
            let folders = folders.filter(|folder| folder.is_empty() || folder.ends_with('/'));
            found.extend(folders.map(|folder| (format, folder)));
        }
    }
    let depth = |folder: &str| folder.matches('/').count();
    let top = found.iter().map(|(_, folder)| depth(folder)).min();
    found.retain(|(_, folder)| Some(depth(folder)) == top);
    found
}

impl Caveat {
    fn unusable(name: &str, why: impl Display) -> Self {
        Self::Unusable { name: name.into(), why: format!("{why:#}") }
    }
}

impl Package {
    /// Gives a new problem the package's helpers and cases.
    pub fn write_into(&mut self, workspace: &Workspace, problem: &Problem) -> Result<Imported> {
        for (path, bytes) in &self.sources {
            write_file(problem, path, bytes)?;
        }
        let cases = self.cases.iter().map(|case| case.read(&mut self.files.archive));
        import(workspace, problem, Conflicts::Kept, cases)
    }

    fn set_title(&mut self, title: Option<&str>) {
        if let Some(title) = title {
            self.config.title = title.into();
        }
    }

    /// Tells the checker and the interactor which scores are AC.
    fn set_full_marks(&mut self, mut full_marks: Vec<f64>) {
        full_marks.sort_by(f64::total_cmp);
        full_marks.dedup();
        for helper in self.config.checker.iter_mut().chain(&mut self.config.interactor) {
            helper.full_marks.clone_from(&full_marks);
        }
    }

    fn set_time_limit(&mut self, seconds: Option<f64>) -> Result<()> {
        match seconds {
            Some(seconds) => {
                self.config.time_limit_ms = limit("time limit", (1000.0 * seconds).round())?
            }
            None => self.lacks_time_limit = true,
        }
        Ok(())
    }
}

/// Rounds a limit up to a whole number, and refuses one that a problem's table cannot hold.
fn limit(name: &str, value: f64) -> Result<NonZeroU32> {
    let rounded = value.ceil();
    ensure!((1.0..=f64::from(u32::MAX)).contains(&rounded), "its {name} is {value}");
    Ok(NonZeroU32::try_from(rounded as u32)?)
}
