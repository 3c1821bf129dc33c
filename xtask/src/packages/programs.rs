//! Makes helpers of a package's programs.

use super::files::folders;
use super::{Caveat, Package};
use crate::packages::archive::Entry;
use crate::workspace::helpers::Sources;
use crate::workspace::{Helper, Protocol, Role, layout};
use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use std::collections::BTreeMap;
use std::fmt::Display;

const TESTLIB: &str = "testlib.h";

/// The files of one program, by their paths in the crate.
#[derive(Debug)]
struct ProgramFiles {
    source: Utf8PathBuf,
    files: Vec<(Utf8PathBuf, Vec<u8>)>,
}

impl Package {
    /// Adds a program that the problem cannot be judged without. It is a file or a folder.
    pub(super) fn add_program(
        &mut self,
        role: Role,
        path: &str,
        protocol: Protocol,
    ) -> Result<Helper> {
        let program = self.read_program(role, path);
        let program = program.with_context(|| format!("cannot use its {role}, {path}"))?;
        if self.lacks_testlib(&program) {
            self.caveats.push(Caveat::NoTestlib(program.source.clone()));
        }
        Ok(self.keep(program, protocol))
    }

    /// Adds a program that the problem can do without, or says why not and returns `None`.
    pub(super) fn try_program(
        &mut self,
        role: Role,
        path: &str,
        protocol: Protocol,
    ) -> Option<Helper> {
        match self.read_program(role, path) {
            Err(error) => self.leave_out(path, error),
            Ok(program) if self.lacks_testlib(&program) => {
                self.leave_out(path, "the package lacks testlib.h")
            }
            Ok(program) if program.is_python_2() => self.leave_out(path, "it is in Python 2"),
            Ok(program) => return Some(self.keep(program, protocol)),
        }
        None
    }

    /// Reports a file or a folder as left out for a reason.
    pub(super) fn leave_out(&mut self, path: &str, why: impl Display) {
        for entry in self.files.under(path) {
            self.files.mark_used(&entry);
        }
        self.caveats.push(Caveat::unusable(path, why));
    }

    fn read_program(&mut self, role: Role, path: &str) -> Result<ProgramFiles> {
        let mut source = layout::helper_in_crate(&role.to_string());
        let mut entries = Vec::new();
        if let Some(entry) = self.files.get(path) {
            source.set_extension(Utf8Path::new(path).extension().unwrap_or(""));
            entries.extend(self.headers(&entry)?);
            entries.push((source.clone(), entry));
        } else {
            let inside = self.files.under(path);
            let first = inside.first().context("it is not in the package")?;
            let holds_all =
                |folder: &&str| inside.iter().all(|entry| entry.path.starts_with(folder));
            let folder = folders(&first.path).rfind(holds_all).unwrap_or("");
            entries.extend(
                inside
                    .iter()
                    .map(|entry| (source.join(&entry.path[folder.len()..]), entry.clone())),
            );
        }
        let mut files = Vec::new();
        for (copy, entry) in entries {
            let bytes = self.files.read(&entry)?;
            let is_free = self.sources.get(&copy).is_none_or(|other| *other == bytes);
            ensure!(
                is_free,
                "another of its programs has a different {}",
                copy.file_name().unwrap_or("")
            );
            files.push((copy, bytes));
        }
        let own =
            files.iter().map(|(copy, _)| copy.clone()).filter(|copy| copy.starts_with(&source));
        Sources::from_files(&source, own.collect())?;
        Ok(ProgramFiles { source, files })
    }

    fn keep(&mut self, ProgramFiles { source, files }: ProgramFiles, protocol: Protocol) -> Helper {
        self.sources.extend(files);
        self.caveats.push(Caveat::Program(source.clone()));
        Helper::new(source, protocol)
    }

    fn lacks_testlib(&self, program: &ProgramFiles) -> bool {
        let mut paths = self.sources.keys().chain(program.files.iter().map(|(path, _)| path));
        !paths.any(|path| path.ends_with(TESTLIB))
            && program
                .has_line(|line| included_name(line).is_some_and(|name| name.ends_with(TESTLIB)))
    }

    /// Lists the files that a program of one file includes, each with its path in the crate. They may
    /// be beside it, at the top, or in Polygon's `files`.
    fn headers(&mut self, program: &Entry) -> Result<Vec<(Utf8PathBuf, Entry)>> {
        let roots = [folders(&program.path).next_back().unwrap_or(""), "", "files/"];
        let mut headers: BTreeMap<String, Entry> = BTreeMap::new();
        // Each file that is still to be read, with its path from the program's folder.
        let mut unread = vec![(String::new(), program.clone())];
        while let Some((includer, entry)) = unread.pop() {
            let text = String::from_utf8_lossy(&self.files.archive.read(&entry)?).into_owned();
            for name in text.lines().filter_map(included_name) {
                let find = |path: &str| {
                    roots.iter().find_map(|root| self.files.get(&format!("{root}{path}")))
                };
                let Some(path) = beside(&includer, name) else {
                    let is_needed = beside(&entry.path, name)
                        .is_some_and(|path| self.files.get(&path).is_some());
                    ensure!(
                        !is_needed,
                        "it includes {name}, which is above it; move that beside it"
                    );
                    continue;
                };
                if !headers.contains_key(&path)
                    && let Some(header) = find(&path)
                {
                    headers.insert(path.clone(), header.clone());
                    unread.push((path, header));
                }
            }
        }
        Ok(headers
            .into_iter()
            .map(|(path, entry)| (layout::helper_in_crate(&path), entry))
            .collect())
    }
}

/// Returns the `a.h` of `#include "a.h"` or `#include <a.h>`.
fn included_name(line: &str) -> Option<&str> {
    let directive = line.trim_start_matches(['\u{feff}', ' ', '\t']).strip_prefix('#')?;
    directive.trim_start().strip_prefix("include")?.split(['"', '<', '>']).nth(1)
}

/// Returns the path of `name` from the folder of `file`, or `None` if it leads out of the top one.
fn beside(file: &str, name: &str) -> Option<String> {
    let mut parts: Vec<&str> = file.split('/').collect();
    parts.pop();
    for part in name.split('/').filter(|part| *part != ".") {
        if part == ".." {
            parts.pop()?;
        } else {
            parts.push(part);
        }
    }
    Some(parts.join("/"))
}

impl ProgramFiles {
    fn is_python_2(&self) -> bool {
        self.has_line(|line| line.starts_with("#!") && line.contains("python2"))
    }

    fn has_line(&self, is_wanted: fn(&str) -> bool) -> bool {
        self.files.iter().any(|(_, bytes)| String::from_utf8_lossy(bytes).lines().any(is_wanted))
    }
}
