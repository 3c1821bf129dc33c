//! Which of an archive's files are each other's input and answer.

use super::archive::{Archive, Entry};
use super::import::NewCase;
use crate::model::is_device;
use crate::workspace::naming::{self, CaseFile, Side, Trust};
use anyhow::Result;
use std::collections::BTreeMap;

/// Leaves room for a suffix within the usual 255 bytes.
const MAX_NAME_BYTES: usize = 200;

pub struct Pairing {
    pub pairs: Vec<Pair>,
    /// The paths of the other files.
    pub unpaired: Vec<String>,
}

pub struct Pair {
    /// Safe as a file name.
    pub name: String,
    pub input: Entry,
    /// An interactive case may have none.
    pub answer: Option<Entry>,
}

/// The files that have the same key.
#[derive(Default)]
struct Group {
    inputs: Vec<Entry>,
    answers: Vec<Entry>,
}

type Key = Vec<String>;

pub fn pair(entries: &[Entry]) -> Pairing {
    let (mut rest, tests_of_validators): (Vec<Entry>, Vec<Entry>) =
        entries.iter().cloned().partition(|entry| !entry.path.split('/').any(is_for_validators));
    let mut found = take_pairs(&mut rest, Trust::File);
    found.extend(take_pairs(&mut rest, Trust::Folder));

    let common = common_folders(&found.iter().map(|(key, ..)| key).collect::<Vec<_>>());
    let named = |(key, input, answer): (Key, _, _)| Pair {
        name: case_name(&key[common..].join("-")),
        input,
        answer: Some(answer),
    };
    let mut pairs: Vec<Pair> = found.into_iter().map(named).collect();
    pairs.sort_by(|a, b| natord::compare(&a.name, &b.name));
    let mut unpaired: Vec<String> =
        rest.into_iter().chain(tests_of_validators).map(|it| it.path).collect();
    unpaired.sort_by(|a, b| natord::compare(a, b));
    Pairing { pairs, unpaired }
}

impl Pair {
    pub fn read(&self, archive: &mut Archive) -> Result<NewCase> {
        let answer = self.answer.as_ref().map(|answer| archive.read(answer)).transpose()?;
        Ok(NewCase { name: self.name.clone(), input: archive.read(&self.input)?, answer })
    }
}

/// It has no separator and no leading dot. Nor is it a device, which Windows could not check out.
pub fn case_name(text: &str) -> String {
    let safe = text.replace(|c: char| !c.is_alphanumeric() && !"-_.".contains(c), "-");
    match safe[..safe.floor_char_boundary(MAX_NAME_BYTES)].trim_matches(['-', '.']) {
        "" => "case".into(),
        name if is_device(name) => format!("case-{name}"),
        name => name.into(),
    }
}

/// Takes out each input that has exactly one answer, with that answer.
fn take_pairs(entries: &mut Vec<Entry>, trust: Trust) -> Vec<(Key, Entry, Entry)> {
    let mut groups: BTreeMap<Key, Group> = BTreeMap::new();
    for entry in std::mem::take(entries) {
        match naming::classify(&entry.path, trust) {
            Some(CaseFile { key, side: Side::Input }) => {
                groups.entry(key).or_default().inputs.push(entry)
            }
            Some(CaseFile { key, side: Side::Answer }) => {
                groups.entry(key).or_default().answers.push(entry)
            }
            None => entries.push(entry),
        }
    }
    let mut pairs = Vec::new();
    for (key, Group { inputs, answers }) in groups {
        match (&inputs[..], &answers[..]) {
            ([input], [answer]) if input.is_readable() && answer.is_readable() => {
                pairs.push((key, input.clone(), answer.clone()));
            }
            _ => entries.extend(inputs.into_iter().chain(answers)),
        }
    }
    pairs
}

/// How many folders hold every case, and so say nothing about any one.
fn common_folders(keys: &[&Key]) -> usize {
    let Some(first) = keys.first() else { return 0 };
    let is_shared =
        |&depth: &usize| keys.iter().all(|key| key.len() > depth + 1 && key[depth] == first[depth]);
    (0..first.len()).take_while(is_shared).count()
}

/// Kattis keeps wrong inputs and outputs in such folders, to test a problem's validators.
fn is_for_validators(folder: &str) -> bool {
    let is_side = |rest: &str| ["input", "output", "answer"].contains(&rest.trim_end_matches('s'));
    folder.strip_prefix("invalid_").or(folder.strip_prefix("valid_")).is_some_and(is_side)
}
