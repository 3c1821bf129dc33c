//! Finds where items start and end. Their bodies are not parsed, which makes this quick, and lets
//! it read a macro's expansion as well as a file. It rejects nothing, and leaves errors to rustc.

use super::paths::{Path, parse_path};
use super::references::References;
use crate::lex::cfg::is_cfg_disabled;
use crate::lex::tokens::{Cursor, Token, is_string};

/// An item of a module, or a member of a trait or an impl.
#[derive(Clone, Copy, Debug)]
pub struct ParsedItem<'a> {
    pub kind: SyntaxKind,
    pub tokens: &'a [Token],
    /// The first token after the attributes, the visibility and qualifiers such as
    /// `unsafe`.
    pub keyword: Cursor<'a>,
    /// The index of the bracket that opens the body, or a macro's rules or arguments.
    open: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SyntaxKind {
    Module,
    Use,
    ExternCrate,
    ExternBlock,
    Impl,
    Trait,
    /// A struct, an enum or a union.
    Type,
    Alias,
    Function,
    /// A constant or a static.
    Value,
    MacroRules,
    MacroCall,
    Unknown,
}

/// The paths in a header such as `impl<T> Add<Wide> for Matrix<T>`, without its parameters.
#[derive(Clone, Debug)]
pub struct ImplHeader {
    /// The trait, `Add`, or `None` for an inherent impl.
    pub of_trait: Option<Path>,
    /// `Add`, `Wide` and `Matrix`. An inherent impl lists only its type, because a call
    /// of one of its members may be all that leads to the type's arguments.
    pub paths: Vec<Path>,
}

/// Splits the body of a module into its leading `#![…]` attributes and the rest.
pub fn split_inner_attributes(mut tokens: &[Token]) -> (Vec<&[Token]>, &[Token]) {
    let mut attributes = Vec::new();
    while let [hash, bang, _, ..] = tokens
        && hash.text == "#"
        && bang.text == "!"
    {
        let (attribute, rest) = tokens.split_at(Cursor::start(tokens).skip(2).skip_group().index);
        attributes.push(attribute);
        tokens = rest;
    }
    (attributes, tokens)
}

pub fn is_public(tokens: &[Token]) -> bool {
    skip_attributes(Cursor::start(tokens)).text() == "pub"
}

/// Splits a body into its items, leaving out those that a judge never compiles.
pub fn parse_items(tokens: &[Token]) -> Vec<ParsedItem<'_>> {
    let (_, mut rest) = split_inner_attributes(tokens);
    let mut items = Vec::new();
    while !rest.is_empty() {
        let item = ParsedItem::first_of(rest);
        rest = &rest[item.tokens.len()..];
        if !is_cfg_disabled(item.tokens) {
            items.push(item);
        }
    }
    items
}

impl<'a> ParsedItem<'a> {
    /// Parses the item that the tokens start with.
    pub fn first_of(tokens: &'a [Token]) -> Self {
        let keyword = skip_qualifiers(skip_visibility(skip_attributes(Cursor::start(tokens))));
        let kind = kind_at(keyword);
        let stop = match kind {
            SyntaxKind::Use | SyntaxKind::Alias | SyntaxKind::Value => keyword.find(&[";"]),
            SyntaxKind::MacroRules | SyntaxKind::MacroCall => keyword.find(&["(", "[", "{"]),
            _ => keyword.find_in_signature(&[";", "{"]),
        };
        let has_body = !stop.is_at_end() && stop.text() != ";";
        let mut end = stop.skip_group();
        if has_body && end.text() == ";" {
            end = end.skip(1);
        }
        let open = if has_body { Some(stop.index) } else { None };
        Self { kind, tokens: &tokens[..end.index.min(tokens.len())], keyword, open }
    }

    /// Returns the name that the item defines or, for a macro call, the last segment of the macro's
    /// path.
    pub fn name(self) -> &'a str {
        match self.kind {
            SyntaxKind::MacroCall => self.keyword.find(&["!"]).before(1),
            SyntaxKind::MacroRules | SyntaxKind::ExternCrate => self.keyword.after(2),
            SyntaxKind::Value if self.keyword.after(1) == "mut" => self.keyword.after(2),
            _ => self.keyword.after(1),
        }
    }

    /// Returns the tokens up to and including the bracket that opens the body.
    pub fn head(self) -> &'a [Token] {
        self.open.map_or(self.tokens, |open| &self.tokens[..=open])
    }

    pub fn body(self) -> Option<&'a [Token]> {
        Some(Cursor::start(self.tokens).skip(self.open?).inside())
    }

    /// Returns `a::B` for `type C<T> = a::B<T>;`.
    pub fn aliased(self) -> Path {
        leading_path(self.keyword.find_in_signature(&["="]).skip(1))
    }

    pub fn impl_header(self) -> ImplHeader {
        let generics = self.keyword.skip(1);
        let start = if generics.text() == "<" { generics.skip_angles() } else { generics };
        let end = start.find_in_signature(&["where", "{"]);
        let mut paths = References::of(start.up_to(end)).paths;
        let mut depth = 0;
        for at in Cursor::each(generics.up_to(start)) {
            depth += at.angle_change();
            let is_parameter = matches!(at.before(1), "<" | "," | "const")
                && matches!(at.after(1), ":" | "," | ">")
                && depth == 1;
            if is_parameter {
                paths.retain(|path| *path != [at.text()]);
            }
        }
        let first = leading_path(start);
        if start.find_in_signature(&["for", "where", "{"]).text() == "for" {
            return ImplHeader { of_trait: Some(first), paths };
        }
        paths.retain(|path| *path == first);
        ImplHeader { of_trait: None, paths }
    }
}

fn leading_path(at: Cursor) -> Path {
    parse_path(if at.text() == "::" { at.skip(1) } else { at })
}

fn skip_attributes(mut at: Cursor) -> Cursor {
    while at.text() == "#" {
        at = at.skip(1).skip_group();
    }
    at
}

pub fn skip_visibility(at: Cursor) -> Cursor {
    match (at.text(), at.after(1)) {
        ("pub", "(") if matches!(at.after(2), "crate" | "super" | "self" | "in") => {
            at.skip(1).skip_group()
        }
        ("pub", _) => at.skip(1),
        _ => at,
    }
}

fn skip_qualifiers(mut at: Cursor) -> Cursor {
    loop {
        at = match (at.text(), at.after(1)) {
            ("unsafe" | "async", _) => at.skip(1),
            ("const", "fn" | "unsafe" | "async" | "extern") | ("extern", "fn") => at.skip(1),
            ("extern", abi) if is_string(abi) && at.after(2) == "fn" => at.skip(2),
            _ => return at,
        };
    }
}

fn kind_at(keyword: Cursor) -> SyntaxKind {
    match (keyword.text(), keyword.after(1)) {
        ("mod", _) => SyntaxKind::Module,
        ("use", _) => SyntaxKind::Use,
        ("extern", "crate") => SyntaxKind::ExternCrate,
        ("extern", _) => SyntaxKind::ExternBlock,
        ("impl", _) => SyntaxKind::Impl,
        ("trait", _) => SyntaxKind::Trait,
        ("type", _) => SyntaxKind::Alias,
        ("fn", _) => SyntaxKind::Function,
        ("const" | "static", _) => SyntaxKind::Value,
        ("macro_rules", "!") => SyntaxKind::MacroRules,
        ("::", _) | (_, "!" | "::") => SyntaxKind::MacroCall,
        ("struct" | "enum" | "union", _) => SyntaxKind::Type,
        _ => SyntaxKind::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lex::lexer::tokens_of;

    #[test]
    fn each_item_ends_where_the_next_starts() {
        let table = [
            (
                "#[inline] pub(crate) const unsafe fn a() -> [u8; 2] { [0; 2] }",
                SyntaxKind::Function,
            ),
            (
                "extern \"C\" fn a<F: Fn() -> u8>() -> S<{ 1 }> where F: Copy, {}",
                SyntaxKind::Function,
            ),
            ("const a: S = S { x: 1 < 2 };", SyntaxKind::Value),
            ("pub static mut a: u8 = { 0 };", SyntaxKind::Value),
            ("pub struct a<T>(T) where T: Copy;", SyntaxKind::Type),
            ("union a { x: u8 }", SyntaxKind::Type),
            ("pub unsafe trait a: From<u8> {}", SyntaxKind::Trait),
            ("mod a;", SyntaxKind::Module),
            ("extern crate a as b;", SyntaxKind::ExternCrate),
            ("macro_rules! a ( () => {} );", SyntaxKind::MacroRules),
            ("::m::a! { x }", SyntaxKind::MacroCall),
            ("a![x];", SyntaxKind::MacroCall),
        ];
        for (text, kind) in table {
            let tokens = tokens_of(&format!("#![allow(unused)] {text} {text}"));
            let found: Vec<_> =
                parse_items(&tokens).iter().map(|item| (item.kind, item.name())).collect();
            assert_eq!(found, [(kind, "a"); 2], "{text}");
        }
    }

    #[test]
    fn an_impl_header_has_no_parameters_and_no_bounds() {
        let table = [
            (
                "impl<T: Into<Wide>, const N: usize> ops::Add<Wide> for M<T, N> {}",
                "ops::Add",
                "M Wide",
            ),
            ("impl<F: Fn(u8) -> u8> M<F, Wide> where for<'a> &'a F: Bound {}", "", "M"),
        ];
        for (text, of_trait, types) in table {
            let header = parse_items(&tokens_of(text))[0].impl_header();
            let mut paths: Vec<String> = header.paths.iter().map(|path| path.join("::")).collect();
            paths.retain(|path| path != of_trait);
            assert_eq!(header.of_trait.unwrap_or_default().join("::"), of_trait);
            assert_eq!(paths.join(" "), types);
        }
    }
}
