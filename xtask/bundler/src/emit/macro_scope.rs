//! Keeps each macro call in the block to the macro that it means under cargo, although the
//! libraries and the solution now share one file.

use crate::graph::item::{ItemId, ItemKind};
use crate::graph::tree::{ItemTree, SOLUTION_CODE};
use crate::lex::tokens::{Cursor, Token, contains};
use crate::parse::references::STANDARD_MACROS;
use crate::prune::live_set::LiveSet;

/// Returns the live macro of a library that the name at the cursor means in an item, or `None` if
/// it means std's or one that the item defines.
pub fn resolve_macro(tree: &ItemTree, live: &LiveSet, item: ItemId, at: Cursor) -> Option<ItemId> {
    let name = at.text();
    let mut candidates = tree.macros_named(name, tree.items[item].module);
    candidates.retain(|id| live.contains(id));
    if candidates.is_empty() || is_defined_locally(at) {
        return None;
    }
    if let Some(&nearest) = candidates.iter().rfind(|&&id| is_in_textual_scope(tree, id, item)) {
        return Some(nearest);
    }
    let is_standard = STANDARD_MACROS.contains(&name)
        || matches!(name, "dbg" | "thread_local" | "todo" | "unimplemented");
    if is_standard && !is_imported(tree, item, name) {
        return None;
    }
    candidates.into_iter().min_by_key(|&id| tree.items[id].is_private())
}

/// Tells whether the `macro_rules!` that the cursor is in has a `#[macro_export]`.
pub fn is_exported_definition(at: Cursor) -> bool {
    let is_attribute = |token: &&Token| !matches!(token.text.as_str(), ";" | "{" | "}");
    at.passed().iter().rev().take_while(is_attribute).any(|token| token.text == "macro_export")
}

/// Lists the macros that the solution defines. Each is in scope in the block that follows it.
pub fn solution_macros(tree: &ItemTree) -> impl Iterator<Item = &str> {
    Cursor::each(&tree.items[SOLUTION_CODE].tokens).filter_map(defined_name)
}

fn defined_name(at: Cursor<'_>) -> Option<&str> {
    if at.starts_with(&["macro_rules", "!"]) { Some(at.after(2)) } else { None }
}

/// Tells whether braces around the cursor hold an earlier macro of the name that it is at.
fn is_defined_locally(name: Cursor) -> bool {
    let is_still_open = |from: Cursor| from.find(&["}"]).is_at_end();
    Cursor::each(name.passed()).any(|at| {
        defined_name(at) == Some(name.text()) && !is_exported_definition(at) && is_still_open(at)
    })
}

/// Tells whether a macro comes before an item, in its module or one around it. A `#[macro_use]`
/// carries the macro out of its module.
pub fn is_in_textual_scope(tree: &ItemTree, definition: ItemId, item: ItemId) -> bool {
    let position = |id| tree.enclosing(id).last();
    let scope = (tree.ancestors(tree.items[definition].module))
        .find(|&module| !contains(&tree.items[tree.declaration(module)].tokens, "macro_use"));
    position(definition) <= position(item)
        && scope.is_some_and(|module| tree.is_inside(item, module))
}

/// Tells whether an item's module has a name, or its crate has a `#[macro_use] extern crate`.
fn is_imported(tree: &ItemTree, item: ItemId, name: &str) -> bool {
    let takes_all = |&id: &ItemId| {
        matches!(tree.items[id].kind, ItemKind::Import { .. })
            && contains(&tree.items[id].tokens, "macro_use")
    };
    tree.modules[tree.items[item].module].names.contains_key(name)
        || tree.modules[tree.crate_of(item)].items.iter().any(takes_all)
}
