//! What a path leads to. Namespaces are not told apart, so a name may lead to too much, never to
//! too little.

use super::guess::names_possibly_defined;
use super::imports::{GLOB, Leaf};
use super::libraries::{CrateId, SOLUTION};
use super::mentions::ANY_SEGMENT;
use super::tokens::words_after;
use super::tree::{ItemId, Kind, ModuleId, Tree};
use std::collections::{BTreeSet, HashMap, HashSet};

/// What code asks of the module that it is in. It uses a trait without naming it, so a trait in
/// scope also answers to its members.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key<'a> {
    Name(&'a str),
    /// The traits with a member of this name.
    Member(&'a str),
    /// What may be a trait with members that are not known here, such as an import from `std`.
    UnknownTrait,
}

pub struct Resolver<'a> {
    tree: &'a Tree,
    /// What each module has for a key.
    scopes: Vec<HashMap<Key<'a>, Vec<ItemId>>>,
    /// The keys of all modules. Most words are not among them, and need no search.
    known: HashSet<Key<'a>>,
    /// The items that each import finally stands for.
    targets: HashMap<ItemId, BTreeSet<ItemId>>,
}

#[derive(Default)]
pub struct Found {
    /// Every item and import on the way.
    pub trail: Vec<ItemId>,
    /// The items that the path ends at. `Type::method` ends at the type.
    pub ends: BTreeSet<ItemId>,
}

/// The search for one key, through a module and its globs.
struct Search<'a> {
    key: Key<'a>,
    /// The module that asks, and so decides which private items count.
    viewer: ModuleId,
    seen: HashSet<ModuleId>,
    hits: Vec<ItemId>,
    /// The globs that led to a hit.
    globs: Vec<ItemId>,
}

impl<'a> Resolver<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let mut resolver = Self {
            tree,
            scopes: vec![HashMap::new(); tree.modules.len()],
            known: HashSet::new(),
            targets: HashMap::new(),
        };
        resolver.add_declared_names();
        resolver.add_names_of_calls();
        resolver.follow_imports();
        resolver.add_trait_keys();
        resolver
    }

    /// Follows a path that was written in `krate` and is used in `scope`.
    pub fn resolve(&self, krate: CrateId, scope: ModuleId, path: &'a [String]) -> Found {
        // The solution's own modules are all one here.
        let is_own_module = |name: &&String| {
            krate == SOLUTION && matches!(name.as_str(), "crate" | "self" | "super")
        };
        let mut found = Found::default();
        let mut modules = vec![scope];
        for (position, name) in path.iter().skip_while(is_own_module).enumerate() {
            let mut hits = Vec::new();
            for &module in &modules {
                match self.module_called(name, krate, module) {
                    Some(target) => hits.extend(self.tree.modules[target].declaration),
                    None => {
                        let search = self.search(module, Key::Name(name), scope);
                        hits.extend(search.hits);
                        found.trail.extend(search.globs);
                    }
                }
            }
            if position == 0 {
                hits.extend(self.library_called(name, krate, scope));
            } else if hits.is_empty() {
                found.trail.extend(modules.iter().flat_map(|&it| self.unread_globs(it)));
            }
            found.trail.extend(&hits);
            found.ends = self.ends(&hits);
            modules = self.modules(&found.ends).collect();
            if modules.is_empty() {
                break;
            }
        }
        found
    }

    /// The traits that answer to a key in `scope`, and the imports that bring them there.
    pub fn traits(&self, scope: ModuleId, key: Key<'a>) -> Vec<ItemId> {
        let Search { hits, globs, .. } = self.search(scope, key, scope);
        self.ends(&hits).into_iter().chain(hits).chain(globs).collect()
    }

    /// The members of the library's trait that an impl names. None, if the trait is another's.
    pub fn members_of_trait(&self, block: ItemId, path: &'a [String]) -> Vec<&'a str> {
        let found = self.resolve(self.tree.crate_of(block), self.tree.items[block].module, path);
        let traits =
            found.ends.iter().filter(|&&id| matches!(self.tree.items[id].kind, Kind::Trait));
        let names = traits.flat_map(|&id| self.member_keys(id)).filter_map(|key| match key {
            Key::Member(name) => Some(name),
            _ => None,
        });
        names.collect()
    }

    pub fn modules(&self, items: &BTreeSet<ItemId>) -> impl Iterator<Item = ModuleId> {
        items.iter().filter_map(|&id| match self.tree.items[id].kind {
            Kind::Module(module) => Some(module),
            _ => None,
        })
    }

    /// The declaration of the dependency that a path's first segment stands for.
    fn library_called(&self, segment: &str, krate: CrateId, scope: ModuleId) -> Option<ItemId> {
        let library = *self.tree.crates[krate].externs.get(segment)?;
        let is_hidden = krate != SOLUTION && self.tree.shadows_crate(scope, segment);
        if is_hidden { None } else { Some(self.tree.declaration(library)) }
    }

    /// The module's globs from crates that have an obstacle.
    fn unread_globs(&self, module: ModuleId) -> Vec<ItemId> {
        let mut globs = self.visible(module, Key::Name(GLOB), module);
        globs.retain(|&glob| self.is_from_unread_crate(glob));
        globs
    }

    fn is_from_unread_crate(&self, import: ItemId) -> bool {
        let (tree, item) = (self.tree, &self.tree.items[import]);
        let first = item.mentions.paths[0].first();
        let library = first.and_then(|name| tree.crates[tree.crate_of(import)].externs.get(name));
        library.is_some_and(|&id| tree.crates[id].obstacle.is_some())
    }

    /// The module that a segment such as `super` stands for.
    fn module_called(&self, segment: &str, krate: CrateId, from: ModuleId) -> Option<ModuleId> {
        match segment {
            "crate" | "$crate" => Some(krate),
            "self" | ANY_SEGMENT => Some(from),
            "super" => self.tree.modules[from].parent,
            _ => None,
        }
    }

    fn search(&self, module: ModuleId, key: Key<'a>, viewer: ModuleId) -> Search<'a> {
        let mut search =
            Search { key, viewer, seen: HashSet::new(), hits: Vec::new(), globs: Vec::new() };
        if self.known.contains(&key) {
            self.search_in(module, &mut search);
        }
        search
    }

    fn search_in(&self, module: ModuleId, search: &mut Search<'a>) {
        if !search.seen.insert(module) {
            return;
        }
        let own = self.visible(module, search.key, search.viewer);
        search.hits.extend(&own);
        let shadows_globs = |&id: &ItemId| {
            matches!(self.tree.items[id].kind, Kind::Type | Kind::Alias | Kind::Trait | Kind::Plain)
        };
        if matches!(search.key, Key::Name(_)) && own.iter().any(shadows_globs) {
            return;
        }
        for glob in self.visible(module, Key::Name(GLOB), search.viewer) {
            let Some(targets) = self.targets.get(&glob) else { continue };
            let hits_before = search.hits.len();
            for target in self.modules(targets) {
                self.search_in(target, search);
            }
            if search.hits.len() > hits_before {
                search.globs.push(glob);
            }
        }
    }

    fn visible(&self, module: ModuleId, key: Key<'a>, viewer: ModuleId) -> Vec<ItemId> {
        let mut items = self.scopes[module].get(&key).cloned().unwrap_or_default();
        if !self.tree.ancestors(viewer).any(|ancestor| ancestor == module) {
            items.retain(|&id| !self.tree.items[id].is_private());
        }
        items
    }

    /// The hits, with each import replaced by what it stands for.
    fn ends(&self, hits: &[ItemId]) -> BTreeSet<ItemId> {
        let direct = hits.iter().filter(|&&id| self.tree.items[id].import().is_none());
        let imported = hits.iter().filter_map(|id| self.targets.get(id)).flatten();
        direct.chain(imported).copied().collect()
    }

    fn add(&mut self, module: ModuleId, key: Key<'a>, item: ItemId) {
        self.known.insert(key);
        self.scopes[module].entry(key).or_default().push(item);
    }

    fn add_declared_names(&mut self) {
        for (module, contents) in self.tree.modules.iter().enumerate() {
            for (name, items) in &contents.names {
                self.known.insert(Key::Name(name));
                self.scopes[module].insert(Key::Name(name), items.clone());
            }
        }
    }

    fn add_names_of_calls(&mut self) {
        for (id, item) in self.tree.items.iter().enumerate() {
            if matches!(item.kind, Kind::Call) && !self.tree.is_associated_item(id) {
                for name in names_possibly_defined(self.tree, id) {
                    self.add(item.module, Key::Name(name), id);
                }
            }
        }
    }

    /// One import can lead through another, so this goes on until none gains a target.
    fn follow_imports(&mut self) {
        let tree = self.tree;
        let mut has_grown = true;
        while has_grown {
            has_grown = false;
            for (id, item) in tree.items.iter().enumerate() {
                if item.import().is_some() {
                    let found =
                        self.resolve(tree.crate_of(id), item.module, &item.mentions.paths[0]);
                    let targets = self.targets.entry(id).or_default();
                    has_grown |= !found.ends.is_subset(targets);
                    targets.extend(found.ends);
                }
            }
        }
    }

    fn add_trait_keys(&mut self) {
        for (id, item) in self.tree.items.iter().enumerate() {
            for key in self.trait_keys(id) {
                self.add(item.module, key, id);
            }
        }
    }

    /// The keys that an item answers to because it is a trait, or imports one.
    fn trait_keys(&self, id: ItemId) -> Vec<Key<'a>> {
        let item = &self.tree.items[id];
        let keys_of_targets =
            || self.targets[&id].iter().flat_map(|&target| self.trait_keys(target)).collect();
        match &item.kind {
            Kind::Trait => self.member_keys(id).collect(),
            Kind::Call if !words_after(&item.tokens, &["trait"]).is_empty() => {
                vec![Key::UnknownTrait]
            }
            Kind::Import { import, .. } if self.is_from_unread_crate(id) => {
                // Nothing tells what a private glob is there for.
                let may_be_used = import.leaf == Leaf::Glob && item.is_private();
                if may_be_used { vec![Key::UnknownTrait] } else { Vec::new() }
            }
            Kind::Import { import, .. } if self.is_opaque(id, &import.leaf) => {
                vec![Key::UnknownTrait]
            }
            Kind::Import { import, .. } if import.leaf == Leaf::Glob => Vec::new(),
            Kind::Import { .. } | Kind::InnerImport(_) => keys_of_targets(),
            _ => Vec::new(),
        }
    }

    fn member_keys(&self, of_trait: ItemId) -> impl Iterator<Item = Key<'a>> {
        let tree = self.tree;
        tree.members(of_trait).into_iter().filter_map(|id| match &tree.items[id].kind {
            Kind::Member(name) => Some(Key::Member(name)),
            Kind::Call => Some(Key::UnknownTrait),
            _ => None,
        })
    }

    /// Whether an import binds something unknown here: from `std`, an enum or a macro call.
    fn is_opaque(&self, import: ItemId, leaf: &Leaf) -> bool {
        let targets = &self.targets[&import];
        match leaf {
            Leaf::Glob => self.modules(targets).next().is_none(),
            // A trait's name is taken to start with a capital.
            Leaf::Name(name) if name.starts_with(char::is_lowercase) => false,
            Leaf::Parent => false,
            Leaf::Name(_) => {
                targets.iter().all(|&id| matches!(self.tree.items[id].kind, Kind::Call))
            }
        }
    }
}
