//! Rewrites the paths of edition 2015, so that later stages see only one kind.

use super::crates::Crate;
use crate::lex::tokens::{Cursor, Gap, Token, is_keyword, is_metavariable, is_word};

/// Puts `crate::` before `use a::b` and `::a::b`, which start at the crate's root in edition 2015.
pub fn with_2018_paths(tokens: &[Token], krate: &Crate) -> Vec<Token> {
    let is_in_root = |name: &str| {
        let is_crate = matches!(name, "std" | "core" | "alloc") || krate.externs.contains_key(name);
        !is_crate && !is_keyword(name) && !is_metavariable(name)
    };
    let mut modern = Vec::new();
    for (at, token) in Cursor::each(tokens).zip(tokens) {
        let next = at.skip(1);
        if at.text() == "::"
            && is_word(next.text())
            && next.starts_path()
            && is_in_root(next.text())
        {
            modern.extend([Token::new("crate", token.gap), Token::new("::", Gap::None)]);
        } else if at.before(1) == "use" && at.text() != "::" && is_in_root(at.text()) {
            modern.extend([Token::new("crate", token.gap), Token::new("::", Gap::None)]);
            modern.push(Token::new(at.text(), Gap::None));
        } else {
            modern.push(token.clone());
        }
    }
    modern
}
