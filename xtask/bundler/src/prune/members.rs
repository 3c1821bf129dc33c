//! x

use crate::graph::item::{ItemId, ItemKind};
use crate::graph::tree::ItemTree;
use crate::lex::tokens::{Cursor, contains, words_after};
use std::collections::HashMap;

/// A member that goes in once its name is mentioned.
#[derive(Debug)]
pub struct PendingMember<'a> {
    pub item: ItemId,
    pub name: &'a str,
    /// A trait and its impls must agree, so theirs also go in once the name is defined.
    pub is_of_trait: bool,
}

#[derive(Debug, Default)]
pub struct MemberTracker<'a> {
    pending: Vec<PendingMember<'a>>,
    referenced: HashMap<&'a str, ItemId>,
    defined: HashMap<&'a str, ItemId>,
}

impl<'a> MemberTracker<'a> {
    pub fn defer(&mut self, member: PendingMember<'a>) {
        self.pending.push(member);
    }

    pub fn note_reference(&mut self, name: &'a str, referrer: ItemId) {
        self.referenced.entry(name).or_insert(referrer);
    }

    pub fn note_definitions(&mut self, tree: &'a ItemTree, id: ItemId) {
        let item = &tree.items[id];
        let tokens = match &item.kind {
            ItemKind::Member(_) if tree.is_in_sub_call(id) => &item.tokens,
            ItemKind::Macro { .. } | ItemKind::Opaque => &item.tokens,
            _ if contains(&item.tokens, "impl") => Cursor::start(&item.tokens).find(&["{"]).rest(),
            _ => return,
        };
        for name in words_after(tokens, &["fn", "const"]) {
            self.defined.entry(name).or_insert(id);
        }
    }

    pub fn take_needed(&mut self) -> Vec<(ItemId, ItemId)> {
        let mut needed = Vec::new();
        for member in std::mem::take(&mut self.pending) {
            let definer = self.defined.get(member.name).filter(|_| member.is_of_trait);
            match self.referenced.get(member.name).or(definer) {
                Some(&referrer) => needed.push((member.item, referrer)),
                None => self.pending.push(member),
            }
        }
        needed
    }
}
