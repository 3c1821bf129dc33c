//! Parses the matcher and the transcriber of a `macro_rules!` rule.

use super::fragments::skip_token_tree;
use crate::lex::tokens::{Cursor, Token};

#[derive(Debug)]
pub enum RuleNode<'a> {
    Token(&'a Token),
    Group {
        open: &'a Token,
        nodes: Vec<RuleNode<'a>>,
        close: &'a Token,
    },
    /// A metavariable has a fragment specifier only in a matcher.
    Metavariable {
        token: &'a Token,
        fragment: Option<&'a str>,
    },
    Repetition(Repetition<'a>),
}

/// A repetition is written `$(nodes) separator operator`.
#[derive(Debug)]
pub struct Repetition<'a> {
    pub nodes: Vec<RuleNode<'a>>,
    pub separator: &'a [Token],
    pub operator: &'a str,
}

/// A rule is written `(matcher) => { transcriber }`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RulePart {
    Matcher,
    Transcriber,
}

pub fn parse_nodes(tokens: &[Token], part: RulePart) -> Vec<RuleNode<'_>> {
    let mut nodes = Vec::new();
    let mut at = Cursor::start(tokens);
    while let Some(token) = at.rest().first() {
        let mut end = at.skip_group();
        nodes.push(match token.text.as_bytes() {
            b"$" if at.after(1) == "(" => {
                let separator = at.skip(1).skip_group();
                let operator = operator_from(separator);
                end = operator.skip(1);
                RuleNode::Repetition(Repetition {
                    nodes: parse_nodes(at.skip(1).inside(), part),
                    separator: separator.up_to(operator),
                    operator: operator.text(),
                })
            }
            b"(" | b"[" | b"{" => RuleNode::Group {
                open: token,
                nodes: parse_nodes(at.inside(), part),
                close: &tokens[end.index - 1],
            },
            [b'$', ..] if part == RulePart::Matcher => {
                end = at.skip(3);
                RuleNode::Metavariable { token, fragment: Some(at.after(2)) }
            }
            [b'$', ..] => RuleNode::Metavariable { token, fragment: None },
            _ => RuleNode::Token(token),
        });
        at = end;
    }
    nodes
}

/// Finds the `*`, `+` or `?` of a repetition, starting just after its `)`.
fn operator_from(at: Cursor) -> Cursor {
    if matches!(at.text(), "*" | "+" | "?") { at } else { skip_token_tree(at) }
}

fn any_metavariable(nodes: &[RuleNode], is_wanted: &dyn Fn(&str) -> bool) -> bool {
    nodes.iter().any(|node| match node {
        RuleNode::Token(_) => false,
        RuleNode::Metavariable { token, .. } => is_wanted(&token.text),
        RuleNode::Group { nodes, .. } | RuleNode::Repetition(Repetition { nodes, .. }) => {
            any_metavariable(nodes, is_wanted)
        }
    })
}

pub fn has_metavariables(nodes: &[RuleNode]) -> bool {
    any_metavariable(nodes, &|_| true)
}

pub fn share_a_metavariable(a: &[RuleNode], b: &[RuleNode]) -> bool {
    any_metavariable(a, &|name| any_metavariable(b, &|other| other == name))
}
