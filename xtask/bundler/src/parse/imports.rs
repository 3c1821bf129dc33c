//! Takes `use` statements apart into their leaves, and puts them together again.

use super::paths::Path;
use crate::lex::tokens::{Cursor, Gap, Token};

/// Every glob import is listed under this name.
pub const GLOB: &str = "*";

/// An import is one leaf of a `use` tree: `use a::{b as c, d::*};` has two.
#[derive(Clone, Debug)]
pub struct Import {
    pub parent: Path,
    pub leaf: Leaf,
    pub alias: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Leaf {
    Name(String),
    /// The `self` of `use a::{self};`.
    Parent,
    Glob,
}

impl Import {
    /// Returns the path that is imported or, for a glob, imported from.
    pub fn path(&self) -> Path {
        let mut path = self.parent.clone();
        if let Leaf::Name(name) = &self.leaf {
            path.push(name.clone());
        }
        path
    }

    /// Returns the name that the import binds, or [`GLOB`].
    pub fn name(&self) -> &str {
        match (&self.alias, &self.leaf, self.parent.last()) {
            (Some(alias), ..) => alias,
            (None, Leaf::Parent, Some(parent)) => parent,
            (None, leaf, _) => leaf.text(),
        }
    }
}

impl Leaf {
    fn new(text: &str) -> Self {
        match text {
            "self" => Self::Parent,
            GLOB => Self::Glob,
            name => Self::Name(name.into()),
        }
    }

    fn text(&self) -> &str {
        match self {
            Self::Name(name) => name,
            Self::Parent => "self",
            Self::Glob => GLOB,
        }
    }
}

/// Adds the leaves of the `use` tree at the cursor to `found`, and returns the position after it.
pub fn parse_use_tree<'a>(
    mut at: Cursor<'a>,
    mut parent: Path,
    found: &mut Vec<Import>,
) -> Cursor<'a> {
    if at.text() == "::" {
        at = at.skip(1);
    }
    while at.after(1) == "::" {
        parent.push(at.text().into());
        at = at.skip(2);
    }
    if at.text() == "{" {
        let end = at.skip_group();
        // The cursor is at the `{` or at a comma. Another tree follows, unless the `}` does.
        while at.skip(2).index < end.index {
            at = parse_use_tree(at.skip(1), parent.clone(), found);
        }
        return end;
    }
    let leaf = Leaf::new(at.text());
    if at.after(1) == "as" {
        found.push(Import { parent, leaf, alias: Some(at.after(2).into()) });
        return at.skip(3);
    }
    found.push(Import { parent, leaf, alias: None });
    at.skip(1)
}

/// Returns the leaves of every `use` in some code.
pub fn imports_within(tokens: &[Token]) -> Vec<Import> {
    let mut found = Vec::new();
    for at in Cursor::each(tokens).filter(|at| at.starts_import()) {
        parse_use_tree(at.skip(1), Path::new(), &mut found);
    }
    found
}

/// Builds one statement from imports with the same parent. The `head` ends with its `use`.
pub fn build_use_statement(head: &[Token], imports: &[&Import]) -> Vec<Token> {
    let is_braced = imports.len() > 1 || imports[0].leaf == Leaf::Parent;
    let mut texts = Vec::new();
    for segment in &imports[0].parent {
        texts.extend([segment, "::"]);
    }
    if is_braced {
        texts.push("{");
    }
    for (i, import) in imports.iter().enumerate() {
        if i > 0 {
            texts.push(",");
        }
        texts.push(import.leaf.text());
        if let Some(alias) = &import.alias {
            texts.extend(["as", alias]);
        }
    }
    if is_braced {
        texts.push("}");
    }
    texts.push(";");

    let mut tokens = head.to_vec();
    let mut previous = "use";
    for text in texts {
        let is_spaced = text == "as" || matches!(previous, "use" | "as" | ",");
        tokens.push(Token::new(text, if is_spaced { Gap::Space } else { Gap::None }));
        previous = text;
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lex::lexer::tokens_of;

    #[test]
    fn each_leaf_has_a_path_and_a_name() {
        let tokens = tokens_of("use ::a::{self, b::{c as d, *}, e::{}, f,};");
        let mut imports = Vec::new();
        let end = parse_use_tree(Cursor::start(&tokens).skip(1), Path::new(), &mut imports);
        let leaves: Vec<String> = imports
            .iter()
            .map(|import| format!("{} as {}", import.path().join("::"), import.name()))
            .collect();
        assert_eq!(leaves, ["a as a", "a::b::c as d", "a::b as *", "a::f as f"]);
        assert_eq!(end.text(), ";");
    }
}
