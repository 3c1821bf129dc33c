//! Nothing names an impl. It is needed once the library's types and traits in its header are.

use super::guess::macros_called;
use super::mentions::Path;
use super::resolve::Resolver;
use super::shake::Kept;
use super::syntax::Syntax;
use super::tokens::contains;
use super::tree::{ItemId, Kind, ModuleId, Tree};

/// An impl, or a call that may write one.
pub struct Waiting {
    pub item: ItemId,
    /// It needs one item of each. A path makes a group, as it may lead to several.
    groups: Vec<Vec<ItemId>>,
}

/// Aliases that nest deeper than this are taken to stand for anything.
const DEEPEST_ALIAS: usize = 4;

impl Waiting {
    pub fn of<'a>(tree: &'a Tree, resolver: &Resolver<'a>, item: ItemId) -> Option<Self> {
        let finder = TypeFinder { tree, resolver, scope: tree.items[item].module };
        let mut groups = match &tree.items[item].kind {
            Kind::Impl(header) => finder.groups(item, &header.paths, 0),
            Kind::Call => {
                let macros = macros_called(tree, item);
                if !macros.iter().chain([&item]).any(|&id| contains(&tree.items[id].tokens, "impl"))
                {
                    return None;
                }
                vec![finder.all_in(&[item]), finder.all_in(&macros)]
            }
            _ => return None,
        };
        groups.retain(|group| !group.is_empty());
        Some(Self { item, groups })
    }

    pub fn is_needed(&self, kept: &Kept) -> bool {
        self.groups.iter().all(|group| group.iter().any(|id| kept.contains(id)))
    }

    /// The types and traits that it waits for.
    pub fn awaited(&self) -> impl Iterator<Item = ItemId> {
        self.groups.iter().flatten().copied()
    }
}

struct TypeFinder<'r, 'a> {
    tree: &'a Tree,
    resolver: &'r Resolver<'a>,
    scope: ModuleId,
}

impl<'a> TypeFinder<'_, 'a> {
    /// An alias may be left out while its type is in use, so it stands for what it mentions.
    fn groups(&self, author: ItemId, paths: &'a [Path], depth: usize) -> Vec<Vec<ItemId>> {
        let mut groups = Vec::new();
        for path in paths {
            match self.ends(author, path)[..] {
                [id] if matches!(self.tree.items[id].kind, Kind::Alias)
                    && depth < DEEPEST_ALIAS =>
                {
                    let alias = &self.tree.items[id];
                    let finder = TypeFinder { scope: alias.module, ..*self };
                    groups.extend(finder.groups_of_alias(id, depth + 1));
                }
                ref ends => groups.push(self.types_among(ends)),
            }
        }
        groups
    }

    /// Only the outermost type counts: the others may be parameters or their defaults.
    fn groups_of_alias(&self, alias: ItemId, depth: usize) -> Vec<Vec<ItemId>> {
        let item = &self.tree.items[alias];
        let outermost = Syntax::first_of(&item.tokens).aliased();
        let path = item.mentions.paths.iter().find(|path| **path == outermost);
        self.groups(alias, path.map_or(&[], std::slice::from_ref), depth)
    }

    fn all_in(&self, authors: &[ItemId]) -> Vec<ItemId> {
        let mut ends = Vec::new();
        for &author in authors {
            let paths = &self.tree.items[author].mentions.paths;
            ends.extend(paths.iter().flat_map(|path| self.ends(author, path)));
        }
        self.types_among(&ends)
    }

    fn ends(&self, author: ItemId, path: &'a Path) -> Vec<ItemId> {
        self.resolver
            .resolve(self.tree.crate_of(author), self.scope, path)
            .ends
            .into_iter()
            .collect()
    }

    fn types_among(&self, items: &[ItemId]) -> Vec<ItemId> {
        let is_type = |&id: &ItemId| matches!(self.tree.items[id].kind, Kind::Type | Kind::Trait);
        items.iter().copied().filter(is_type).collect()
    }
}
