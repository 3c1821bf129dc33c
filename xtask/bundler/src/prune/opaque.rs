//! Estimates from its tokens alone what an item calls and defines, for code that is not expanded.

use crate::graph::item::{Item, ItemId};
use crate::graph::tree::ItemTree;
use crate::lex::tokens::{is_keyword, words_after};

const DEFINING_KEYWORDS: [&str; 11] =
    ["struct", "enum", "union", "trait", "type", "const", "static", "mut", "ref", "fn", "mod"];

const PRIMITIVES: [&str; 17] = [
    "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize", "f32",
    "f64", "bool", "char", "str",
];

/// Returns the macros that an item calls, directly or through other macros.
pub fn macros_called(tree: &ItemTree, item: ItemId) -> Vec<ItemId> {
    let mut called = Vec::new();
    let mut callers = vec![item];
    while let Some(caller) = callers.pop() {
        let Item { module, references, .. } = &tree.items[caller];
        for id in references.macros.iter().flat_map(|name| tree.macros_named(name, *module)) {
            if id != item && !called.contains(&id) {
                called.push(id);
                callers.push(id);
            }
        }
    }
    called
}

/// Returns the names that an opaque item may define: any that is passed to it, and any that its
/// macros declare.
pub fn names_possibly_defined(tree: &ItemTree, call: ItemId) -> Vec<&str> {
    let references = &tree.items[call].references;
    let macros = macros_called(tree, call);
    let mut names = words_after(&tree.items[call].tokens, &DEFINING_KEYWORDS);
    // A call such as `thread_local!` declares its names. Its other words are types and values.
    if macros.is_empty() && !names.is_empty() {
        return names;
    }
    for path in &references.paths {
        if let [word] = &path[..]
            && can_be_defined(word)
            && !references.macros.contains(word)
        {
            names.push(word.as_str());
        }
    }
    for definition in macros {
        names.extend(words_after(&tree.items[definition].tokens, &DEFINING_KEYWORDS));
    }
    names
}

/// Tells whether a word is neither a keyword nor a primitive type.
fn can_be_defined(word: &str) -> bool {
    !is_keyword(word) && !PRIMITIVES.contains(&word)
}
