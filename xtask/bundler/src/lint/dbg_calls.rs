//! Finds the `dbg!` calls that a judge would run.

use super::live_code::live_tokens;
use crate::lex::tokens::Cursor;

/// Lists the lines of a main.rs, outside its block, on which a build with these flags calls std's `dbg!`.
pub fn dbg_lines(source: &str, flags: &[String]) -> Vec<usize> {
    let tokens = live_tokens(source, flags);
    let mut lines = Vec::new();
    for at in Cursor::each(&tokens).filter(|at| at.text() == "dbg" && at.line() > 0) {
        if at.before(2) == "macro_rules" {
            // From here on, the name means the solution's own macro.
            break;
        }
        if at.is_macro_call() {
            lines.push(at.line());
        }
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
            assert_eq!(dbg_lines(source, &[]), lines, "{source}");
        }
        let bundled = HandWritten::of("fn f() { dbg!(1); }").unwrap().fill("fn g() { dbg!(2); }\n");
        assert_eq!(dbg_lines(&bundled, &[]), [1]);
    }
}
