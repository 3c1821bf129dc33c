//! Shows where the bytes of a block are, for when it is too long.

use super::notes::ModuleSize;
use crate::graph::crates::SOLUTION;
use crate::graph::item::{ItemId, ItemKind, ModuleId};
use crate::graph::tree::ItemTree;
use crate::prune::live_set::LiveSet;

const MODULES_LISTED: usize = 5;

/// Returns the largest modules, each with the reason that it is live. `bytes` has the size of every
/// module.
pub fn largest_modules(tree: &ItemTree, live: &LiveSet, bytes: &[usize]) -> Vec<ModuleSize> {
    let mut modules: Vec<ModuleId> = (SOLUTION + 1..bytes.len()).collect();
    modules.sort_by_key(|&module| std::cmp::Reverse(bytes[module]));
    let weight = |module: ModuleId| {
        let items = tree.modules[module].items.iter().copied().filter(|id| live.contains(id));
        // A member is live because its impl is, so any other item explains the module better.
        let is_member = |id: ItemId| matches!(tree.items[id].kind, ItemKind::Member(_));
        let labelled = items.filter(|&id| label(tree, id).is_some());
        let nearest =
            labelled.min_by_key(|&id| (is_member(id), chain_labels(tree, live, id).len()))?;
        let reference_chain = chain_labels(tree, live, nearest);
        Some(ModuleSize {
            module: tree.path_of(tree.declaration(module)),
            bytes: bytes[module],
            reference_chain,
        })
    };
    modules.into_iter().filter_map(weight).take(MODULES_LISTED).collect()
}

/// Returns the names that lead from the solution to an item.
fn chain_labels(tree: &ItemTree, live: &LiveSet, item: ItemId) -> Vec<String> {
    let mut labels: Vec<String> =
        live.reference_chain(item).filter_map(|id| label(tree, id)).collect();
    labels.reverse();
    labels.dedup();
    labels
}

/// Returns an item's name in a chain of references, or `None` for a step such as an import, which
/// would only make the chain longer.
fn label(tree: &ItemTree, id: ItemId) -> Option<String> {
    let item = &tree.items[id];
    match &item.kind {
        ItemKind::Impl(header) => Some(format!("impl {}", header.of_trait.as_ref()?.last()?)),
        ItemKind::Other if tree.is_associated_item(id) => None,
        ItemKind::Macro { name, .. } => Some(format!("{name}!")),
        ItemKind::Type
        | ItemKind::Alias
        | ItemKind::Trait
        | ItemKind::Member(_)
        | ItemKind::Other => item.name().map(String::from),
        _ => None,
    }
}
