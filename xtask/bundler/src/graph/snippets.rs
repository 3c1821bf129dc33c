//! Drops cargo-snippet's `#[snippet]`. It is a procedural macro, but leaves its item as it is.

use crate::lex::tokens::{Cursor, Token};

pub const PACKAGE: &str = "cargo-snippet";

/// Returns the tokens without the markers, given the name that the code has for their crate.
pub fn without_markers(tokens: &[Token], krate: &str) -> Vec<Token> {
    let mut kept = Vec::new();
    let mut next = 0;
    for at in Cursor::each(tokens) {
        if at.text() == "#" && at.after(1) == "[" && is_marker(at.skip(2), krate) {
            kept.extend_from_slice(&tokens[next..at.index]);
            next = at.skip(2).find(&["]"]).index + 1;
        }
    }
    kept.extend_from_slice(&tokens[next..]);
    kept
}

fn is_marker(name: Cursor, krate: &str) -> bool {
    if name.text() == "cfg_attr" {
        let attribute = Cursor::start(name.skip(1).inside()).find(&[","]).skip(1);
        return is_marker(attribute, krate) && attribute.find(&[","]).is_at_end();
    }
    name.text() == "snippet" || name.text() == krate
}
