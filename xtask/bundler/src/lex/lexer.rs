//! Turns source text into tokens, dropping comments and the attributes that a judge does not need.

use super::cfg::{CfgValue, eval_cfg};
use super::limits::MAX_BRACKET_DEPTH;
use super::tokens::{Cursor, Gap, Token, is_keyword, is_metavariable, is_string, is_word};
use anyhow::{Result, anyhow, ensure};
use camino::Utf8Path;
use proc_macro2::{Delimiter, Group, Punct, TokenStream, TokenTree};
use std::collections::BTreeSet;

pub const TAB_WIDTH: usize = 4;

/// Turns nested token trees into one list. It walks through the text beside them to find the gaps,
/// because asking each token for its span takes four times as long as lexing.
#[derive(Debug)]
struct Flattener<'a> {
    text: &'a str,
    /// The text after the last token.
    rest: &'a str,
    line: usize,
    depth: usize,
    features: &'a BTreeSet<String>,
    tokens: Vec<Token>,
}

/// The context of a token decides what may be done to features and attributes there.
#[derive(Clone, Copy, Debug, PartialEq)]
enum LexContext {
    Code,
    /// The token is inside `cfg(…)`, `cfg_attr(…)` or `cfg!(…)`.
    Condition,
    /// The token is in a macro's rules, where an attribute may be needed to match.
    Rules,
    /// The token is in a macro's arguments, where an attribute may be needed to match.
    Arguments,
}

/// Splits the text of a file into tokens, given the features that are on. The path is only for the
/// error message.
pub fn tokenize(path: &Utf8Path, text: &str, features: &BTreeSet<String>) -> Result<Vec<Token>> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let stream = text.parse::<TokenStream>().map_err(|error| {
        let at = error.span().start();
        anyhow!("{path}:{}:{}: a bracket or a quote has no partner", at.line, at.column + 1)
    })?;
    let mut flattener =
        Flattener { text: &text, rest: &text, line: 1, depth: 0, features, tokens: Vec::new() };
    (flattener.push_stream(stream, LexContext::Code))
        .map_err(|error| anyhow!("{path}:{}: {error}", flattener.line))?;
    Ok(flattener.tokens)
}

impl Flattener<'_> {
    fn push_stream(&mut self, stream: TokenStream, context: LexContext) -> Result<()> {
        let mut trees = stream.into_iter();
        while let Some(tree) = trees.next() {
            match tree {
                TokenTree::Punct(hash) if self.is_doc_comment(&hash) => {
                    if let Some(TokenTree::Group(_)) = trees.next() {
                        self.push_empty_doc(context);
                    } else {
                        // That was the `!` of an inner doc comment, so its group is still to come.
                        trees.next();
                    }
                }
                TokenTree::Group(group) => self.push_group(group, context)?,
                _ => self.push(tree.to_string()),
            }
            if context == LexContext::Condition {
                self.substitute_feature();
            }
        }
        Ok(())
    }

    fn push_group(&mut self, group: Group, outside: LexContext) -> Result<()> {
        let (open, close) = match group.delimiter() {
            Delimiter::Brace => ("{", "}"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::Parenthesis | Delimiter::None => ("(", ")"),
        };
        let inside = self.context_of_group().unwrap_or(outside);
        let stream = group.stream();
        // While the group shares the stream, walking that would copy it.
        drop(group);
        let start = self.tokens.len();
        self.push(open.into());
        self.depth += 1;
        ensure!(
            self.depth <= MAX_BRACKET_DEPTH,
            "brackets nest more than {MAX_BRACKET_DEPTH} deep"
        );
        self.push_stream(stream, inside)?;
        self.depth -= 1;
        self.push(close.into());
        if open == "[" {
            self.simplify_attribute(start, outside);
        }
        Ok(())
    }

    /// Returns the context that the next group starts, or `None` if it inherits the current one.
    fn context_of_group(&self) -> Option<LexContext> {
        let open = Cursor::start(&self.tokens).skip(self.tokens.len());
        match (open.before(3), open.before(2), open.before(1)) {
            (_, "cfg", "!") | (_, _, "cfg" | "cfg_attr") => Some(LexContext::Condition),
            (_, name, "!") if is_word(name) && !is_keyword(name) => Some(LexContext::Arguments),
            ("macro_rules", _, _) => Some(LexContext::Rules),
            _ => None,
        }
    }

    /// Tells whether a `#` stands for a doc comment, which `proc_macro2` turns into an attribute.
    fn is_doc_comment(&self, punct: &Punct) -> bool {
        punct.as_char() == '#' && self.text[punct.span().byte_range()].starts_with('/')
    }

    fn push(&mut self, text: String) {
        let (between, rest) = self.rest.split_at(trivia_length(self.rest));
        self.rest = &rest[text.len()..];
        let gap = gap_of(between);
        if let Gap::Line { .. } = gap {
            self.line += between.matches('\n').count();
        }
        let line = self.line;
        if is_string(&text) {
            self.line += text.matches('\n').count();
        }
        match self.tokens.last_mut() {
            Some(last) if gap == Gap::None && are_one_token(&last.text, &text) => {
                last.text += &text
            }
            _ => self.tokens.push(Token { text, gap, line }),
        }
    }

    /// Replaces a `feature = "x"` at the end of the tokens by `all()` if it is on and by `any()` if
    /// not, because a judge sets no features.
    fn substitute_feature(&mut self) {
        let [.., key, equals, value] = &mut self.tokens[..] else { return };
        if key.text == "feature" && equals.text == "=" {
            let is_on = self.features.contains(value.text.trim_matches('"'));
            key.text = if is_on { "all" } else { "any" }.into();
            *equals = Token::new("(", Gap::None);
            *value = Token::new(")", Gap::None);
        }
    }

    /// Removes the attribute that the tokens end in if it is not needed, or unwraps a `cfg_attr`
    /// that always holds. Its `[` is at the index `open`.
    fn simplify_attribute(&mut self, open: usize, context: LexContext) {
        let at = Cursor::start(&self.tokens).skip(open);
        let hash = match (at.before(2), at.before(1)) {
            ("#", "!") => open - 2,
            (_, "#") => open - 1,
            _ => return,
        };
        let name = at.skip(1);
        // A `doc` attribute with a metavariable is part of a macro's rule, and must stay.
        let is_comment = name.text() == "doc"
            && name.after(1) == "="
            && !name.rest().iter().any(|token| is_metavariable(&token.text));
        if is_comment {
            self.tokens.truncate(hash);
            if hash + 1 == open {
                self.push_empty_doc(context);
            }
        } else if context == LexContext::Code && is_removable(name) {
            self.tokens.truncate(hash);
        } else if context == LexContext::Code
            && let Some(inner) = unconditional_attribute(name)
        {
            let inner = inner.to_vec();
            self.tokens.truncate(open + 1);
            self.tokens.extend(inner.into_iter().chain([Token::new("]", Gap::None)]));
            self.tokens[open + 1].gap = Gap::None;
            self.simplify_attribute(open, context);
        }
    }

    /// Leaves one `#[doc = ""]` for a run of doc comments in a macro's arguments, because the macro
    /// may require one.
    fn push_empty_doc(&mut self, context: LexContext) {
        let end = Cursor::start(&self.tokens).skip(self.tokens.len());
        if context == LexContext::Arguments && end.before(4) != "doc" {
            self.tokens.push(Token::new("#", Gap::Space));
            self.tokens
                .extend(["[", "doc", "=", "\"\"", "]"].map(|text| Token::new(text, Gap::None)));
        }
    }
}

/// Returns the `path = "a.rs"` of `cfg_attr(all(), path = "a.rs")`, or `None` unless the condition
/// always holds and there is just one attribute.
fn unconditional_attribute(name: Cursor<'_>) -> Option<&[Token]> {
    let condition = Cursor::start(name.skip(1).inside());
    let inner = condition.find(&[","]).skip(1);
    let is_single = !inner.is_at_end() && inner.find(&[","]).is_at_end();
    if name.text() == "cfg_attr" && eval_cfg(condition) == CfgValue::True && is_single {
        return Some(inner.rest());
    }
    None
}

/// Tells whether the attribute at the cursor makes no difference to a judge's build, or can only
/// fail it.
fn is_removable(name: Cursor) -> bool {
    let first = name.skip(2);
    match name.text() {
        "doc" | "must_use" | "rustfmt" | "warn" | "deny" | "forbid" => true,
        "allow" | "expect" => first.text() == "clippy" && first.find(&[","]).is_at_end(),
        "cfg" => eval_cfg(first) == CfgValue::True,
        "cfg_attr" => eval_cfg(first) == CfgValue::False,
        _ => false,
    }
}

/// Returns the length in bytes of the whitespace and comments that the text starts with.
fn trivia_length(text: &str) -> usize {
    let mut rest = text.as_bytes();
    let mut open_comments = 0;
    loop {
        rest = match rest {
            [b'/', b'*', rest @ ..] => {
                open_comments += 1;
                rest
            }
            [b'*', b'/', rest @ ..] if open_comments > 0 => {
                open_comments -= 1;
                rest
            }
            [_, rest @ ..] if open_comments > 0 => rest,
            [b'/', b'/', ..] => {
                let comment = &text[text.len() - rest.len()..];
                &rest[comment.find('\n').unwrap_or(comment.len())..]
            }
            [b' ' | b'\t'..=b'\r', rest @ ..] => rest,
            [0x80..=0xff, ..] => match text[text.len() - rest.len()..].chars().next() {
                Some(c) if is_unicode_whitespace(c) => &rest[c.len_utf8()..],
                _ => break,
            },
            _ => break,
        };
    }
    text.len() - rest.len()
}

/// Tells whether Rust skips a character between tokens, as it also does the two marks of writing
/// direction.
fn is_unicode_whitespace(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}')
}

/// Classifies the whitespace and comments between two tokens.
fn gap_of(between: &str) -> Gap {
    match between.as_bytes() {
        [] => Gap::None,
        [b' '] => Gap::Space,
        _ => between.rsplit_once('\n').map_or(Gap::Space, |(_, line)| {
            let blanks = line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t'));
            Gap::Line { indent: blanks.map(|byte| if byte == b'\t' { TAB_WIDTH } else { 1 }).sum() }
        }),
    }
}

/// Tells whether two adjacent tokens join into one, as in `::`, `..`, `$name` and `'a`.
fn are_one_token(left: &str, right: &str) -> bool {
    match left.as_bytes() {
        b":" | b"." => right == left,
        b"$" | b"'" => is_word(right),
        _ => false,
    }
}

/// Returns the tokens of a file whose only feature is `on`.
#[cfg(test)]
pub fn tokens_of(text: &str) -> Vec<Token> {
    tokenize("test.rs".into(), text, &BTreeSet::from(["on".to_string()])).unwrap()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_needless_attributes_go_and_features_are_substituted() {
        let table = [
            ("//! a\n/// b\n#[doc = \"c\"] /* d /* 中 */ */ struct\u{3000}名; // e", "struct 名 ;"),
            ("a::b, 0..1, $x, &'a T, r#in, 1 / 2", "a :: b , 0 .. 1 , $x , & 'a T , r#in , 1 / 2"),
            ("m!(\"// text\", #[doc = $x])", "m ! ( \"// text\" , # [ doc = $x ] )"),
            ("cfg!(feature = \"on\")", "cfg ! ( all ( ) )"),
            ("#![cfg(not(feature = \"off\"))]", ""),
            (
                "#[cfg(feature = \"off\")] #[allow(clippy::all)] #[must_use]",
                "# [ cfg ( any ( ) ) ]",
            ),
            ("#[cfg_attr(not(test), path = \"a\")]", "# [ path = \"a\" ]"),
            ("m!(/// a\n/// b\nx)", "m ! ( # [ doc = \"\" ] x )"),
            ("m!(#[must_use])", "m ! ( # [ must_use ] )"),
            ("m!(feature = \"on\")", "m ! ( feature = \"on\" )"),
        ];
        for (text, expected) in table {
            let texts: Vec<String> = tokens_of(text).into_iter().map(|token| token.text).collect();
            assert_eq!(texts.join(" "), expected);
        }
    }
}
