//! Finds the end of a macro fragment such as `$t:ty` or `$e:expr`. The code is assumed to be valid.

use super::items::{ParsedItem, skip_visibility};
use crate::lex::limits::MAX_TYPE_TOKENS;
use crate::lex::tokens::{Cursor, Gap, is_keyword, is_word};

/// Operators that are one token to a macro, but several here. The longest come first.
const OPERATORS: [&str; 22] = [
    "<<=", ">>=", "...", "..=", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "+=",
    "-=", "*=", "/=", "%=", "^=", "&=", "|=",
];

/// Returns the position after the fragment at the cursor, or `None` if none of this kind starts
/// there.
pub fn skip_fragment<'a>(kind: &str, at: Cursor<'a>) -> Option<Cursor<'a>> {
    if kind == "vis" {
        // It is the one fragment that may be empty.
        return Some(skip_visibility(at));
    }
    if at.is_at_end() {
        return None;
    }
    let text = at.text();
    let near = Cursor::start(at.up_to(at.skip(MAX_TYPE_TOKENS)));
    let end = match kind {
        "tt" => skip_token_tree(at),
        "ident" if is_word(text) && text != "_" => at.skip(1),
        "lifetime" if is_lifetime(text) => at.skip(1),
        "literal" if text == "-" && is_literal(at.after(1)) => at.skip(2),
        "literal" if is_literal(text) => at.skip(1),
        "block" if text == "{" => at.skip_group(),
        "ty" => at.skip(skip_type(near)?.index),
        "path" => at.skip(skip_path(near)?.index),
        "item" => at.skip(ParsedItem::first_of(at.rest()).tokens.len()),
        "meta" => at.find(&[","]),
        "pat" | "pat_param" => at.find(&[",", ";", "=", "if", "in"]),
        "expr" | "expr_2021" | "stmt" if !matches!(text, "@" | "~" | "=") => skip_expression(at),
        _ => return None,
    };
    if end.index > at.index { Some(end) } else { None }
}

/// Skips a group, or one token as rustc counts them.
pub fn skip_token_tree(at: Cursor) -> Cursor {
    let mut joined = String::new();
    for (i, token) in at.rest().iter().take(3).enumerate() {
        if is_word(&token.text) || i > 0 && token.gap != Gap::None {
            break;
        }
        joined += &token.text;
    }
    match OPERATORS.iter().find(|operator| joined.starts_with(**operator)) {
        // `..` is one token already.
        Some(operator) if operator.starts_with("..") => at.skip(2),
        Some(operator) => at.skip(operator.len()),
        None => at.skip_group(),
    }
}

fn skip_type(at: Cursor) -> Option<Cursor> {
    match at.text() {
        "(" | "[" | "!" | "_" => Some(at.skip_group()),
        "&" | "*" | "mut" | "const" | "unsafe" => skip_type(at.skip(1)),
        lifetime if is_lifetime(lifetime) && at.before(1) == "&" => skip_type(at.skip(1)),
        "for" => skip_type(at.skip(1).skip_angles()),
        "fn" => skip_return_type(at.skip(1).skip_group()),
        "dyn" | "impl" => skip_bounds(at.skip(1)),
        "<" => skip_path(at.skip_angles()),
        _ => skip_path(at),
    }
}

fn skip_bounds(at: Cursor) -> Option<Cursor> {
    let end = if is_lifetime(at.text()) { at.skip(1) } else { skip_type(at)? };
    if end.text() == "+" { skip_bounds(end.skip(1)) } else { Some(end) }
}

fn skip_path(mut at: Cursor) -> Option<Cursor> {
    if at.text() == "::" {
        at = at.skip(1);
    }
    let word = at.text();
    let is_root = matches!(word, "crate" | "$crate" | "self" | "Self" | "super");
    if !is_root && (!is_word(word) || is_keyword(word)) {
        return None;
    }
    let end = match (at.after(1), at.after(2)) {
        ("<", _) => at.skip(1).skip_angles(),
        ("::", "<") => at.skip(2).skip_angles(),
        ("(", _) if word.starts_with("Fn") => skip_return_type(at.skip(1).skip_group())?,
        ("!", _) => at.skip(2).skip_group(),
        _ => at.skip(1),
    };
    if end.text() == "::" { skip_path(end) } else { Some(end) }
}

fn skip_return_type(at: Cursor) -> Option<Cursor> {
    if at.text() == "-" && at.after(1) == ">" { skip_type(at.skip(2)) } else { Some(at) }
}

/// Skips to the `,`, `;` or `=>` that ends an expression, or to the start of the next expression.
fn skip_expression(start: Cursor) -> Cursor {
    let is_operand = |text: &str| is_literal(text) || is_word(text) && !is_keyword(text);
    let mut at = start;
    loop {
        let is_first = at.index == start.index;
        at = match (at.text(), at.after(1)) {
            ("" | "," | ";", _) | ("=", ">") => return at,
            (text, _) if !is_first && is_operand(text) && is_operand(at.before(1)) => return at,
            ("::", "<") => at.skip(1).skip_angles(),
            ("|", _) if is_first || at.before(1) == "move" => at.skip(1).find(&["|"]).skip(1),
            _ => at.skip_group(),
        };
    }
}

fn is_lifetime(text: &str) -> bool {
    text.starts_with('\'') && !text.ends_with('\'')
}

fn is_literal(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
        || text.len() > 1 && text.ends_with(['"', '\'', '#'])
        || matches!(text, "true" | "false")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lex::lexer::tokens_of;

    #[test]
    fn a_fragment_ends_where_rustc_ends_it() {
        let table = [
            ("tt", "<<=", " x"),
            ("tt", "+", " = x"),
            ("tt", "[a, b]", "c"),
            ("ty", "u8", " u16"),
            ("ty", "&'a mut a::B<C<D>, fn() -> E>", "> x"),
            ("ty", "dyn Fn(u8) -> u8 + 'static", ", x"),
            ("ty", "<T as U>::V", " = 1"),
            ("expr", "|a, b| f::<A, B>(a) < b", ", x"),
            ("expr", "-1 as u8", " => x"),
            ("expr", "1", " 2"),
            ("literal", "-1.5", " x"),
            ("vis", "pub(crate)", " x"),
            ("vis", "", "x"),
            ("item", "#[a] struct S;", " struct T;"),
        ];
        for (kind, fragment, rest) in table {
            let tokens = tokens_of(&format!("{fragment}{rest}"));
            let end = skip_fragment(kind, Cursor::start(&tokens)).map(|end| end.index);
            assert_eq!(end, Some(tokens_of(fragment).len()), "{fragment}");
        }
    }
}
