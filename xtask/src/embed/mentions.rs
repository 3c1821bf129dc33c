//! The names that code mentions. This reads tokens, not syntax, so it sees into macros as well.

use super::tokens::{Token, group_end, is_word, text_at};

pub type Path = Vec<String>;

#[derive(Default)]
pub struct Mentions {
    pub paths: Vec<Path>,
    /// The macros that it calls, by their last segment.
    pub macros: Vec<String>,
    /// What may be a method or an associated item.
    pub members: Vec<String>,
    /// What follows `$module::`, and so could be in any module.
    pub anywhere: Vec<String>,
    /// The `use` statements inside it.
    pub imports: Vec<Import>,
}

/// One leaf of a `use` tree.
#[derive(Clone)]
pub struct Import {
    pub parent: Path,
    /// A name, `self` or `*`.
    pub leaf: String,
    pub alias: Option<String>,
}

impl Mentions {
    pub fn of(tokens: &[Token]) -> Self {
        let mut found = Self::default();
        let (mut i, mut macro_end) = (0, 0);
        while i < tokens.len() {
            let at = |offset| text_at(tokens, i, offset);
            let word = at(0).to_string();
            if word == "use" && at(1) != "<" {
                i = imports(tokens, i + 1, Vec::new(), &mut found.imports);
                continue;
            }
            if word.ends_with(['"', '#']) {
                found.paths.extend(captures(&word).map(|name| vec![name]));
            } else if is_word(&word) || word == "$crate" {
                if is_macro_call(tokens, i) {
                    macro_end = macro_end.max(group_end(tokens, i + 2));
                    found.macros.push(word.clone());
                }
                // A macro may turn any word that it is given into a call.
                let is_member = if at(-1) == "." {
                    ["(", "::"].contains(&at(1))
                } else {
                    at(-1) == "::" || i < macro_end
                };
                found.members.extend(is_member.then(|| word.clone()));
                if at(-1) == "::" && at(-2).starts_with('$') && at(-2) != "$crate" {
                    found.anywhere.push(word);
                } else if starts_path(tokens, i) {
                    found.paths.push(path_at(tokens, i));
                }
            }
            i += 1;
        }
        found.paths.sort();
        found.paths.dedup();
        found
    }
}

impl Import {
    pub fn path(&self) -> Path {
        let leaf = (!["self", "*"].contains(&self.leaf.as_str())).then_some(&self.leaf);
        self.parent.iter().chain(leaf).cloned().collect()
    }

    /// The name that it binds, or `*`.
    pub fn name(&self) -> &str {
        let own = if self.leaf == "self" { self.parent.last() } else { None };
        self.alias.as_ref().or(own).unwrap_or(&self.leaf)
    }
}

pub fn is_macro_call(tokens: &[Token], i: usize) -> bool {
    let is_keyword = ["if", "while", "return", "in", "match"].contains(&text_at(tokens, i, 0));
    !is_keyword && text_at(tokens, i, 1) == "!" && ["(", "[", "{"].contains(&text_at(tokens, i, 2))
}

/// Whether the word at `i` is the first segment of a path.
pub fn starts_path(tokens: &[Token], i: usize) -> bool {
    let before = text_at(tokens, i, -2);
    match text_at(tokens, i, -1) {
        "." => false,
        // A path may begin with `::`, even straight after a keyword or an arrow.
        "::" if before == ">" => ["-", "="].contains(&text_at(tokens, i, -3)),
        "::" => {
            let keywords =
                ["use", "impl", "for", "as", "in", "dyn", "mut", "return", "match", "if"];
            keywords.contains(&before) || !(is_word(before) || before.starts_with('$'))
        }
        _ => true,
    }
}

/// A path that goes on with a macro's variable ends in `*`.
fn path_at(tokens: &[Token], mut i: usize) -> Path {
    let mut path = vec![tokens[i].text.clone()];
    while text_at(tokens, i, 1) == "::" {
        i += 2;
        match text_at(tokens, i, 0) {
            word if is_word(word) => path.push(word.into()),
            other => {
                path.extend(other.starts_with('$').then(|| "*".into()));
                break;
            }
        }
    }
    path
}

/// Reads the `use` tree at `i`, and returns the index after it.
fn imports(tokens: &[Token], mut i: usize, mut parent: Path, found: &mut Vec<Import>) -> usize {
    let at = |i| text_at(tokens, i, 0);
    i += usize::from(at(i) == "::");
    while at(i + 1) == "::" {
        parent.push(at(i).into());
        i += 2;
    }
    if at(i) == "{" {
        let end = group_end(tokens, i);
        while i + 2 < end {
            i = imports(tokens, i + 1, parent.clone(), found);
        }
        return end;
    }
    let alias = (at(i + 1) == "as").then(|| at(i + 2).to_string());
    let next = i + if alias.is_some() { 3 } else { 1 };
    found.push(Import { parent, leaf: at(i).into(), alias });
    next
}

/// The names that a format string may capture, as in `{MOD}` and `{:WIDTH$}`.
fn captures(literal: &str) -> impl Iterator<Item = String> {
    let fields = literal.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let words = fields.flat_map(|field| field.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.filter(|word| is_word(word)).map(String::from)
}
