//! The code of a file that a judge may run, as far as its conditions show.

use crate::emit::block::generated_lines;
use crate::lex::cfg::{CfgValue, eval_cfg_with};
use crate::lex::lexer::tokenize;
use crate::lex::tokens::{Cursor, Token};
use std::collections::BTreeSet;

/// Returns the tokens that may run in a build with these flags and no debug assertions. Those of the
/// block have line 0, since nobody can edit them there.
pub fn live_tokens(source: &str, flags: &[String]) -> Vec<Token> {
    let value_of = |name: &str| {
        if flags.iter().any(|flag| flag.trim_start_matches("--cfg=") == name) {
            CfgValue::True
        } else if matches!(name, "unix" | "windows" | "panic") || name.starts_with("target_") {
            CfgValue::Unknown
        } else {
            CfgValue::False
        }
    };
    let block = generated_lines(source);
    let tokens = tokenize("main.rs".into(), source, &BTreeSet::new()).unwrap_or_default();
    let mut is_dead = vec![false; tokens.len()];
    for at in Cursor::each(&tokens) {
        if let Some((start, end)) = dead_code(at, &value_of) {
            is_dead[start.passed().len()..end.passed().len()].fill(true);
        }
    }
    let live = tokens.into_iter().zip(is_dead).filter(|(_, is_dead)| !is_dead);
    live.map(|(token, _)| Token {
        line: if block.contains(&token.line) { 0 } else { token.line },
        ..token
    })
    .collect()
}

/// Returns the start and the end of the code that an attribute or an `if` at the cursor rules out.
fn dead_code<'a>(
    at: Cursor<'a>,
    value_of: &dyn Fn(&str) -> CfgValue,
) -> Option<(Cursor<'a>, Cursor<'a>)> {
    if at.starts_with(&["#", "[", "test", "]"])
        || at.starts_with(&["#", "[", "cfg"])
            && eval_cfg_with(at.skip(4), value_of) == CfgValue::False
    {
        return Some((at, skip_statement(at)));
    }
    if at.text() != "if" {
        return None;
    }
    let is_negated = at.after(1) == "!";
    let condition = at.skip(if is_negated { 2 } else { 1 });
    let body =
        if condition.text() == "cfg" { condition.skip(2).skip_group() } else { condition.skip(1) };
    if body.text() != "{" {
        return None;
    }
    let value = value_of_constant(condition);
    let is_true = match value.text() {
        "true" | "false" => value.text() == "true",
        "cfg" => match eval_cfg_with(value.skip(3), value_of) {
            CfgValue::Unknown => return None,
            known => known == CfgValue::True,
        },
        _ => return None,
    };
    let after_body = body.skip_group();
    if is_true == is_negated {
        Some((at, after_body))
    } else if after_body.text() == "else" {
        Some((after_body, skip_statement(after_body)))
    } else {
        None
    }
}

/// Moves from the name of a `const` to its value. At any other token it stays.
pub fn value_of_constant(name: Cursor) -> Cursor {
    let is_capitals = name.text().starts_with(|c: char| c.is_ascii_uppercase());
    if is_capitals
        && let Some(at) =
            Cursor::each(name.whole()).find(|at| at.starts_with(&["const", name.text()]))
    {
        return at.find(&["="]).skip(1);
    }
    name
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
