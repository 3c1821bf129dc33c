//! Finds a problem's helpers, and the source files of each.

use super::{Helper, Problem, Protocol, Role, layout, relative};
use crate::shell::xtask_command;
use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};

const EXTENSIONS: [(&str, Language); 9] = [
    ("rs", Language::Rust),
    ("c", Language::C),
    ("cpp", Language::Cpp),
    ("cc", Language::Cpp),
    ("cxx", Language::Cpp),
    ("c++", Language::Cpp),
    ("C", Language::Cpp),
    ("py", Language::Python),
    ("py3", Language::Python),
];
const SCRIPTS: [&str; 2] = ["build", "run"];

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

/// Returns the helper that the manifest names, or else the first of [`named_after`].
pub fn find(problem: &Problem, role: Role) -> Option<Helper> {
    if let Some(helper) = problem.config.helper(role) {
        return Some(Helper { source: problem.dir.join(&helper.source), ..helper.clone() });
    }
    named_after(&problem.dir, role)
        .into_iter()
        .next()
        .map(|source| Helper::new(source, Protocol::Testlib))
}

/// Fails if a role has two helpers by name, and the manifest does not choose.
pub fn ensure_only_one(problem: &Problem, role: Role) -> Result<()> {
    if problem.config.helper(role).is_none()
        && let [one, other, ..] = &named_after(&problem.dir, role)[..]
    {
        let set = xtask_command([
            "set",
            &problem.name,
            &format!("{role}.source={}", relative(&problem.dir, other)),
        ]);
        let [one, other] = [one, other].map(|path| problem.relative(path));
        bail!("{one} and {other} are both the {role}; remove one, or choose, as in `{set}`");
    }
    Ok(())
}

/// Lists the paths at which a helper is found by its name, whether or not one is there.
pub fn usual_paths(problem: &Problem, role: Role) -> Vec<Utf8PathBuf> {
    let folder = layout::helper(problem, role).with_extension("");
    in_each_language(&folder).chain(entry_points(&folder)).collect()
}

fn in_each_language(path: &Utf8Path) -> impl Iterator<Item = Utf8PathBuf> + use<> {
    EXTENSIONS.map(|(extension, _)| path.with_extension(extension)).into_iter()
}

/// Lists the files of which any makes a folder a program, and not just the modules of one.
fn entry_points(folder: &Utf8Path) -> impl Iterator<Item = Utf8PathBuf> {
    in_each_language(&folder.join("main")).chain(SCRIPTS.map(|script| folder.join(script)))
}

/// Lists the programs in a crate's `stress` that are called as a role is: a source file, or a folder.
pub fn named_after(dir: &Utf8Path, role: Role) -> Vec<Utf8PathBuf> {
    let folder = dir.join(layout::helper_in_crate(""));
    let entries = folder.read_dir_utf8().into_iter().flatten().flatten();
    let mut paths: Vec<Utf8PathBuf> = entries.map(|entry| entry.into_path()).collect();
    paths.retain(|path| {
        let has_entry_point = || entry_points(path).any(|file| file.is_file());
        path.file_stem() == Some(role.name()) && (Language::of(path).is_some() || has_entry_point())
    });
    paths.sort();
    paths
}

impl Language {
    pub fn of(file: &Utf8Path) -> Option<Self> {
        let found = EXTENSIONS.iter().find(|(extension, _)| file.extension() == Some(extension));
        found.map(|&(_, language)| language)
    }
}

impl Sources {
    pub fn read(path: &Utf8Path) -> Result<Self> {
        ensure!(path.exists(), "there is no such file; mend `source` in the problem's table");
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
        if SCRIPTS.iter().any(|script| all.contains(&path.join(script))) {
            return Ok(Self { language: Language::Scripts, roots: vec![path.into()], all });
        }
        let mut roots: Vec<Utf8PathBuf> =
            all.iter().filter(|file| Language::of(file).is_some()).cloned().collect();
        let language = roots
            .first()
            .and_then(|file| Language::of(file))
            .context("it is not Rust, C, C++ or Python; put it in a folder with a `run` script")?;
        ensure!(
            roots.iter().all(|file| Language::of(file) == Some(language)),
            "it mixes languages; give its folder a `run` script"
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
    use crate::testing::TempWorkspace;

    #[test]
    fn a_helper_is_found_by_its_name_in_any_language_but_only_in_one() {
        for (file, source) in [
            ("checker.py", "checker.py"),
            ("checker.cpp", "checker.cpp"),
            ("checker/run", "checker"),
            ("checker/main.rs", "checker"),
        ] {
            let temp = TempWorkspace::new();
            let problem = temp.problem();
            for other in [
                "checker.h",
                "checker.txt",
                "checker/notes.rs",
                "checker2.rs",
                "reference.rs",
                file,
            ] {
                temp.write(&format!("crates/p/stress/{other}"), "");
            }
            assert!(find(&problem, Role::Checker).unwrap().source.ends_with(source));
            ensure_only_one(&problem, Role::Checker).unwrap();
            temp.write("crates/p/stress/checker.rs", "");
            let error = ensure_only_one(&problem, Role::Checker).unwrap_err().to_string();
            assert!(
                error.starts_with(&format!(
                    "crates/p/stress/{source} and crates/p/stress/checker.rs"
                ))
            );
        }
    }

    #[test]
    fn the_files_of_a_helper_give_its_language_and_roots() {
        for (files, expected) in [
            ("h/a.cpp h/b.cc h/c.h", r#"Cpp ["h/a.cpp", "h/b.cc"]"#),
            ("h/a.py h/__main__.py", r#"Python ["h/__main__.py"]"#),
            ("h/a.rs h/notes.txt", r#"Rust ["h/a.rs"]"#),
            ("h/a.java h/run", r#"Scripts ["h"]"#),
            ("h/a.rs h/b.rs", "of its several files, exactly one must be called main"),
            ("h/a.c h/b.py", "it mixes languages; give its folder a `run` script"),
            (
                "h/a.java",
                "it is not Rust, C, C++ or Python; put it in a folder with a `run` script",
            ),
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
