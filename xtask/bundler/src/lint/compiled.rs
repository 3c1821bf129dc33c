//! The code of a file that a judge compiles, as far as its conditions show.

use crate::emit::block::generated_lines;
use crate::lex::cfg::{CfgValue, eval_cfg_with};
use crate::lex::lexer::tokenize;
use crate::lex::tokens::{Cursor, Token};
use std::collections::BTreeSet;

/// Returns the tokens that rustc compiles with these flags and no debug assertions. Those of the
/// block have line 0, since nobody can edit them there.
pub fn compiled_tokens(source: &str, flags: &[String]) -> Vec<Token> {
    let value_of = |name: &str| {
        if flags.iter().any(|flag| flag.trim_start_matches("--cfg=") == name) {
            CfgValue::True
        } else if matches!(name, "unix" | "windows" | "panic") || name.starts_with("target_") {
            CfgValue::Unknown
        } else {
            CfgValue::False
        }
    };
    let is_off = |condition| eval_cfg_with(condition, &value_of) == CfgValue::False;
    let block = generated_lines(source);
    let tokens = tokenize("main.rs".into(), source, &BTreeSet::new()).unwrap_or_default();
    let mut compiled = Vec::new();
    let mut at = Cursor::start(&tokens);
    while let [token, ..] = at.rest() {
        if at.starts_with(&["#", "[", "cfg"]) && is_off(at.skip(4))
            || at.starts_with(&["#", "[", "test", "]"])
        {
            at = skip_statement(at);
        } else if at.starts_with(&["if", "cfg", "!"]) && is_off(at.skip(4)) {
            at = at.find(&["{"]).skip_group();
        } else {
            let line = if block.contains(&token.line) { 0 } else { token.line };
            compiled.push(Token { line, ..token.clone() });
            at = at.skip(1);
        }
    }
    compiled
}

/// Moves past an item or a statement. The last one of a block may end with the block.
fn skip_statement(at: Cursor) -> Cursor {
    let stop = at.find(&[";", "{", "}"]);
    if stop.text() == "}" {
        return stop;
    }
    let end = stop.skip_group();
    if end.text() == "else" { skip_statement(end) } else { end }
}
