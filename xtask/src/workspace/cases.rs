//! The cases in `testdata/<problem>/`.

use super::naming::{self, Prefer};
use super::{Case, Fault, Golden, Problem, Snapshot, files, layout};
use crate::shell::xtask_command;
use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::ErrorKind;
use walkdir::WalkDir;

#[derive(Debug, Default)]
pub struct Listing {
    /// The cases to run, in natural order: 2 before 10.
    pub cases: Vec<Case>,
    /// The cases that [`choose`] left out.
    pub others: Vec<Case>,
    pub faults: Vec<Fault>,
}

pub fn list(problem: &Problem) -> Listing {
    let mut listing = Listing::default();
    let files = file_names(problem).unwrap_or_else(|error| {
        listing.faults.push(Fault::new(error));
        Vec::new()
    });
    let mut by_name: BTreeMap<String, Vec<Utf8PathBuf>> = BTreeMap::new();
    for file in files {
        let path = problem.testdata.join(xtask_text::decode_file_name(file.as_encoded_bytes()));
        if file.to_str().is_none() {
            let file = problem.relative(&path);
            listing
                .faults
                .push(Fault::new(format!("the name of {file} is not UTF-8: rename the file")));
            continue;
        }
        match path.extension().unwrap_or("").to_ascii_lowercase().as_str() {
            layout::INPUT | layout::ANSWER | layout::OTHER_ANSWER | layout::SNAPSHOT => {
                by_name.entry(path.file_stem().unwrap_or("").into()).or_default().push(path)
            }
            _ => listing.faults.extend(stray(problem, &path)),
        }
    }
    for (name, files) in by_name {
        listing.add(problem, name, &files);
    }
    listing.cases.sort_by(|a, b| natord::compare(&a.name, &b.name));
    listing
}

/// Lists the cases to run when none is chosen. To have none is a fault.
pub fn all(problem: &Problem) -> Listing {
    let mut listing = list(problem);
    if listing.cases.is_empty() {
        let add = xtask_command(["add", &problem.name, "case"]);
        let message = format!("there are no cases: paste one into `{add}`");
        listing.faults.push(Fault::new(message));
    }
    listing
}

/// Lists all the cases, or those that `--case` chooses. Returns `None` if that chooses none.
pub fn choose(problem: &Problem, text: Option<&str>) -> Option<Listing> {
    let Some(text) = text else { return Some(all(problem)) };
    let mut listing = list(problem);
    listing.select(text);
    if listing.cases.is_empty() { None } else { Some(listing) }
}

/// Words the error for a `--case` that chooses no case.
pub fn none_matches(text: &str) -> String {
    format!("no case's name contains {text:?}; leave out --case to see them all")
}

/// Lists a problem's test data in order, without hidden files and pending snapshots.
pub fn file_names(problem: &Problem) -> Result<Vec<OsString>> {
    let names = match fs::read_dir(&problem.testdata) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => {
            entries.and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect())
        }
    };
    let mut names: Vec<OsString> =
        names.with_context(|| format!("cannot list {}", problem.testdata))?;
    names.retain(|name| !is_hidden(name) && !layout::is_pending(name));
    names.sort();
    Ok(names)
}

/// Tells whether a file in a problem's test data bears on a case's verdict.
pub fn is_case_file(path: &Utf8Path) -> bool {
    use layout::{ANSWER, INPUT, LIMITS_ONLY, OTHER_ANSWER, SNAPSHOT};
    let extension = path.extension().unwrap_or("").to_ascii_lowercase();
    [INPUT, ANSWER, OTHER_ANSWER, SNAPSHOT, LIMITS_ONLY].contains(&extension.as_str())
}

pub fn expected(case: &Case) -> Result<Option<Vec<u8>>> {
    Ok(match &case.golden {
        Some(Golden::Answer(path)) => Some(files::read_text(path)?),
        Some(Golden::Snapshot(path)) => Some(Snapshot::read(path)?.text.into_bytes()),
        None => None,
    })
}

/// Tells whether a case's output is not to be judged, as for an input that `stress --alone` saved.
pub fn is_held_only_to_limits(case: &Case) -> bool {
    case.golden.is_none() && case.input.with_extension(layout::LIMITS_ONLY).exists()
}

pub fn write_pending(problem: &Problem, case: &Case, snapshot: &Snapshot) -> Result<()> {
    files::write(&layout::pending(case), snapshot.render(&problem.relative(&case.input)).as_bytes())
}

/// Makes a snapshot the case's golden, in the place of its pending one.
pub fn accept(problem: &Problem, case: &Case, snapshot: &Snapshot) -> Result<()> {
    let golden = layout::snapshot(case).context("no snapshot replaces an official answer")?;
    write_pending(problem, case, snapshot)?;
    files::rename(&layout::pending(case), &golden)
}

impl Listing {
    /// Keeps the case of this name or, if there is none, those whose names contain it.
    fn select(&mut self, text: &str) {
        let is_exact = self.cases.iter().any(|case| case.name == text);
        let is_chosen =
            |case: &Case| if is_exact { case.name == text } else { case.name.contains(text) };
        self.others.extend(self.cases.extract_if(.., |case| !is_chosen(case)));
    }

    /// Deletes every pending snapshot, for when the solver is known to be wrong.
    pub fn withdraw_pending(&self) -> Result<()> {
        for case in self.cases.iter().chain(&self.others) {
            files::remove(&layout::pending(case))?;
        }
        Ok(())
    }

    fn add(&mut self, problem: &Problem, name: String, files: &[Utf8PathBuf]) {
        let is_input = |path: &Utf8PathBuf| {
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(layout::INPUT))
        };
        let (inputs, goldens): (Vec<_>, Vec<_>) = files.iter().cloned().partition(is_input);
        let two = |kind: &str, one, other| {
            let [one, other] = [one, other].map(|path: &Utf8PathBuf| problem.relative(path));
            Fault::in_set_up(format!("case `{name}` has two {kind}, {one} and {other}; remove one"))
        };
        match (&inputs[..], &goldens[..]) {
            ([], []) => {}
            ([one, other, ..], _) => self.faults.push(two("inputs", one, other)),
            (_, [one, other, ..]) => self.faults.push(two("goldens", one, other)),
            ([], [golden]) => {
                let golden = problem.relative(golden);
                self.faults.push(Fault::new(format!(
                    "{golden} has no input beside it: add that, or remove this"
                )));
            }
            ([input], goldens) => {
                let golden = goldens.first().cloned().map(golden);
                self.cases.push(Case { name, input: input.clone(), golden });
            }
        }
    }
}

/// Finds a file at or under `path` that is named like a case, and would not be run.
fn stray(problem: &Problem, path: &Utf8Path) -> Option<Fault> {
    let entries = WalkDir::new(path).sort_by_file_name().into_iter();
    let shown = entries.filter_entry(|entry| !is_hidden(entry.file_name())).flatten();
    let files = shown.filter(|entry| !entry.file_type().is_dir());
    let mut paths = files.map(|file| {
        Utf8PathBuf::from(xtask_text::decode_file_name(file.path().as_os_str().as_encoded_bytes()))
    });
    let is_case = |file: &Utf8PathBuf| {
        let inside = super::relative(&problem.testdata, file);
        naming::is_numbered_text(&inside) || naming::classify(&inside, Prefer::FileName).is_some()
    };
    let file = problem.relative(&paths.find(is_case)?);
    Some(Fault::new(format!(
        "{file} is not run: a case is NAME.in, with NAME.ans, in the problem's own folder\n\
         rename it, or move it away and use `cargo xtask import`"
    )))
}

pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

fn golden(path: Utf8PathBuf) -> Golden {
    match path.extension() {
        Some(extension) if extension.eq_ignore_ascii_case(layout::SNAPSHOT) => {
            Golden::Snapshot(path)
        }
        _ => Golden::Answer(path),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TempWorkspace;

    #[test]
    fn an_exact_name_chooses_one_case_and_a_part_chooses_several() {
        for (text, chosen) in [("a1", "a1"), ("a", "a1 a10"), ("1", "a1 a10 b1"), ("c", "")] {
            let case = |name: &str| Case { name: name.into(), input: name.into(), golden: None };
            let mut listing =
                Listing { cases: ["a1", "a10", "b1"].map(case).into(), ..Listing::default() };
            listing.select(text);
            let names: Vec<&str> = listing.cases.iter().map(|case| case.name.as_str()).collect();
            assert_eq!(names.join(" "), chosen);
            assert_eq!(listing.others.len(), 3 - names.len());
        }
    }

    fn faults(temp: &TempWorkspace) -> Vec<String> {
        all(&temp.problem()).faults.into_iter().map(|fault| fault.message).collect()
    }

    #[test]
    fn a_file_that_looks_like_a_case_and_would_not_be_run_is_a_fault() {
        let temp = TempWorkspace::new();
        assert!(faults(&temp)[0].starts_with("there are no cases"));
        for harmless in [
            "fine.in",
            "README.md",
            "notes-2024.txt",
            "fine.in~",
            "input-1.snap.new",
            "pictures/graph.png",
            ".git/1.in",
            "._fine.in",
        ] {
            temp.write(&format!("testdata/p/{harmless}"), "");
        }
        assert_eq!(faults(&temp), [""; 0]);
        for (file, fault) in [
            ("3.in.txt", "is not run"),
            ("input4.txt", "is not run"),
            ("secret/2.in", "is not run"),
            ("test5.txt", "is not run"),
            ("x.in.6", "is not run"),
            ("lost.ans", "has no input beside it"),
        ] {
            let path = temp.write(&format!("testdata/p/{file}"), "");
            let [found] = &faults(&temp)[..] else { panic!("{file}") };
            assert!(found.starts_with(&format!("testdata/p/{file} {fault}")), "{found}");
            fs::remove_file(path).unwrap();
        }
    }

    #[test]
    fn a_case_reads_the_same_however_it_was_saved() {
        let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| -> Vec<u8> {
            format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
        };
        type Form<'a> = &'a dyn Fn(&str) -> Vec<u8>;
        let forms: [Form; 5] = [
            &|text| text.replace('\n', "\r\n").into(),
            &|text| text.replace('\n', "\r").into(),
            &|text| format!("\u{feff}{text}\x1a").into(),
            &|text| utf16(text, u16::to_le_bytes),
            &|text| utf16(text, u16::to_be_bytes),
        ];
        let text = "one 1\n二\n";
        for form in forms {
            let temp = TempWorkspace::new();
            for file in ["a.in", "a.ans", "b.In", "b.OUT", "c.IN"] {
                temp.write(&format!("testdata/p/{file}"), form(text));
            }
            temp.write("testdata/p/c.SNAP", form(&format!("---\nsource: x\n---\n{text}")));
            let cases = all(&temp.problem()).cases;
            assert_eq!(cases.len(), 3);
            for case in cases {
                assert_eq!(files::read_text(&case.input).unwrap(), text.as_bytes());
                assert_eq!(expected(&case).unwrap().unwrap(), text.as_bytes());
            }
        }
    }
}
