//! The crates that a finished file names, which its judge must have.

use super::cfg::is_excluded;
use super::syntax::{self, Shape};
use super::tokens::{Cursor, Token, is_word};
use super::{imports, source};
use std::collections::BTreeSet;

/// Each word that starts a path and is not the file's own. Some, such as `Vec`, are no crates.
pub fn crates_named(file: &str) -> BTreeSet<String> {
    // The compiler will say what is wrong with a file that cannot be read.
    in_module(&source::tokens("main.rs".into(), file, &BTreeSet::new()).unwrap_or_default())
}

fn in_module(tokens: &[Token]) -> BTreeSet<String> {
    let (mut named, mut own, mut in_children) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for item in syntax::items(tokens).into_iter().filter(|item| !is_excluded(item.tokens)) {
        if item.shape == Shape::Module {
            own.insert(item.name().to_string());
            in_children.extend(in_module(item.body().unwrap_or_default()));
            continue;
        }
        for import in imports::within(item.tokens) {
            let Some(first) = import.path().into_iter().next() else { continue };
            if first != import.name() {
                own.insert(import.name().into());
            }
            named.insert(first);
        }
        if item.shape != Shape::Use {
            let words = Cursor::each(item.tokens).filter(|&at| may_be_a_crate(at));
            named.extend(words.map(|at| at.text().to_string()));
        }
    }
    &(&named - &own) | &in_children
}

fn may_be_a_crate(at: Cursor) -> bool {
    let is_declared = at.before(2) == "extern" && at.before(1) == "crate";
    is_declared || at.after(1) == "::" && is_word(at.text()) && at.starts_path()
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
            ("mod algo { mod rand {} } fn f() { rand::x }", "rand"),
        ];
        for (file, expected) in table {
            assert_eq!(Vec::from_iter(crates_named(file)).join(" "), expected, "{file}");
        }
    }
}
