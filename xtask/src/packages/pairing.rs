//! Pairs each input in an archive with its answer.

use super::archive::{Archive, Entry};
use crate::workspace::import::NewCase;
use crate::workspace::is_device;
use crate::workspace::naming::{self, CaseFile, FileKind, Prefer};
use anyhow::Result;
use std::collections::BTreeMap;

/// Leaves room for a suffix within the usual 255 bytes.
const MAX_NAME_BYTES: usize = 200;

#[derive(Debug)]
pub struct Pairing {
    pub pairs: Vec<CaseFiles>,
    /// The paths of all the other files.
    pub unpaired: Vec<String>,
}

/// The files of one case.
#[derive(Debug)]
pub struct CaseFiles {
    /// The name is safe to use as a file name.
    pub name: String,
    pub input: Entry,
    /// An interactive case may have none.
    pub answer: Option<Entry>,
}

/// The files that have the same case path.
#[derive(Debug, Default)]
struct Group {
    inputs: Vec<Entry>,
    answers: Vec<Entry>,
}

/// The folders and the stem that an input shares with its answer.
type CasePath = Vec<String>;

/// Pairs files by their own names first, and then the rest by their folders' names. A `.sol` is the
/// answer only of an input that has no other.
pub fn pair(entries: &[Entry]) -> Pairing {
    let (mut rest, validator_tests): (Vec<Entry>, Vec<Entry>) = entries
        .iter()
        .cloned()
        .partition(|entry| !entry.path.split('/').any(holds_validator_tests));
    let mut found = take_pairs(&mut rest, |path| naming::classify(path, Prefer::FileName));
    found.extend(take_pairs(&mut rest, |path| naming::classify(path, Prefer::FolderName)));
    found.extend(take_pairs(&mut rest, classify_with_sol));

    let common = common_folders(&found.iter().map(|(path, _, _)| path).collect::<Vec<_>>());
    let mut pairs = Vec::new();
    for (path, input, answer) in found {
        pairs.push(CaseFiles {
            name: case_name(&path[common..].join("-")),
            input,
            answer: Some(answer),
        });
    }
    pairs.sort_by(|a, b| natord::compare(&a.name, &b.name));
    let mut unpaired: Vec<String> =
        rest.into_iter().chain(validator_tests).map(|entry| entry.path).collect();
    unpaired.sort_by(|a, b| natord::compare(a, b));
    Pairing { pairs, unpaired }
}

impl CaseFiles {
    pub fn read(&self, archive: &mut Archive) -> Result<NewCase> {
        let answer = self.answer.as_ref().map(|answer| archive.read(answer)).transpose()?;
        Ok(NewCase { name: self.name.clone(), input: archive.read(&self.input)?, answer })
    }
}

/// Makes any text safe as a case's name: it has no separator and no leading dot, and Windows does
/// not take it for a device.
pub fn case_name(text: &str) -> String {
    let safe = text.replace(|c: char| !c.is_alphanumeric() && !"-_.".contains(c), "-");
    match safe[..safe.floor_char_boundary(MAX_NAME_BYTES)].trim_matches(['-', '.']) {
        "" => "case".into(),
        name if is_device(name) => format!("case-{name}"),
        name => name.into(),
    }
}

fn classify_with_sol(path: &str) -> Option<CaseFile> {
    let path = path.to_lowercase();
    let renamed =
        path.trim_end_matches(".txt").strip_suffix(".sol").map(|stem| format!("{stem}.ans"));
    naming::classify(&renamed.unwrap_or(path), Prefer::FileName)
}

/// Takes out each input that has exactly one answer, with that answer.
fn take_pairs(
    entries: &mut Vec<Entry>,
    classify: fn(&str) -> Option<CaseFile>,
) -> Vec<(CasePath, Entry, Entry)> {
    let mut groups: BTreeMap<CasePath, Group> = BTreeMap::new();
    for entry in std::mem::take(entries) {
        match classify(&entry.path) {
            Some(CaseFile { case_path, kind: FileKind::Input }) => {
                groups.entry(case_path).or_default().inputs.push(entry)
            }
            Some(CaseFile { case_path, kind: FileKind::Answer }) => {
                groups.entry(case_path).or_default().answers.push(entry)
            }
            None => entries.push(entry),
        }
    }
    let mut pairs = Vec::new();
    for (path, Group { inputs, answers }) in groups {
        match (&inputs[..], &answers[..]) {
            ([input], [answer]) if input.why_unreadable().or(answer.why_unreadable()).is_none() => {
                pairs.push((path, input.clone(), answer.clone()));
            }
            _ => entries.extend(inputs.into_iter().chain(answers)),
        }
    }
    pairs
}

/// Counts the leading folders that every case shares, which its name can leave out.
fn common_folders(paths: &[&CasePath]) -> usize {
    let Some(first) = paths.first() else { return 0 };
    let is_shared = |&depth: &usize| {
        paths.iter().all(|path| path.len() > depth + 1 && path[depth] == first[depth])
    };
    (0..first.len()).take_while(is_shared).count()
}

/// Returns true for a folder in which Kattis keeps the tests of a problem's validators.
fn holds_validator_tests(folder: &str) -> bool {
    let is_kind = |rest: &str| ["input", "output", "answer"].contains(&rest.trim_end_matches('s'));
    folder.strip_prefix("invalid_").or(folder.strip_prefix("valid_")).is_some_and(is_kind)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_input_pairs_with_its_only_answer() {
        // Each row has the files, each case as NAME:INPUT, and the files that are left.
        for (files, cases, unpaired) in [
            ("t/10.in t/10.out t/9.ans t/9.in", "9:t/9.in 10:t/10.in", ""),
            ("t/a/1.in t/a/1.ans t/b/1.in t/b/1.ans", "a-1:t/a/1.in b-1:t/b/1.in", ""),
            ("out/in03.txt in/in03.txt", "03:in/in03.txt", ""),
            ("out/input5.txt out/output5.txt", "5:out/input5.txt", ""),
            ("a.01.in a.01.sol 2.IN 2.SOL.txt", "2:2.IN a.01:a.01.in", ""),
            ("1.in 1.out 1.sol 2.sol", "1:1.in", "1.sol 2.sol"),
            ("1.in 1.out 1.ans 2.in readme", "", "1.ans 1.in 1.out 2.in readme"),
            (
                "invalid_input/8.in invalid_input/8.ans",
                "",
                "invalid_input/8.ans invalid_input/8.in",
            ),
        ] {
            let entries: Vec<Entry> = files.split(' ').map(Entry::empty).collect();
            let pairing = pair(&entries);
            let found =
                pairing.pairs.iter().map(|case| format!("{}:{}", case.name, case.input.path));
            assert_eq!(found.collect::<Vec<_>>().join(" "), cases);
            assert_eq!(pairing.unpaired.join(" "), unpaired);
        }
    }

    #[test]
    fn a_case_name_is_a_safe_file_name() {
        for (text, name) in [
            ("测试_1.a", "测试_1.a"),
            ("../a b/c:", "a-b-c"),
            ("..", "case"),
            ("NUL.1", "case-NUL.1"),
            (&"题".repeat(100), &"题".repeat(66)),
        ] {
            assert_eq!(case_name(text), name);
        }
    }
}
