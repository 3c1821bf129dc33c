//! Makes helpers of a package's programs.

use super::{Caveat, Package};
use crate::intake::archive::Entry;
use crate::model::{Helper, Protocol, Role};
use crate::workspace::helpers::Sources;
use crate::workspace::layout;
use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

impl Package {
    /// Adds a program that the problem cannot be judged without. It is a file or a folder.
    pub(super) fn add_program(
        &mut self,
        role: Role,
        path: &str,
        protocol: Protocol,
    ) -> Result<Helper> {
        let source = self.copy_program(role, path);
        let source = source.with_context(|| format!("cannot use its {role}, {path}"))?;
        Ok(Helper::new(source, protocol))
    }

    /// Copies a program's files, all or none, and returns the helper's path in the crate.
    fn copy_program(&mut self, role: Role, path: &str) -> Result<Utf8PathBuf> {
        let mut source = layout::helper_in_crate(&role.to_string());
        let mut copies: Vec<(Utf8PathBuf, Entry)> = Vec::new();
        if let Some(entry) = self.files.get(path) {
            source.set_extension(Utf8Path::new(path).extension().unwrap_or(""));
            copies.extend(self.headers(path));
            copies.push((source.clone(), entry));
        } else {
            let entries = self.files.under(path);
            ensure!(!path.is_empty() && !entries.is_empty(), "it is not in the package");
            copies.extend(
                entries.into_iter().map(|it| (source.join(&it.path[path.len() + 1..]), it)),
            );
        }
        let mut sources = Vec::new();
        for (copy, entry) in copies {
            sources.push((copy, self.files.read(&entry)?));
        }
        let own = sources.iter().map(|(copy, _)| copy.clone()).filter(|it| it.starts_with(&source));
        Sources::from_files(&source, own.collect())?;
        self.sources.extend(sources);
        self.caveats.push(Caveat::Program(source.clone()));
        Ok(source)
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
