//! The names that judges give to their inputs and answers.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Input,
    Answer,
}

/// What wins when a file's name and its folder's both tell its side.
#[derive(Clone, Copy, PartialEq)]
pub enum Trust {
    File,
    Folder,
}

/// A file of a case.
#[derive(Debug, PartialEq)]
pub struct CaseFile {
    /// What it shares with its partner: its folders and its stem, in lower case.
    pub key: Vec<String>,
    pub side: Side,
}

/// The longer before the shorter that starts it.
const WORDS: [(&str, Side); 7] = [
    ("input", Side::Input),
    ("output", Side::Answer),
    ("answer", Side::Answer),
    ("in", Side::Input),
    ("out", Side::Answer),
    ("ans", Side::Answer),
    ("ou", Side::Answer),
];
const SEPARATORS: [char; 3] = ['_', '-', '.'];

/// Nothing, if the path, which has `/` between its parts, does not look like a case's.
pub fn classify(path: &str, trust: Trust) -> Option<CaseFile> {
    let path = path.to_lowercase();
    let mut folders: Vec<&str> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
    // Notepad saves `1.in` as `1.in.txt`.
    let file = folders.pop().map(|file| file.strip_suffix(".txt").unwrap_or(file))?;
    if folders.contains(&"..") {
        return None;
    }
    let by_folder = folders.pop_if(|folder| side_of(folder).is_some()).and_then(side_of);
    let is_bare = !file.contains('.') || path.ends_with(".txt");
    let by_file = by_extension(file).or_else(|| by_affix(file).filter(|_| is_bare));
    let (stem, side) = match (by_file, by_folder) {
        (Some((stem, _)), Some(side)) if trust == Trust::Folder => (stem, side),
        (Some(found), _) => found,
        (None, Some(side)) if is_bare => (file.into(), side),
        // Polygon's `01` goes with `01.a`.
        (None, None) if is_number(file) && !path.ends_with(".txt") => (file.into(), Side::Input),
        _ => return None,
    };
    let key = folders.into_iter().map(String::from).chain([stem]).collect();
    Some(CaseFile { key, side })
}

/// As in `1.txt` and `test5.txt`, which are surely part of a case, though of no known side.
pub fn is_numbered_text(path: &str) -> bool {
    let file = path.rsplit('/').next().unwrap_or("").to_lowercase();
    let Some(stem) = file.strip_suffix(".txt") else { return false };
    let words = ["", "case", "data", "example", "sample", "test"];
    words
        .iter()
        .filter_map(|word| stem.strip_prefix(word))
        .any(|rest| is_number(rest.trim_start_matches(SEPARATORS)))
}

/// As in `1.in`, `01.a`, `a.in1` and `x.in.1`.
fn by_extension(file: &str) -> Option<(String, Side)> {
    if let Some(number) = file.strip_suffix(".a").filter(|stem| is_number(stem)) {
        return Some((number.into(), Side::Answer));
    }
    let (rest, number) = file.split_at(file.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let (stem, extension) = rest.trim_end_matches('.').rsplit_once('.')?;
    let stem = if number.is_empty() { stem.into() } else { format!("{stem}-{number}") };
    Some((stem, side_of(extension)?))
}

/// As in `input1`, `out_1` and `1_in`.
fn by_affix(stem: &str) -> Option<(String, Side)> {
    WORDS.iter().find_map(|&(word, side)| {
        let after = stem.strip_prefix(word).filter(|rest| !rest.starts_with(char::is_alphabetic));
        let before = stem.strip_suffix(word).filter(|rest| !rest.ends_with(char::is_alphabetic));
        Some((after.or(before)?.trim_matches(SEPARATORS).into(), side))
    })
}

fn side_of(word: &str) -> Option<Side> {
    WORDS.iter().find(|pair| pair.0 == word).map(|pair| pair.1)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
