//! Paths.

use crate::lex::tokens::{Cursor, is_metavariable, is_word};

pub type Path = Vec<String>;

/// Ends a path that goes on with a macro's variable, as `a::$f` does.
pub const ANY_SEGMENT: &str = "*";

pub fn parse_path(mut at: Cursor) -> Path {
    let mut path = vec![at.text().to_string()];
    while at.after(1) == "::" && is_word(at.after(2)) {
        at = at.skip(2);
        path.push(at.text().into());
    }
    if at.after(1) == "::" && is_metavariable(at.after(2)) {
        path.push(ANY_SEGMENT.into());
    }
    path
}
