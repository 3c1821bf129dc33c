//! Warns of a `process::exit` that may lose the output which io-util's `Io` still buffers.

use crate::lex::tokens::{Cursor, Token, contains};
use crate::parse::paths::parse_path;

/// Tells whether a solution has an `Io`, and calls `process::exit` where it has not dropped it. The
/// samples may never take that path, and then only the judge would notice.
pub fn may_exit_unflushed(code: &[Token]) -> bool {
    if !contains(code, "Io") || !contains(code, "process") {
        return false;
    }
    let mut depth = 0;
    // A `drop` counts until the end of the braces that it is in.
    let mut depth_of_drop = None;
    for at in Cursor::each(code) {
        match (at.text(), at.after(1)) {
            ("{", _) => depth += 1,
            ("}", _) => {
                depth_of_drop = depth_of_drop.filter(|&dropped_at| dropped_at < depth);
                depth -= 1;
            }
            ("drop", "(") if owns_an_io(at.after(2), at.passed()) => {
                depth_of_drop.get_or_insert(depth);
            }
            ("exit", "(") if depth_of_drop.is_none() && !matches!(at.before(1), "." | "fn") => {
                return true;
            }
            _ => {}
        }
    }
    false
}

/// Tells whether the code last declared a name as in `io = Io::new()` or `io: io_util::Io`.
fn owns_an_io(name: &str, code: &[Token]) -> bool {
    let declarations =
        Cursor::each(code).filter(|at| at.text() == name && matches!(at.after(1), ":" | "="));
    declarations
        .last()
        .is_some_and(|at| parse_path(at.skip(2)).iter().any(|segment| segment == "Io"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lex::lexer::tokens_of;

    #[test]
    fn only_a_drop_of_the_io_on_the_way_to_an_exit_flushes() {
        let table = [
            ("exit(0);", true),
            ("drop(io); exit(0);", false),
            ("std::mem::drop(io); if a { exit(0) } exit(1);", false),
            ("let v = vec![1]; drop(v); exit(0);", true),
            ("exit(0); drop(io);", true),
            ("if a { drop(io); exit(0) } exit(0);", true),
            ("fn f(out: io_util::Io) { drop(out); exit(0) }", false),
            ("fn f(io: &mut Io) { drop(io); exit(0) }", true),
            ("maze.exit(0);", false),
        ];
        for (body, warns) in table {
            let code =
                format!("use std::process::exit; fn main() {{ let io = Io::new(); {body} }}");
            assert_eq!(may_exit_unflushed(&tokens_of(&code)), warns, "{body}");
        }
    }
}
