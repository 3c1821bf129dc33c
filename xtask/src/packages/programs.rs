//! Makes helpers of a package's programs.

use super::files::folders;
use super::{Caveat, Package};
use crate::packages::archive::Entry;
use crate::workspace::helpers::Sources;
use crate::workspace::{Helper, Protocol, Role, layout};
use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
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
            entries.extend(self.headers(path));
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
            && program.has_line(|line| line.starts_with("#include") && line.contains(TESTLIB))
    }

    /// Lists the headers that a program of one file may include, each with its path in the crate:
    /// those beside it, at the top, and in Polygon's `files`.
    fn headers(&self, program: &str) -> Vec<(Utf8PathBuf, Entry)> {
        let folders = [Utf8Path::new(program).parent(), Some("".into()), Some("files".into())];
        let header = |entry: Entry| {
            let path = Utf8Path::new(&entry.path);
            let is_header = matches!(path.extension(), Some("h" | "hpp"));
            let copy = layout::helper_in_crate(path.file_name()?);
            (is_header && folders.contains(&path.parent())).then_some((copy, entry))
        };
        self.files.under("").into_iter().filter_map(header).collect()
    }
}

impl ProgramFiles {
    fn is_python_2(&self) -> bool {
        self.has_line(|line| line.starts_with("#!") && line.contains("python2"))
    }

    fn has_line(&self, is_wanted: fn(&str) -> bool) -> bool {
        self.files.iter().any(|(_, bytes)| String::from_utf8_lossy(bytes).lines().any(is_wanted))
    }
}
