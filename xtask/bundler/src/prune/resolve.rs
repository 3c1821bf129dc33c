//! Resolves paths to items. Namespaces are not told apart, so a name may resolve to too many items,
//! but never to too few.

use super::scopes::{ScopeKey, Scopes};
use crate::graph::crates::{CrateId, SOLUTION};
use crate::graph::item::{ItemId, ItemKind, ModuleId};
use crate::graph::tree::ItemTree;
use crate::lex::limits::MAX_IMPORT_CHAIN;
use crate::lex::tokens::words_after;
use crate::parse::imports::{GLOB, Leaf};
use crate::parse::paths::ANY_SEGMENT;
use anyhow::{Result, bail};
use std::collections::{BTreeSet, HashMap, HashSet};

#[derive(Debug)]
pub struct Resolver<'a> {
    tree: &'a ItemTree,
    scopes: Scopes<'a>,
    /// Maps each import to the definitions that it finally stands for.
    import_targets: HashMap<ItemId, BTreeSet<ItemId>>,
}

#[derive(Debug, Default)]
pub struct Resolution {
    /// The path passes through these items and imports.
    pub traversed: Vec<ItemId>,
    /// The path ends at these items. `Type::method` ends at the type.
    pub definitions: BTreeSet<ItemId>,
}

/// The state of the lookup of one key, in a module and through its glob imports.
#[derive(Debug)]
struct Lookup<'a> {
    key: ScopeKey<'a>,
    /// The lookup starts in this module, which decides what private items are visible.
    origin: ModuleId,
    seen: HashSet<ModuleId>,
    candidates: Vec<ItemId>,
    /// The glob imports that led to a candidate.
    globs: Vec<ItemId>,
}

impl<'a> Resolver<'a> {
    pub fn new(tree: &'a ItemTree) -> Result<Self> {
        let mut resolver = Self { tree, scopes: Scopes::new(tree), import_targets: HashMap::new() };
        resolver.resolve_imports()?;
        resolver.add_trait_keys();
        Ok(resolver)
    }

    /// Resolves a path that was written in `krate` and is used in `scope`.
    pub fn resolve(&self, krate: CrateId, scope: ModuleId, path: &'a [String]) -> Resolution {
        // The tree treats all of the solution's own modules as one.
        let is_own_module = |name: &&String| {
            krate == SOLUTION && matches!(name.as_str(), "crate" | "self" | "super")
        };
        let mut resolution = Resolution::default();
        let mut modules = vec![scope];
        for (position, name) in path.iter().skip_while(is_own_module).enumerate() {
            let mut candidates = Vec::new();
            for &module in &modules {
                match self.module_of_keyword(name, krate, module) {
                    Some(target) => candidates.extend(self.tree.modules[target].declaration),
                    None => {
                        let lookup = self.lookup(module, ScopeKey::Name(name), scope);
                        candidates.extend(lookup.candidates);
                        resolution.traversed.extend(lookup.globs);
                    }
                }
            }
            if position == 0 {
                candidates.extend(self.dependency_named(name, krate, scope));
            } else if candidates.is_empty() {
                resolution
                    .traversed
                    .extend(modules.iter().flat_map(|&module| self.unloaded_globs(module)));
            }
            resolution.traversed.extend(&candidates);
            resolution.definitions = self.definitions(&candidates);
            modules = self.modules(&resolution.definitions).collect();
            if modules.is_empty() {
                break;
            }
        }
        resolution
    }

    /// Returns the traits that match a key in `scope`, and the imports that bring them there.
    pub fn traits(&self, scope: ModuleId, key: ScopeKey<'a>) -> Vec<ItemId> {
        let Lookup { candidates, globs, .. } = self.lookup(scope, key, scope);
        self.definitions(&candidates).into_iter().chain(candidates).chain(globs).collect()
    }

    /// Returns the member names of an impl's trait, or none if the trait is not a library's.
    pub fn members_of_trait(&self, of_impl: ItemId, path: &'a [String]) -> Vec<&'a str> {
        let tree = self.tree;
        let mut traits =
            self.resolve(tree.crate_of(of_impl), tree.items[of_impl].module, path).definitions;
        traits.retain(|&id| matches!(tree.items[id].kind, ItemKind::Trait));
        let names =
            traits.into_iter().flat_map(|id| self.member_keys(id)).filter_map(|key| match key {
                ScopeKey::Member(name) => Some(name),
                _ => None,
            });
        names.collect()
    }

    /// Returns the modules that these items declare.
    pub fn modules(&self, items: &BTreeSet<ItemId>) -> impl Iterator<Item = ModuleId> {
        items.iter().filter_map(|&id| match self.tree.items[id].kind {
            ItemKind::Module(module) => Some(module),
            _ => None,
        })
    }

    /// Returns the declaration of the dependency that a path's first segment names, if it names
    /// one.
    fn dependency_named(&self, segment: &str, krate: CrateId, scope: ModuleId) -> Option<ItemId> {
        let library = *self.tree.crates[krate].externs.get(segment)?;
        let is_shadowed = krate != SOLUTION && self.tree.shadows_crate(scope, segment);
        if is_shadowed { None } else { Some(self.tree.declaration(library)) }
    }

    /// Returns a module's glob imports from crates that could not be loaded.
    fn unloaded_globs(&self, module: ModuleId) -> Vec<ItemId> {
        let mut globs = self.scopes.visible(module, ScopeKey::Name(GLOB), module);
        globs.retain(|&glob| self.is_from_unloaded_crate(glob));
        globs
    }

    fn is_from_unloaded_crate(&self, import: ItemId) -> bool {
        let tree = self.tree;
        let item = &self.tree.items[import];
        let first = item.references.paths[0].first();
        let library = first.and_then(|name| tree.crates[tree.crate_of(import)].externs.get(name));
        library.is_some_and(|&id| tree.crates[id].unbundleable.is_some())
    }

    /// Returns the module that a segment such as `super` stands for, or `None` for an ordinary
    /// name.
    fn module_of_keyword(&self, segment: &str, krate: CrateId, from: ModuleId) -> Option<ModuleId> {
        match segment {
            "crate" | "$crate" => Some(krate),
            "self" | ANY_SEGMENT => Some(from),
            "super" => self.tree.modules[from].parent,
            _ => None,
        }
    }

    fn lookup(&self, module: ModuleId, key: ScopeKey<'a>, origin: ModuleId) -> Lookup<'a> {
        let mut lookup =
            Lookup { key, origin, seen: HashSet::new(), candidates: Vec::new(), globs: Vec::new() };
        if self.scopes.has_anywhere(key) {
            self.lookup_in(module, &mut lookup);
        }
        lookup
    }

    fn lookup_in(&self, module: ModuleId, lookup: &mut Lookup<'a>) {
        if !lookup.seen.insert(module) {
            return;
        }
        let own = self.scopes.visible(module, lookup.key, lookup.origin);
        lookup.candidates.extend(&own);
        let shadows_globs = |&id: &ItemId| {
            matches!(
                self.tree.items[id].kind,
                ItemKind::Type | ItemKind::Alias | ItemKind::Trait | ItemKind::Other
            )
        };
        if matches!(lookup.key, ScopeKey::Name(_)) && own.iter().any(shadows_globs) {
            return;
        }
        for glob in self.scopes.visible(module, ScopeKey::Name(GLOB), lookup.origin) {
            let Some(targets) = self.import_targets.get(&glob) else { continue };
            let count_before = lookup.candidates.len();
            for target in self.modules(targets) {
                self.lookup_in(target, lookup);
            }
            if lookup.candidates.len() > count_before {
                lookup.globs.push(glob);
            }
        }
    }

    /// Returns the candidates, with each import replaced by its targets.
    fn definitions(&self, candidates: &[ItemId]) -> BTreeSet<ItemId> {
        let direct = candidates.iter().filter(|&&id| self.tree.items[id].import().is_none());
        let imported = candidates.iter().filter_map(|id| self.import_targets.get(id)).flatten();
        direct.chain(imported).copied().collect()
    }

    /// Finds the targets of all imports. One can lead through another, so this iterates to a fixed
    /// point.
    fn resolve_imports(&mut self) -> Result<()> {
        let tree = self.tree;
        for _ in 0..=MAX_IMPORT_CHAIN {
            let mut has_grown = false;
            for (id, item) in tree.items.iter().enumerate() {
                if item.import().is_some() {
                    let resolution =
                        self.resolve(tree.crate_of(id), item.module, &item.references.paths[0]);
                    let targets = self.import_targets.entry(id).or_default();
                    has_grown |= !resolution.definitions.is_subset(targets);
                    targets.extend(resolution.definitions);
                }
            }
            if !has_grown {
                return Ok(());
            }
        }
        bail!("an import leads through more than {MAX_IMPORT_CHAIN} others")
    }

    fn add_trait_keys(&mut self) {
        for (id, item) in self.tree.items.iter().enumerate() {
            for key in self.trait_keys(id) {
                self.scopes.add(item.module, key, id);
            }
        }
    }

    /// Returns the keys that an item matches because it is a trait, or imports one.
    fn trait_keys(&self, id: ItemId) -> Vec<ScopeKey<'a>> {
        let item = &self.tree.items[id];
        let keys_of_targets = || {
            self.import_targets[&id].iter().flat_map(|&target| self.trait_keys(target)).collect()
        };
        match &item.kind {
            ItemKind::Trait => self.member_keys(id).collect(),
            ItemKind::Opaque if !words_after(&item.tokens, &["trait"]).is_empty() => {
                vec![ScopeKey::UnknownTrait]
            }
            ItemKind::Import { import, .. } if self.is_from_unloaded_crate(id) => {
                // A private glob from an unloaded crate may be there to bring a trait into scope.
                let may_be_used = import.leaf == Leaf::Glob && item.is_private();
                if may_be_used { vec![ScopeKey::UnknownTrait] } else { Vec::new() }
            }
            ItemKind::Import { import, .. } if self.is_unresolved(id, &import.leaf) => {
                vec![ScopeKey::UnknownTrait]
            }
            ItemKind::Import { import, .. } if import.leaf == Leaf::Glob => Vec::new(),
            ItemKind::Import { .. } | ItemKind::InnerImport(_) => keys_of_targets(),
            _ => Vec::new(),
        }
    }

    fn member_keys(&self, of_trait: ItemId) -> impl Iterator<Item = ScopeKey<'a>> {
        let tree = self.tree;
        tree.members(of_trait).into_iter().filter_map(|id| match &tree.items[id].kind {
            ItemKind::Member(name) => Some(ScopeKey::Member(name)),
            ItemKind::Opaque => Some(ScopeKey::UnknownTrait),
            _ => None,
        })
    }

    /// Tells whether an import binds something that is not in the tree: from `std`, from an enum or
    /// from an opaque item.
    fn is_unresolved(&self, import: ItemId, leaf: &Leaf) -> bool {
        let targets = &self.import_targets[&import];
        match leaf {
            Leaf::Glob => self.modules(targets).next().is_none(),
            // A trait's name is assumed to start with a capital.
            Leaf::Name(name) if name.starts_with(char::is_lowercase) => false,
            Leaf::Parent => false,
            Leaf::Name(_) => {
                targets.iter().all(|&id| matches!(self.tree.items[id].kind, ItemKind::Opaque))
            }
        }
    }
}
