//! The symbol table of each module.

use super::opaque::names_possibly_defined;
use crate::graph::item::{ItemId, ItemKind, ModuleId};
use crate::graph::tree::ItemTree;
use std::collections::{HashMap, HashSet};

/// A key is what code looks up in its module. Code uses a trait without naming it, so a trait is
/// also listed under its members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScopeKey<'a> {
    Name(&'a str),
    /// Finds the traits with a member of this name.
    Member(&'a str),
    /// Finds what may be a trait with unknown members, such as an import from `std`.
    UnknownTrait,
}

#[derive(Debug)]
pub struct Scopes<'a> {
    tree: &'a ItemTree,
    by_module: Vec<HashMap<ScopeKey<'a>, Vec<ItemId>>>,
    /// The keys of all modules. Most words are not among them, and need no lookup.
    known: HashSet<ScopeKey<'a>>,
}

impl<'a> Scopes<'a> {
    /// Lists the names that each module declares, and those that its opaque items may define.
    pub fn new(tree: &'a ItemTree) -> Self {
        let by_module = vec![HashMap::new(); tree.modules.len()];
        let mut scopes = Self { tree, by_module, known: HashSet::new() };
        scopes.add_declared_names();
        scopes.add_names_of_opaque_items();
        scopes
    }

    pub fn has_anywhere(&self, key: ScopeKey<'a>) -> bool {
        self.known.contains(&key)
    }

    /// Returns the items that a module has for a key, and that `origin` can see.
    pub fn visible(&self, module: ModuleId, key: ScopeKey<'a>, origin: ModuleId) -> Vec<ItemId> {
        let mut items = self.by_module[module].get(&key).cloned().unwrap_or_default();
        if !self.tree.ancestors(origin).any(|ancestor| ancestor == module) {
            items.retain(|&id| !self.tree.items[id].is_private());
        }
        items
    }

    pub fn add(&mut self, module: ModuleId, key: ScopeKey<'a>, item: ItemId) {
        self.known.insert(key);
        self.by_module[module].entry(key).or_default().push(item);
    }

    fn add_declared_names(&mut self) {
        for (module, contents) in self.tree.modules.iter().enumerate() {
            for (name, items) in &contents.names {
                self.known.insert(ScopeKey::Name(name));
                self.by_module[module].insert(ScopeKey::Name(name), items.clone());
            }
        }
    }

    fn add_names_of_opaque_items(&mut self) {
        for (id, item) in self.tree.items.iter().enumerate() {
            if matches!(item.kind, ItemKind::Opaque) && !self.tree.is_associated_item(id) {
                for name in names_possibly_defined(self.tree, id) {
                    self.add(item.module, ScopeKey::Name(name), id);
                }
            }
        }
    }
}
