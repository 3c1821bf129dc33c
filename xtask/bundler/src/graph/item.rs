//! The item, which is the unit that pruning keeps or drops.

use crate::lex::tokens::Token;
use crate::parse::imports::Import;
use crate::parse::items::{ImplHeader, ParsedItem, SyntaxKind, is_public};
use crate::parse::paths::Path;
use crate::parse::references::References;
use std::ops::Range;

pub type ModuleId = usize;
pub type ItemId = usize;

#[derive(Debug)]
pub struct Item {
    pub module: ModuleId,
    /// The trait, impl, macro call or sub-call that the item is a part of.
    pub parent: Option<ItemId>,
    pub children: Vec<ItemId>,
    pub kind: ItemKind,
    /// The item's code. That of a module, a trait or an impl ends with its `{`, and that of
    /// an import with its `use`.
    pub tokens: Vec<Token>,
    pub references: References,
}

#[derive(Debug)]
pub enum ItemKind {
    Module(ModuleId),
    /// One leaf of a `use` statement. `statement` is the first leaf of the same one.
    Import {
        import: Import,
        statement: ItemId,
    },
    /// A `use` inside another item. It is written with that one, and helps to resolve
    /// its paths.
    InnerImport(Import),
    /// A struct, an enum or a union.
    Type,
    Alias,
    Trait,
    Impl(ImplHeader),
    /// A function or a constant in a trait or an impl.
    Member(String),
    Macro {
        name: String,
        visibility: MacroVisibility,
    },
    /// An `extern` block, a `const _` or a macro call that is not expanded. What it
    /// defines can only be estimated.
    Opaque,
    /// A macro call, and its children are its sub-calls.
    ExpandedCall,
    /// The item stands for this range of its call's tokens, and its children are its expansion.
    SubCall(Range<usize>),
    /// A function, a constant, a static or an associated type.
    Other,
}

/// Where a macro can be called from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MacroVisibility {
    Exported,
    OwnCrate,
}

impl Item {
    pub fn import(&self) -> Option<&Import> {
        match &self.kind {
            ItemKind::Import { import, .. } | ItemKind::InnerImport(import) => Some(import),
            _ => None,
        }
    }

    /// Returns the name that the item defines or, for a call, that of the macro.
    pub fn name(&self) -> Option<&str> {
        let parsed = ParsedItem::first_of(&self.tokens);
        match parsed.kind {
            SyntaxKind::Use | SyntaxKind::Impl | SyntaxKind::ExternBlock | SyntaxKind::Unknown => {
                None
            }
            _ => Some(parsed.name()),
        }
    }

    /// Tells whether the item may use a word as the name of a module or a crate. A word on its own
    /// is assumed to be a variable, unless it is imported or passed to a macro.
    pub fn may_name_a_module(&self, word: &str) -> bool {
        let starts_path = |path: &Path| {
            path.first().is_some_and(|first| first == word)
                && (path.len() > 1 || self.import().is_some())
        };
        self.references.paths.iter().any(starts_path)
            || self.references.imports.iter().any(|import| import.path() == [word])
            || self.references.macro_arguments.iter().any(|argument| argument == word)
    }

    /// Tells whether a word on its own in this item may refer to `other`, which has that name.
    pub fn may_refer_to(&self, word: &str, other: &Self) -> bool {
        match other.kind {
            ItemKind::Macro { .. }
                if self.references.macros.iter().any(|called| called == word) =>
            {
                true
            }
            ItemKind::Macro { .. } | ItemKind::Module(_) => self.may_name_a_module(word),
            _ => true,
        }
    }

    /// Tells whether only the item's own module, and those inside that, can name it.
    pub fn is_private(&self) -> bool {
        match self.kind {
            ItemKind::Opaque => false,
            ItemKind::Macro { visibility, .. } => visibility == MacroVisibility::OwnCrate,
            _ => !is_public(&self.tokens),
        }
    }

    /// Tells whether the item is written directly in its module, and not as a part of another item.
    pub fn is_top_level(&self) -> bool {
        self.parent.is_none() && !matches!(self.kind, ItemKind::InnerImport(_))
    }
}
