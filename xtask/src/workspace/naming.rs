//! Recognises the names that judges give to their inputs and answers.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileKind {
    Input,
    Answer,
}

/// Which name decides a file's kind, if its own and its folder's both give one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prefer {
    FileName,
    FolderName,
}

#[derive(Debug, PartialEq)]
pub struct CaseFile {
    /// Its folders and its stem in lower case, which an input shares with its answer.
    pub case_path: Vec<String>,
    pub kind: FileKind,
}

/// The words that give a file's kind. Each comes before its own prefixes.
const WORDS: [(&str, FileKind); 7] = [
    ("input", FileKind::Input),
    ("output", FileKind::Answer),
    ("answer", FileKind::Answer),
    ("in", FileKind::Input),
    ("out", FileKind::Answer),
    ("ans", FileKind::Answer),
    ("ou", FileKind::Answer),
];
const SEPARATORS: [char; 3] = ['_', '-', '.'];

/// Returns the case that a file belongs to and its kind, or `None` if it does not look like a case's
/// file. The path has `/` between its parts.
pub fn classify(path: &str, prefer: Prefer) -> Option<CaseFile> {
    let path = path.to_lowercase();
    let mut folders: Vec<&str> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
    // Notepad saves `1.in` as `1.in.txt`.
    let file = folders.pop()?;
    let file = file.strip_suffix(".txt").unwrap_or(file);
    if folders.contains(&"..") {
        return None;
    }
    let by_folder = folders.pop_if(|folder| kind_of(folder).is_some()).and_then(kind_of);
    let is_plain_text = !file.contains('.') || path.ends_with(".txt");
    let mut by_file = by_extension(file);
    if by_file.is_none() && is_plain_text {
        by_file = by_affix(file);
    }
    let (stem, kind) = match (by_file, by_folder) {
        (Some((stem, _)), Some(kind)) if prefer == Prefer::FolderName => (stem, kind),
        (Some(found), _) => found,
        (None, Some(kind)) if is_plain_text => (file.into(), kind),
        // Polygon's `01` goes with `01.a`.
        (None, None) if is_number(file) && !path.ends_with(".txt") => {
            (file.into(), FileKind::Input)
        }
        _ => return None,
    };
    let case_path = folders.into_iter().map(String::from).chain([stem]).collect();
    Some(CaseFile { case_path, kind })
}

/// Returns true for names such as `1.txt` and `test5.txt`, which belong to a case but give no kind.
pub fn is_numbered_text(path: &str) -> bool {
    let file = path.rsplit('/').next().unwrap_or("").to_lowercase();
    let Some(stem) = file.strip_suffix(".txt") else { return false };
    let words = ["", "case", "data", "example", "sample", "test"];
    words
        .iter()
        .filter_map(|word| stem.strip_prefix(word))
        .any(|rest| is_number(rest.trim_start_matches(SEPARATORS)))
}

/// Returns the stem and the kind of names such as `1.in`, `01.a`, `a.in1` and `x.in.1`.
fn by_extension(file: &str) -> Option<(String, FileKind)> {
    if let Some(number) = file.strip_suffix(".a").filter(|stem| is_number(stem)) {
        return Some((number.into(), FileKind::Answer));
    }
    let (rest, number) = file.split_at(file.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let (stem, extension) = rest.trim_end_matches('.').rsplit_once('.')?;
    let stem = if number.is_empty() { stem.into() } else { format!("{stem}-{number}") };
    Some((stem, kind_of(extension)?))
}

/// Returns the stem and the kind of names such as `input1`, `out_1` and `1_in`.
fn by_affix(stem: &str) -> Option<(String, FileKind)> {
    WORDS.iter().find_map(|&(word, kind)| {
        let after = stem.strip_prefix(word).filter(|rest| !rest.starts_with(char::is_alphabetic));
        let before = stem.strip_suffix(word).filter(|rest| !rest.ends_with(char::is_alphabetic));
        Some((after.or(before)?.trim_matches(SEPARATORS).into(), kind))
    })
}

fn kind_of(word: &str) -> Option<FileKind> {
    WORDS.iter().find(|&&(known, _)| known == word).map(|&(_, kind)| kind)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_gives_a_case_and_a_kind() {
        for (input, answer, case) in [
            ("game001.in", "game001.out", "game001"),
            ("data/sample/1.in", "data/sample/1.ans", "data/sample/1"),
            ("2.IN.txt", "./2.OUT", "2"),
            ("input3.txt", "OUTPUT_3.TXT", "3"),
            ("07_in.txt", "07_out.txt", "07"),
            ("name.1.in", "name.1.out", "name.1"),
            ("a.in1", "a.ou1", "a-1"),
            ("x.in.1", "x.out.1", "x-1"),
            ("01", "01.a", "01"),
            ("in/4.txt", "out/4", "4"),
            ("input/input04.txt", "output/output04.txt", "04"),
        ] {
            for (path, kind) in [(input, FileKind::Input), (answer, FileKind::Answer)] {
                let case_path = case.split('/').map(String::from).collect();
                assert_eq!(classify(path, Prefer::FileName), Some(CaseFile { case_path, kind }));
            }
        }
        for path in ["", "1.txt", "index.txt", "main", "input.cpp", "in/a.png", "lib.a", "../1.in"]
        {
            assert_eq!(classify(path, Prefer::FileName), None, "{path}");
        }
    }

    #[test]
    fn a_numbered_text_is_part_of_a_case() {
        for (path, expected) in
            [("1.txt", true), ("a/Test_5.TXT", true), ("notes-2024.txt", false), ("1.md", false)]
        {
            assert_eq!(is_numbered_text(path), expected, "{path}");
        }
    }
}
