//! Warns of a `process::exit` that may lose the output which io-util's `Io` still buffers.

use crate::lex::tokens::{Cursor, Token, contains};

/// Tells whether a solution has an `Io` and calls `process::exit`, but never `drop`. The samples
/// may never take that path, and then only the judge would notice.
pub fn may_exit_unflushed(code: &[Token]) -> bool {
    let calls = |name| Cursor::each(code).any(|at| at.text() == name && at.after(1) == "(");
    contains(code, "Io") && contains(code, "process") && calls("exit") && !calls("drop")
}
