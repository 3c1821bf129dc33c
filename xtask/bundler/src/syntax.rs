//! Where items start and end. Nothing inside them is parsed, which makes this quick, and lets it
//! read what a macro writes as well as a file. It refuses nothing: rustc will.

use super::mentions::{Mentions, Path, parse_path};
use super::tokens::{Cursor, Token, is_string};

/// An item of a module, or a member of a trait or an impl.
#[derive(Clone, Copy)]
pub struct Syntax<'a> {
    pub shape: Shape,
    pub tokens: &'a [Token],
    /// After the attributes, the visibility and words such as `unsafe`.
    pub keyword: Cursor<'a>,
    /// The bracket that opens its body, or a macro's rules or arguments.
    open: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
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

/// The paths of `impl<T> Add<Wide> for Matrix<T>`, without its parameter.
#[derive(Clone)]
pub struct Header {
    /// `Add`.
    pub of_trait: Option<Path>,
    /// `Add`, `Wide` and `Matrix`. Without a trait, just the type: a call of one of the members
    /// may be all that tells its arguments.
    pub paths: Vec<Path>,
}

/// The `#![…]` that a module starts with, and what follows them.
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

pub fn parse_items(tokens: &[Token]) -> Vec<Syntax<'_>> {
    let (_, mut rest) = split_inner_attributes(tokens);
    let mut items = Vec::new();
    while !rest.is_empty() {
        let item = Syntax::first_of(rest);
        rest = &rest[item.tokens.len()..];
        items.push(item);
    }
    items
}

impl<'a> Syntax<'a> {
    pub fn first_of(tokens: &'a [Token]) -> Self {
        let keyword = skip_qualifiers(skip_visibility(skip_attributes(Cursor::start(tokens))));
        let shape = shape_at(keyword);
        let stop = match shape {
            Shape::Use | Shape::Alias | Shape::Value => keyword.find(&[";"]),
            Shape::MacroRules | Shape::MacroCall => keyword.find(&["(", "[", "{"]),
            _ => keyword.find_in_signature(&[";", "{"]),
        };
        let has_body = !stop.is_at_end() && stop.text() != ";";
        let mut end = stop.skip_group();
        if has_body && end.text() == ";" {
            end = end.skip(1);
        }
        let open = if has_body { Some(stop.index) } else { None };
        Self { shape, tokens: &tokens[..end.index.min(tokens.len())], keyword, open }
    }

    /// The name that it defines or, for a call, the last segment of the macro's path.
    pub fn name(self) -> &'a str {
        match self.shape {
            Shape::MacroCall => self.keyword.find(&["!"]).before(1),
            Shape::MacroRules | Shape::ExternCrate => self.keyword.after(2),
            _ if self.keyword.after(1) == "mut" => self.keyword.after(2),
            _ => self.keyword.after(1),
        }
    }

    /// Up to the bracket that opens its body, and with it.
    pub fn head(self) -> &'a [Token] {
        self.open.map_or(self.tokens, |open| &self.tokens[..=open])
    }

    pub fn body(self) -> Option<&'a [Token]> {
        Some(Cursor::start(self.tokens).skip(self.open?).inside())
    }

    /// `a::B`, for `type C<T> = a::B<T>;`.
    pub fn aliased(self) -> Path {
        leading_path(self.keyword.find_in_signature(&["="]).skip(1))
    }

    pub fn impl_header(self) -> Header {
        let generics = self.keyword.skip(1);
        let start = if generics.text() == "<" { generics.skip_angles() } else { generics };
        let end = start.find_in_signature(&["where", "{"]);
        let mut paths = Mentions::of(start.up_to(end)).paths;
        for at in Cursor::each(generics.up_to(start)) {
            let is_parameter = matches!(at.before(1), "<" | "," | "const")
                && at.find_in_signature(&[":", ",", ">"]).index == at.index + 1
                && angle_depth(at) == 1;
            if is_parameter {
                paths.retain(|path| *path != [at.text()]);
            }
        }
        let first = leading_path(start);
        if start.find_in_signature(&["for", "where", "{"]).text() == "for" {
            return Header { of_trait: Some(first), paths };
        }
        paths.retain(|path| *path == first);
        Header { of_trait: None, paths }
    }
}

fn leading_path(at: Cursor) -> Path {
    parse_path(if at.text() == "::" { at.skip(1) } else { at })
}

/// How many `<` are open before the cursor.
fn angle_depth(at: Cursor) -> isize {
    Cursor::each(at.passed()).map(Cursor::angle_change).sum()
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

fn shape_at(keyword: Cursor) -> Shape {
    match (keyword.text(), keyword.after(1)) {
        ("mod", _) => Shape::Module,
        ("use", _) => Shape::Use,
        ("extern", "crate") => Shape::ExternCrate,
        ("extern", _) => Shape::ExternBlock,
        ("impl", _) => Shape::Impl,
        ("trait", _) => Shape::Trait,
        ("type", _) => Shape::Alias,
        ("fn", _) => Shape::Function,
        ("const" | "static", _) => Shape::Value,
        ("macro_rules", "!") => Shape::MacroRules,
        ("::", _) | (_, "!" | "::") => Shape::MacroCall,
        ("struct" | "enum" | "union", _) => Shape::Type,
        _ => Shape::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::tokens_of;

    #[test]
    fn each_item_ends_where_the_next_starts() {
        let table = [
            ("#[inline] pub(crate) const unsafe fn a() -> [u8; 2] { [0; 2] }", Shape::Function),
            ("extern \"C\" fn a<F: Fn() -> u8>() -> S<{ 1 }> where F: Copy, {}", Shape::Function),
            ("const a: S = S { x: 1 < 2 };", Shape::Value),
            ("pub static mut a: u8 = { 0 };", Shape::Value),
            ("pub struct a<T>(T) where T: Copy;", Shape::Type),
            ("union a { x: u8 }", Shape::Type),
            ("pub unsafe trait a: From<u8> {}", Shape::Trait),
            ("mod a;", Shape::Module),
            ("extern crate a as b;", Shape::ExternCrate),
            ("macro_rules! a ( () => {} );", Shape::MacroRules),
            ("::m::a! { x }", Shape::MacroCall),
            ("a![x];", Shape::MacroCall),
        ];
        for (text, shape) in table {
            let tokens = tokens_of(&format!("#![allow(unused)] {text} {text}"));
            let found: Vec<_> =
                parse_items(&tokens).iter().map(|it| (it.shape, it.name())).collect();
            assert_eq!(found, [(shape, "a"); 2], "{text}");
        }
    }

    #[test]
    fn a_header_has_no_parameters_and_no_bounds() {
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
            let mut paths: Vec<String> = header.paths.iter().map(|it| it.join("::")).collect();
            paths.retain(|path| path != of_trait);
            assert_eq!(header.of_trait.unwrap_or_default().join("::"), of_trait);
            assert_eq!(paths.join(" "), types);
        }
    }
}
