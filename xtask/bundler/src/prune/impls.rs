//! Decides when an impl is live. Nothing refers to an impl by name, so it is live once the
//! library's types and traits in its header are.

use super::live_set::LiveSet;
use super::opaque::macros_called;
use super::resolve::Resolver;
use crate::graph::item::{ItemId, ItemKind, ModuleId};
use crate::graph::tree::ItemTree;
use crate::lex::tokens::contains;
use crate::parse::items::ParsedItem;
use crate::parse::paths::Path;

/// A pending impl is an impl, or an opaque item that may contain one, that is not yet live.
#[derive(Debug)]
pub struct PendingImpl {
    pub item: ItemId,
    /// The impl needs one live item of each group. A group holds all that one path may resolve to.
    groups: Vec<Vec<ItemId>>,
}

/// Aliases that nest deeper than this are assumed to stand for any type.
const MAX_ALIAS_DEPTH: usize = 4;

impl PendingImpl {
    /// Works out what an impl needs, or returns `None` if the item can contain no impl.
    pub fn of<'a>(tree: &'a ItemTree, resolver: &Resolver<'a>, item: ItemId) -> Option<Self> {
        let finder = TypeFinder { tree, resolver, scope: tree.items[item].module };
        let mut groups = match &tree.items[item].kind {
            ItemKind::Impl(header) => finder.groups(item, &header.paths, 0),
            ItemKind::Opaque => {
                let macros = macros_called(tree, item);
                if !macros.iter().chain([&item]).any(|&id| contains(&tree.items[id].tokens, "impl"))
                {
                    return None;
                }
                vec![finder.types_referenced_by(&[item]), finder.types_referenced_by(&macros)]
            }
            _ => return None,
        };
        groups.retain(|group| !group.is_empty());
        Some(Self { item, groups })
    }

    pub fn is_needed(&self, live: &LiveSet) -> bool {
        self.groups.iter().all(|group| group.iter().any(|id| live.contains(id)))
    }

    /// Returns the types and traits that the impl waits for.
    pub fn prerequisites(&self) -> impl Iterator<Item = ItemId> {
        self.groups.iter().flatten().copied()
    }
}

/// Resolves paths in one scope to the libraries' types and traits.
#[derive(Debug)]
struct TypeFinder<'r, 'a> {
    tree: &'a ItemTree,
    resolver: &'r Resolver<'a>,
    scope: ModuleId,
}

impl<'a> TypeFinder<'_, 'a> {
    /// Returns a group for each path. An alias is replaced by its type, because the alias may be
    /// dead while the type is live.
    fn groups(&self, owner: ItemId, paths: &'a [Path], depth: usize) -> Vec<Vec<ItemId>> {
        let mut groups = Vec::new();
        for path in paths {
            match self.definitions(owner, path)[..] {
                [id] if matches!(self.tree.items[id].kind, ItemKind::Alias)
                    && depth < MAX_ALIAS_DEPTH =>
                {
                    let alias = &self.tree.items[id];
                    let finder = TypeFinder { scope: alias.module, ..*self };
                    groups.extend(finder.groups_of_alias(id, depth + 1));
                }
                ref definitions => groups.push(self.types_among(definitions)),
            }
        }
        groups
    }

    /// Returns the groups for an alias's outermost type. The other types may be parameters or
    /// defaults.
    fn groups_of_alias(&self, alias: ItemId, depth: usize) -> Vec<Vec<ItemId>> {
        let item = &self.tree.items[alias];
        let outermost = ParsedItem::first_of(&item.tokens).aliased();
        let path = item.references.paths.iter().find(|path| **path == outermost);
        let Some(path) = path else { return Vec::new() };
        self.groups(alias, std::slice::from_ref(path), depth)
    }

    fn types_referenced_by(&self, owners: &[ItemId]) -> Vec<ItemId> {
        let mut definitions = Vec::new();
        for &owner in owners {
            let paths = &self.tree.items[owner].references.paths;
            definitions.extend(paths.iter().flat_map(|path| self.definitions(owner, path)));
        }
        self.types_among(&definitions)
    }

    fn definitions(&self, owner: ItemId, path: &'a Path) -> Vec<ItemId> {
        self.resolver
            .resolve(self.tree.crate_of(owner), self.scope, path)
            .definitions
            .into_iter()
            .collect()
    }

    fn types_among(&self, items: &[ItemId]) -> Vec<ItemId> {
        let is_type =
            |&id: &ItemId| matches!(self.tree.items[id].kind, ItemKind::Type | ItemKind::Trait);
        items.iter().copied().filter(is_type).collect()
    }
}
