//! The parts that the pattern and the body of a `macro_rules!` rule are made of.

use super::fragments::skip_token_tree;
use super::tokens::{Cursor, Token, is_metavariable};

pub enum Part<'a> {
    Token(&'a Token),
    Group {
        open: &'a Token,
        parts: Vec<Part<'a>>,
        close: &'a Token,
    },
    /// In a body it has no fragment.
    Variable {
        token: &'a Token,
        fragment: Option<&'a str>,
    },
    Repetition(Repetition<'a>),
}

/// `$(parts) separator operator`.
pub struct Repetition<'a> {
    pub parts: Vec<Part<'a>>,
    pub separator: &'a [Token],
    pub operator: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Pattern,
    Body,
}

pub fn parse_nodes(tokens: &[Token], side: Side) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    let mut at = Cursor::start(tokens);
    while let Some(token) = at.rest().first() {
        let mut end = at.skip_group();
        parts.push(match token.text.as_bytes() {
            b"$" if at.after(1) == "(" => {
                let separator = at.skip(1).skip_group();
                let operator = operator_from(separator);
                end = operator.skip(1);
                Part::Repetition(Repetition {
                    parts: parse_nodes(at.skip(1).inside(), side),
                    separator: separator.up_to(operator),
                    operator: operator.text(),
                })
            }
            b"(" | b"[" | b"{" => Part::Group {
                open: token,
                parts: parse_nodes(at.inside(), side),
                close: &tokens[end.index - 1],
            },
            _ if !is_metavariable(&token.text) => Part::Token(token),
            _ if side == Side::Body => Part::Variable { token, fragment: None },
            _ => {
                end = at.skip(3);
                Part::Variable { token, fragment: Some(at.after(2)) }
            }
        });
        at = end;
    }
    parts
}

/// The `*`, `+` or `?` of a repetition, from the place after its `)`.
fn operator_from(at: Cursor) -> Cursor {
    if matches!(at.text(), "*" | "+" | "?") { at } else { skip_token_tree(at) }
}

fn any_variable(parts: &[Part], is_wanted: &dyn Fn(&str) -> bool) -> bool {
    parts.iter().any(|part| match part {
        Part::Token(_) => false,
        Part::Variable { token, .. } => is_wanted(&token.text),
        Part::Group { parts, .. } | Part::Repetition(Repetition { parts, .. }) => {
            any_variable(parts, is_wanted)
        }
    })
}

pub fn has_variables(parts: &[Part]) -> bool {
    any_variable(parts, &|_| true)
}

pub fn share_a_variable(a: &[Part], b: &[Part]) -> bool {
    any_variable(a, &|name| any_variable(b, &|other| other == name))
}
