//! Records which items go into the block, and why.

use crate::graph::crates::CrateId;
use crate::graph::item::ItemId;
use crate::graph::tree::{ItemTree, SOLUTION_CODE};
use std::collections::BTreeMap;

/// Maps each live item to the item that first referred to it.
#[derive(Debug, Default)]
pub struct LiveSet(BTreeMap<ItemId, ItemId>);

impl LiveSet {
    pub fn insert(&mut self, item: ItemId, referrer: ItemId) {
        self.0.insert(item, referrer);
    }

    pub fn contains(&self, item: &ItemId) -> bool {
        self.0.contains_key(item)
    }

    /// Returns the live items of a crate, in the order in which they were loaded.
    pub fn in_crate(&self, tree: &ItemTree, krate: CrateId) -> impl Iterator<Item = ItemId> {
        self.0.keys().copied().filter(move |&id| tree.crate_of(id) == krate)
    }

    /// Returns the item, its referrer, and so on up to the solution, which is left out.
    pub fn reference_chain(&self, item: ItemId) -> impl Iterator<Item = ItemId> {
        let chain = std::iter::successors(Some(item), |item| self.0.get(item).copied());
        chain.take_while(|&item| item != SOLUTION_CODE)
    }
}
