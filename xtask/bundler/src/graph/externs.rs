//! Finds the external crates that a finished program names, which its judge must have.

use super::module_files::{ModuleDirs, ModuleLocation};
use crate::lex::lexer::tokenize;
use crate::lex::limits::MAX_MODULE_DEPTH;
use crate::lex::tokens::{Cursor, Token, is_word};
use crate::parse::imports::imports_within;
use crate::parse::items::{SyntaxKind, parse_items};
use camino::Utf8Path;
use std::collections::BTreeSet;

/// Lists each word of a single file that starts a path and is not the file's own. Some, such as
/// `Vec`, are no crates.
pub fn crates_named(file: &str) -> BTreeSet<String> {
    named_in_module(&tokens_or_empty(file), None, 0)
}

/// Does what [`crates_named`] does for the program that starts at `root`, with its `mod x;` files.
pub fn crates_named_by_program(root: &Utf8Path) -> BTreeSet<String> {
    named_in_file(root, ModuleDirs::beside(root), 0)
}

/// Splits a file into tokens. One that cannot be split has none, and the compiler will say why.
fn tokens_or_empty(file: &str) -> Vec<Token> {
    tokenize("main.rs".into(), file, &BTreeSet::new()).unwrap_or_default()
}

fn named_in_file(path: &Utf8Path, dirs: ModuleDirs, depth: usize) -> BTreeSet<String> {
    let text = std::fs::read_to_string(path).unwrap_or_default();
    named_in_module(&tokens_or_empty(&text), Some(dirs), depth)
}

fn named_in_module(tokens: &[Token], dirs: Option<ModuleDirs>, depth: usize) -> BTreeSet<String> {
    let mut named = BTreeSet::new();
    let mut own = BTreeSet::new();
    let mut in_children = BTreeSet::new();
    for item in parse_items(tokens) {
        if item.kind == SyntaxKind::Module {
            own.insert(item.name().to_string());
            match (item.body(), dirs.as_ref().map(|dirs| dirs.of_child(item))) {
                (Some(body), location) => {
                    let dirs = location.map(ModuleLocation::inline);
                    in_children.extend(named_in_module(body, dirs, depth + 1));
                }
                (None, Some(location)) if depth < MAX_MODULE_DEPTH => {
                    let (file, dirs) = location.file();
                    in_children.extend(named_in_file(&file, dirs, depth + 1));
                }
                (None, _) => {}
            }
            continue;
        }
        for import in imports_within(item.tokens) {
            let Some(first) = import.path().into_iter().next() else { continue };
            if first != import.name() {
                own.insert(import.name().into());
            }
            named.insert(first);
        }
        if item.kind != SyntaxKind::Use {
            let words = Cursor::each(item.tokens).filter(|&at| may_be_a_crate(at));
            named.extend(words.map(|at| at.text().to_string()));
        }
    }
    named.difference(&own).chain(&in_children).cloned().collect()
}

fn may_be_a_crate(at: Cursor) -> bool {
    let is_declared = at.before(2) == "extern" && at.before(1) == "crate";
    is_declared || at.has_more_segments() && is_word(at.text()) && at.starts_path()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_s_own_modules_and_imports_are_no_crates() {
        let table = [
            ("use a::b; use {c, d::e}; extern crate f; fn main() { ::g::h(b::i) }", "a c d f g"),
            ("use std::{num::Wrapping, ascii}; fn f(num: u8) { ascii::x }", "std"),
            ("mod rand {} fn f() { rand::x } #[cfg(test)] mod tests { use a::b; }", ""),
            ("fn rand<T>() {} fn f() { rand::<u8>() }", ""),
            ("mod algo { mod rand {} } fn f() { rand::x }", "rand"),
        ];
        for (file, expected) in table {
            assert_eq!(Vec::from_iter(crates_named(file)).join(" "), expected, "{file}");
        }
    }
}
