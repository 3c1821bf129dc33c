//! Finds a problem's helpers, and the source files of each.

use super::{Helper, Problem, Protocol, Role, layout};
use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Rust,
    C,
    Cpp,
    Python,
    /// The helper is a folder with the scripts `build` and `run`, as Kattis allows.
    Scripts,
}

#[derive(Debug)]
pub struct Sources {
    pub language: Language,
    /// The file where the program starts, or for C and C++ every file that is compiled.
    pub roots: Vec<Utf8PathBuf>,
    /// Every file of the helper, which may be a whole folder.
    pub all: Vec<Utf8PathBuf>,
}

/// Returns the helper that the manifest names, or else `stress/ROLE.rs` if that exists.
pub fn find(problem: &Problem, role: Role) -> Option<Helper> {
    if let Some(helper) = problem.config.helper(role) {
        return Some(Helper { source: problem.dir.join(&helper.source), ..helper.clone() });
    }
    let default = layout::helper(problem, role);
    if default.exists() { Some(Helper::new(default, Protocol::Testlib)) } else { None }
}

impl Language {
    pub fn of(file: &Utf8Path) -> Option<Self> {
        match file.extension()? {
            "rs" => Some(Self::Rust),
            "c" => Some(Self::C),
            "cpp" | "cc" | "cxx" | "c++" | "C" => Some(Self::Cpp),
            "py" | "py3" => Some(Self::Python),
            _ => None,
        }
    }
}

impl Sources {
    pub fn read(path: &Utf8Path) -> Result<Self> {
        ensure!(path.exists(), "there is no such file");
        let mut all = Vec::new();
        let entries = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name();
        for entry in entries {
            let entry = entry?;
            if entry.file_type().is_file() {
                all.push(entry.into_path().try_into()?);
            }
        }
        Self::from_files(path, all)
    }

    /// Finds the language and the roots of a helper, given all the files at or under `path`.
    pub fn from_files(path: &Utf8Path, all: Vec<Utf8PathBuf>) -> Result<Self> {
        if ["build", "run"].iter().any(|script| all.contains(&path.join(script))) {
            return Ok(Self { language: Language::Scripts, roots: vec![path.into()], all });
        }
        let mut roots: Vec<Utf8PathBuf> =
            all.iter().filter(|file| Language::of(file).is_some()).cloned().collect();
        let language = roots
            .first()
            .and_then(|file| Language::of(file))
            .context("it is not Rust, C, C++ or Python")?;
        ensure!(
            roots.iter().all(|file| Language::of(file) == Some(language)),
            "it mixes languages"
        );
        if roots.len() > 1 && matches!(language, Language::Rust | Language::Python) {
            roots.retain(|root| matches!(root.file_stem(), Some("main" | "__main__")));
            ensure!(roots.len() == 1, "of its several files, exactly one must be called main");
        }
        Ok(Self { language, roots, all })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_files_of_a_helper_give_its_language_and_roots() {
        for (files, expected) in [
            ("h/a.cpp h/b.cc h/c.h", r#"Cpp ["h/a.cpp", "h/b.cc"]"#),
            ("h/a.py h/__main__.py", r#"Python ["h/__main__.py"]"#),
            ("h/a.rs h/notes.txt", r#"Rust ["h/a.rs"]"#),
            ("h/a.java h/run", r#"Scripts ["h"]"#),
            ("h/a.rs h/b.rs", "of its several files, exactly one must be called main"),
            ("h/a.c h/b.py", "it mixes languages"),
            ("h/a.java", "it is not Rust, C, C++ or Python"),
        ] {
            let found =
                match Sources::from_files("h".into(), files.split(' ').map(Into::into).collect()) {
                    Ok(sources) => format!("{:?} {:?}", sources.language, sources.roots),
                    Err(error) => error.to_string(),
                };
            assert_eq!(found, expected);
        }
    }
}
