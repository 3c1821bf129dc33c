//! Gives the variables of a library's function one letter each, as the last way to make a file fit.

use crate::graph::item::{Item, ItemKind};
use crate::lex::tokens::{Cursor, Token, contains, is_string};
use crate::prune::opaque::can_be_defined;
use std::collections::{BTreeMap, BTreeSet};

/// Returns an item's tokens with its variables renamed. A name stays if it may also be that of a
/// field or a function, or if a macro or a format string may see it.
pub fn with_short_names(item: &Item) -> Vec<Token> {
    let mut tokens = item.tokens.clone();
    if !matches!(item.kind, ItemKind::Member(_) | ItemKind::Other) {
        return tokens;
    }
    let mut variables = variables(&item.tokens);
    variables.retain(|name| !item.references.macro_arguments.iter().any(|it| it == name));
    let letters = ('a'..='z').map(String::from).filter(|letter| !contains(&item.tokens, letter));
    let letters: BTreeMap<&str, String> = variables.into_iter().zip(letters).collect();
    for (at, token) in Cursor::each(&item.tokens).zip(&mut tokens) {
        if at.starts_path()
            && let Some(letter) = letters.get(at.text())
        {
            token.text = letter.clone();
        }
    }
    tokens
}

/// Returns the names that are declared as variables or parameters, and used as nothing else.
fn variables(tokens: &[Token]) -> BTreeSet<&str> {
    let mut declared = BTreeSet::new();
    let mut others = BTreeSet::new();
    let mut brackets = Vec::new();
    for at in Cursor::each(tokens) {
        let text = at.text();
        let may_be_field = brackets.last() == Some(&"{")
            && matches!(at.after(1), "," | "}" | ":")
            && (matches!(at.before(1), "{" | ",")
                || matches!(at.before(1), "mut" | "ref") && at.before(2) != "let");
        let is_declared = at.before(1) == "let"
            || at.before(1) == "mut" && at.before(2) == "let"
            || at.after(1) == ":" && brackets.last() == Some(&"(");
        match text {
            "(" | "[" | "{" => brackets.push(text),
            ")" | "]" | "}" => brackets.truncate(brackets.len().saturating_sub(1)),
            _ if !at.starts_path() => {}
            _ if is_string(text) => {
                others.extend(text.split(|c: char| !c.is_alphanumeric() && c != '_'))
            }
            _ if may_be_field || matches!(at.after(1), "(" | "::") || at.is_macro_call() => {
                others.insert(text);
            }
            _ if is_declared && text.starts_with(char::is_lowercase) && can_be_defined(text) => {
                declared.insert(text);
            }
            _ => {}
        }
    }
    &declared - &others
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lex::lexer::tokens_of;

    #[test]
    fn a_name_that_may_mean_something_else_is_no_variable() {
        let table = [
            ("fn f(&self, mut len: u8) { let mut sum: u8 = v.len(); let Some(x) = y; }", "len sum"),
            ("fn f(line: u8, step: u8) { Place { line, column: step } }", "step"),
            ("fn f(end: u8) { let Range { mut end, .. } = r; }", ""),
            ("fn f(width: u8) { let gcd = gcd(1, 2); print!(\"{gcd:width$}\") }", ""),
            ("fn f(str: &str) {}", ""),
            ("fn f(iter: u8) { iter::once(iter) }", ""),
        ];
        for (code, expected) in table {
            assert_eq!(Vec::from_iter(variables(&tokens_of(code))).join(" "), expected, "{code}");
        }
    }
}
