//! Decides when a method or an associated constant is live. Types are not known, so it is live once
//! any live code uses its name.

use crate::graph::item::{ItemId, ItemKind};
use crate::graph::tree::ItemTree;
use crate::lex::tokens::{Cursor, contains, words_after};
use std::collections::HashMap;

/// A member that belongs to a needed trait or impl, and waits for its name to be used.
#[derive(Debug)]
pub struct PendingMember<'a> {
    pub item: ItemId,
    pub name: &'a str,
    /// Whether it is in a trait or a trait's impl. If a live impl defines `f`, the trait and
    /// its other impls must keep `f` too.
    pub is_of_trait: bool,
}

#[derive(Debug, Default)]
pub struct MemberTracker<'a> {
    pending: Vec<PendingMember<'a>>,
    /// Maps each member name that live code uses to the first item that does.
    referenced: HashMap<&'a str, ItemId>,
    /// Maps each member name that live code defines and cannot lose to the first item that does.
    defined: HashMap<&'a str, ItemId>,
}

impl<'a> MemberTracker<'a> {
    pub fn defer(&mut self, member: PendingMember<'a>) {
        self.pending.push(member);
    }

    pub fn note_reference(&mut self, name: &'a str, referrer: ItemId) {
        self.referenced.entry(name).or_insert(referrer);
    }

    /// Records the members that a live item defines where they cannot be pruned: in a macro, in a
    /// function or in main.rs.
    pub fn note_definitions(&mut self, tree: &'a ItemTree, id: ItemId) {
        let item = &tree.items[id];
        let is_from_a_macro = match item.kind {
            ItemKind::Member(_) => tree.is_in_sub_call(id),
            ItemKind::Macro { .. } | ItemKind::Opaque => true,
            _ => false,
        };
        let tokens = if is_from_a_macro {
            &item.tokens
        } else if contains(&item.tokens, "impl") {
            Cursor::start(&item.tokens).find(&["{"]).rest()
        } else {
            return;
        };
        for name in words_after(tokens, &["fn", "const"]) {
            self.defined.entry(name).or_insert(id);
        }
    }

    /// Removes the members that are now needed, and returns each with its referrer.
    pub fn take_needed(&mut self) -> Vec<(ItemId, ItemId)> {
        let mut needed = Vec::new();
        for member in std::mem::take(&mut self.pending) {
            let definer = if member.is_of_trait { self.defined.get(member.name) } else { None };
            match self.referenced.get(member.name).or(definer) {
                Some(&referrer) => needed.push((member.item, referrer)),
                None => self.pending.push(member),
            }
        }
        needed
    }
}
