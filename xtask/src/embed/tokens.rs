//! A source file as a flat list of tokens that remember their layout, without its comments.

use anyhow::{Result, anyhow};
use cargo_metadata::camino::Utf8Path;
use proc_macro2::{Span, TokenStream, TokenTree};
use std::collections::BTreeSet;
use std::ops::Range;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Meta, Token as T};

#[derive(Clone)]
pub struct Token {
    pub text: String,
    pub gap: Gap,
    range: Range<usize>,
}

/// What comes before a token.
#[derive(Clone, Copy, PartialEq)]
pub enum Gap {
    None,
    Space,
    /// A new line, indented by so many columns.
    Line(usize),
}

pub struct Source<'a> {
    text: String,
    tokens: Vec<Token>,
    features: &'a BTreeSet<String>,
}

impl<'a> Source<'a> {
    pub fn parse(
        path: &Utf8Path,
        text: &str,
        features: &'a BTreeSet<String>,
    ) -> Result<(Self, syn::File)> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let located = |error: syn::Error| {
            let at = error.span().start();
            anyhow!("{path}:{}:{}: {error}", at.line, at.column + 1)
        };
        let stream = text.parse::<TokenStream>().map_err(|error| located(error.into()))?;
        let file = syn::parse2(stream.clone()).map_err(located)?;
        let mut source = Self { text, tokens: Vec::new(), features };
        source.flatten(stream, false);
        Ok((source, file))
    }

    pub fn of(&self, node: &impl Spanned) -> Vec<Token> {
        self.within(node.span().byte_range())
    }

    pub fn within(&self, range: Range<usize>) -> Vec<Token> {
        let index = |at| self.tokens.partition_point(|token| token.range.start < at);
        self.tokens[index(range.start)..index(range.end)].to_vec()
    }

    /// Whether a node's attributes make it a test, or part of a feature that is off.
    pub fn is_excluded(&self, tokens: &[Token]) -> bool {
        attributes(tokens).iter().any(|attribute| match syn::parse_str(attribute) {
            Ok(Meta::Path(path)) => path.is_ident("test") || path.is_ident("bench"),
            Ok(meta) => meta.path().is_ident("cfg") && truth(&meta) == Some(false),
            Err(_) => false,
        })
    }

    fn flatten(&mut self, stream: TokenStream, in_cfg: bool) {
        for tree in stream {
            let rest = &self.text[tree.span().byte_range().start..];
            if rest.starts_with("//") || rest.starts_with("/*") {
                continue;
            }
            if let TokenTree::Group(group) = tree {
                let is_cfg = [&["cfg"][..], &["cfg_attr"], &["cfg", "!"]]
                    .iter()
                    .any(|end| self.ends_with(end));
                let start = self.tokens.len();
                self.push(group.span_open());
                self.flatten(group.stream(), in_cfg || is_cfg);
                self.push(group.span_close());
                self.drop_doc_attribute(start);
            } else {
                self.push(tree.span());
                if in_cfg {
                    self.settle_feature();
                }
            }
        }
    }

    fn push(&mut self, span: Span) {
        let range = span.byte_range();
        let text = self.text[range.clone()].to_string();
        let from = self.tokens.last().map_or(0, |last| last.range.end);
        let between = &self.text[from..range.start];
        let gap = match between.rsplit_once('\n') {
            Some((_, indent)) => {
                Gap::Line(indent.replace('\t', "    ").bytes().take_while(|&b| b == b' ').count())
            }
            None if between.is_empty() => Gap::None,
            None => Gap::Space,
        };
        match self.tokens.last_mut() {
            // `::`, `..`, `$name` and `'lifetime` are each one token here.
            Some(last) if gap == Gap::None && joins(&last.text, &text) => {
                last.text += &text;
                last.range.end = range.end;
            }
            _ => self.tokens.push(Token { text, gap, range }),
        }
    }

    /// A judge knows no features, so `feature = "x"` becomes what it is under cargo.
    fn settle_feature(&mut self) {
        if let [.., key, equals, value] = &mut self.tokens[..]
            && (key.text.as_str(), equals.text.as_str()) == ("feature", "=")
        {
            let on = self.features.contains(value.text.trim_matches('"'));
            key.text = if on { "all()" } else { "any()" }.into();
            key.range.end = value.range.end;
            self.tokens.truncate(self.tokens.len() - 2);
        }
    }

    /// `#[doc = include_str!(…)]` is a comment too. With a `$` in it, it is part of a macro's rule.
    fn drop_doc_attribute(&mut self, start: usize) {
        let (before, group) = self.tokens.split_at(start);
        let is_doc = group.iter().map(|token| &token.text).take(3).eq(["[", "doc", "="]);
        if is_doc && !group.iter().any(|token| token.text.starts_with('$')) {
            let hash = before.iter().rposition(|token| token.text != "!");
            if let Some(hash) = hash.filter(|&i| before[i].text == "#") {
                self.tokens.truncate(hash);
            }
        }
    }

    fn ends_with(&self, texts: &[&str]) -> bool {
        self.tokens.iter().rev().map(|token| &token.text).take(texts.len()).eq(texts.iter().rev())
    }
}

fn joins(left: &str, right: &str) -> bool {
    matches!((left, right), (":", ":") | (".", ".")) || matches!(left, "$" | "'") && is_word(right)
}

pub fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && !text.contains(['"', '\''])
}

impl Token {
    pub fn new(text: &str, gap: Gap) -> Self {
        Self { text: text.into(), gap, range: 0..0 }
    }
}

/// The text at an index, or nothing if that is outside the tokens.
pub fn text_at(tokens: &[Token], index: usize, offset: isize) -> &str {
    index.checked_add_signed(offset).and_then(|i| tokens.get(i)).map_or("", |token| &token.text)
}

/// The index after the bracket that closes the one at `open`.
pub fn group_end(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += match token.text.as_str() {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        };
        depth == 0
    };
    tokens[open..].iter().position(closes).map_or(tokens.len(), |i| open + i + 1)
}

/// The names that these keywords introduce.
pub fn words_after(tokens: &[Token], keywords: &[&str]) -> Vec<String> {
    let pairs = tokens.windows(2).filter(|pair| keywords.contains(&pair[0].text.as_str()));
    pairs.map(|pair| pair[1].text.clone()).filter(|word| is_word(word)).collect()
}

/// The insides of the attributes that the tokens start with, outer or inner.
pub fn attributes(mut tokens: &[Token]) -> Vec<String> {
    let mut found = Vec::new();
    while text_at(tokens, 0, 0) == "#" {
        let open = 1 + usize::from(text_at(tokens, 0, 1) == "!");
        let end = group_end(tokens, open);
        found.push(tokens[open + 1..end - 1].iter().map(|token| token.text.as_str()).collect());
        tokens = &tokens[end..];
    }
    found
}

/// A `cfg` condition on a judge, if that can be known here.
fn truth(meta: &Meta) -> Option<bool> {
    let name = meta.path().get_ident()?.to_string();
    let Meta::List(list) = meta else {
        return ["test", "doc", "doctest"].contains(&name.as_str()).then_some(false);
    };
    let terms = list.parse_args_with(Punctuated::<Meta, T![,]>::parse_terminated).ok()?;
    let terms: Vec<Option<bool>> = terms.iter().map(truth).collect();
    let decisive = name == "any";
    let value = if terms.contains(&Some(decisive)) {
        decisive
    } else if terms.contains(&None) {
        return None;
    } else {
        !decisive
    };
    Some(value != (name == "not"))
}
