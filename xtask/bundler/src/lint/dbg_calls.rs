//! Finds the `dbg!` calls that a judge would run.

use crate::emit::block::is_generated;
use crate::lex::cfg::is_cfg_disabled;
use crate::lex::lexer::tokenize;
use crate::lex::tokens::Cursor;
use crate::parse::items::ParsedItem;
use std::collections::BTreeSet;

/// Lists the lines of a main.rs, outside its block, on which the judge's build calls std's `dbg!`.
pub fn dbg_lines(source: &str) -> Vec<usize> {
    let tokens = tokenize("main.rs".into(), source, &BTreeSet::new()).unwrap_or_default();
    let mut lines = Vec::new();
    let mut at = Cursor::start(&tokens);
    while !at.is_at_end() {
        let is_debug_only = at.starts_with(&["#", "[", "cfg", "(", "debug_assertions"]);
        if is_debug_only || at.text() == "#" && is_cfg_disabled(at.rest()) {
            at = at.skip(ParsedItem::first_of(at.rest()).tokens.len());
            continue;
        }
        if at.text() == "dbg" && !is_generated(source, at.line()) {
            if at.before(2) == "macro_rules" {
                // From here on, the name means the solution's own macro.
                break;
            }
            if at.is_macro_call() {
                lines.push(at.line());
            }
        }
        at = at.skip(1);
    }
    lines.dedup();
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::HandWritten;

    #[test]
    fn only_a_call_that_the_judge_runs_counts() {
        let table: [(&str, &[usize]); 7] = [
            ("fn f() {\r\n dbg!(dbg!(1));\r\n\r\n std::dbg![2]; }", &[2, 4]),
            ("/// dbg!(1)\n/* dbg!(1)\n*/ fn f() { \"dbg!(1)\n\"; dbg != 1;\n dbg!() }", &[5]),
            ("#[cfg(test)] mod t { fn f() { dbg!(1); } }\nfn f() { dbg!(2); }", &[2]),
            ("fn f() { #[cfg(feature = \"local\")] dbg!(1);\n #[cfg(unix)] dbg!(2); }", &[2]),
            ("fn f() { #[cfg(debug_assertions)] { dbg!(1); } }", &[]),
            ("macro_rules! dbg { ($e:expr) => {} } fn f() { dbg!(1); }", &[]),
            ("fn f() { dbg!(1);", &[]),
        ];
        for (source, lines) in table {
            assert_eq!(dbg_lines(source), lines, "{source}");
        }
        let bundled = HandWritten::of("fn f() { dbg!(1); }").unwrap().fill("fn g() { dbg!(2); }\n");
        assert_eq!(dbg_lines(&bundled), [1]);
    }
}
