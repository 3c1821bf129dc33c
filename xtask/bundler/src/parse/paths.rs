//! Reads paths such as `a::b::c`.

use crate::lex::tokens::{Cursor, is_metavariable, is_word};

pub type Path = Vec<String>;

/// The end of a path that continues with a metavariable, as `a::$f` does.
pub const ANY_SEGMENT: &str = "*";

/// Reads the path that starts at the cursor, up to any generic arguments.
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
