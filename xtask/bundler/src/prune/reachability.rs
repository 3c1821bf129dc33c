//! Marks the items that a solution can reach, with a worklist. Whatever is in doubt is live.

use super::impls::PendingImpl;
use super::live_set::LiveSet;
use super::members::{MemberTracker, PendingMember};
use super::resolve::Resolver;
use super::scopes::ScopeKey;
use super::unsupported::ensure_bundleable;
use crate::graph::crates::{CrateId, SOLUTION};
use crate::graph::item::{Item, ItemId, ItemKind, ModuleId};
use crate::graph::tree::{ItemTree, SOLUTION_CODE};
use crate::lex::limits::MAX_REFERENCE_CHAIN;
use crate::lex::tokens::{Cursor, attributes, contains};
use crate::parse::paths::{ANY_SEGMENT, Path};
use anyhow::{Result, ensure};
use std::collections::{HashSet, VecDeque};

/// An item with one of these attributes takes effect without being named.
const LINKER_ATTRIBUTES: [&str; 5] =
    ["global_allocator", "used", "no_mangle", "export_name", "link_section"];

/// Tells how much of the libraries goes into the block.
#[derive(Clone, Copy, Debug, Hash)]
pub enum Extent {
    /// The block has only what the solution can reach.
    Reachable,
    /// The block has all of each library that is named.
    Whole,
}

#[derive(Debug)]
struct Pruner<'a> {
    tree: &'a ItemTree,
    resolver: Resolver<'a>,
    live: LiveSet,
    pending_impls: Vec<PendingImpl>,
    members: MemberTracker<'a>,
    /// The visits that are yet to be made.
    worklist: VecDeque<Visit>,
    /// Every visit that was ever queued, so that none is made twice.
    queued: HashSet<Visit>,
    /// The lookups of traits that have been made already.
    trait_lookups: HashSet<(ModuleId, ScopeKey<'a>)>,
    linked: HashSet<CrateId>,
}

/// A visit is an item and the module that its paths are resolved in. For a macro, that is where it
/// is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Visit {
    item: ItemId,
    scope: ModuleId,
}

/// Returns the items that go into the block, or fails if one of them cannot be bundled.
pub fn find_live_items(tree: &ItemTree, extent: Extent) -> Result<LiveSet> {
    let is_root = |&id: &ItemId| match extent {
        Extent::Reachable => id == SOLUTION_CODE,
        Extent::Whole => {
            let was_read = tree.crates[tree.crate_of(id)].unbundleable.is_none();
            was_read && !matches!(tree.items[id].kind, ItemKind::Module(_))
        }
    };
    Pruner::new(tree, Resolver::new(tree)?).run(tree.item_ids().filter(is_root))
}

impl<'a> Pruner<'a> {
    fn new(tree: &'a ItemTree, resolver: Resolver<'a>) -> Self {
        Self {
            tree,
            pending_impls: tree
                .item_ids()
                .filter_map(|id| PendingImpl::of(tree, &resolver, id))
                .collect(),
            members: MemberTracker::default(),
            resolver,
            live: LiveSet::default(),
            worklist: VecDeque::new(),
            queued: HashSet::new(),
            trait_lookups: HashSet::new(),
            linked: HashSet::new(),
        }
    }

    fn run(mut self, roots: impl IntoIterator<Item = ItemId>) -> Result<LiveSet> {
        for root in roots {
            self.mark_live(root, SOLUTION_CODE);
        }
        while !self.worklist.is_empty() {
            while let Some(visit) = self.worklist.pop_front() {
                self.visit(visit)?;
            }
            self.mark_needed_impls();
            for (member, referrer) in self.members.take_needed() {
                self.mark_live(member, referrer);
            }
        }
        Ok(self.live)
    }

    /// Marks an item as live, along with the items that it cannot be written without.
    fn mark_live(&mut self, id: ItemId, referrer: ItemId) {
        if self.live.contains(&id) {
            return;
        }
        self.live.insert(id, referrer);
        let item = &self.tree.items[id];
        self.queue(Visit { item: id, scope: item.module });
        for enclosing in
            [item.parent, self.tree.modules[item.module].declaration].into_iter().flatten()
        {
            self.mark_live(enclosing, id);
        }
        if self.tree.is_in_sub_call(id) {
            for &child in &item.children {
                self.mark_live(child, id);
            }
        }
    }

    fn queue(&mut self, visit: Visit) {
        if self.queued.insert(visit) {
            self.worklist.push_back(visit);
        }
    }

    /// Marks everything that an item refers to.
    fn visit(&mut self, visit: Visit) -> Result<()> {
        let tree = self.tree;
        let item = &tree.items[visit.item];
        ensure!(
            self.live.reference_chain(visit.item).count() <= MAX_REFERENCE_CHAIN,
            "`{}` is reached only through more than {MAX_REFERENCE_CHAIN} other items",
            tree.path_of(visit.item)
        );
        ensure_bundleable(tree, &self.live, visit.item)?;
        match item.kind {
            ItemKind::Module(library) if item.module == SOLUTION => self.link(library, visit.item),
            ItemKind::Trait => self.defer_members(visit.item, visit.item),
            _ => self.members.note_definitions(tree, visit.item),
        }
        let is_code = item.import().is_none() && !matches!(item.kind, ItemKind::Module(_));
        let mut reached = self.referenced_by(visit);
        if is_code {
            reached.extend(self.new_traits(visit.scope, ScopeKey::UnknownTrait));
        }
        for id in reached {
            self.mark_live(id, visit.item);
            if is_code && matches!(tree.items[id].kind, ItemKind::Macro { .. }) {
                self.queue(Visit { item: id, scope: visit.scope });
            }
        }
        Ok(())
    }

    fn referenced_by(&mut self, visit: Visit) -> Vec<ItemId> {
        let tree = self.tree;
        let references = &tree.items[visit.item].references;
        let module = tree.items[visit.item].module;
        let mut items: Vec<ItemId> =
            references.macros.iter().flat_map(|name| tree.macros_named(name, module)).collect();
        for path in &references.paths {
            items.extend(self.items_on_path(path, visit));
        }
        for name in &references.in_any_module {
            items.extend(tree.modules.iter().filter_map(|module| module.names.get(name)).flatten());
        }
        for name in references.members.iter().chain(&references.macro_arguments) {
            self.members.note_reference(name, visit.item);
            items.extend(self.new_traits(visit.scope, ScopeKey::Member(name)));
        }
        items
    }

    /// Returns the items that a path passes through or ends at.
    fn items_on_path(&self, path: &'a Path, visit: Visit) -> Vec<ItemId> {
        let tree = self.tree;
        let resolution = self.resolver.resolve(tree.crate_of(visit.item), visit.scope, path);
        if let [word] = &path[..] {
            let may_be_meant =
                |&id: &ItemId| tree.items[visit.item].may_refer_to(word, &tree.items[id]);
            let definitions = &resolution.definitions;
            if !definitions.is_empty() && !definitions.iter().any(may_be_meant) {
                return Vec::new();
            }
        }
        let mut items = resolution.traversed;
        if path.last().is_some_and(|last| last == ANY_SEGMENT) {
            for module in self.resolver.modules(&resolution.definitions) {
                items.extend(tree.item_ids().filter(|&id| tree.is_inside(id, module)));
            }
        }
        items.extend(resolution.definitions);
        items
    }

    /// Returns the traits in scope for a key, or none if that lookup was made before.
    fn new_traits(&mut self, scope: ModuleId, key: ScopeKey<'a>) -> Vec<ItemId> {
        if self.trait_lookups.insert((scope, key)) {
            self.resolver.traits(scope, key)
        } else {
            Vec::new()
        }
    }

    /// Marks the linker roots of a crate, and of the crates that it links in turn.
    fn link(&mut self, krate: CrateId, referrer: ItemId) {
        if !self.linked.insert(krate) {
            return;
        }
        let tree = self.tree;
        for id in tree.item_ids() {
            if tree.crate_of(id) == krate && is_linker_root(&tree.items[id]) {
                self.mark_live(id, referrer);
            }
        }
        for &library in &tree.links[krate] {
            self.link(library, referrer);
        }
    }

    fn mark_needed_impls(&mut self) {
        let needed: Vec<PendingImpl> =
            self.pending_impls.extract_if(.., |pending| pending.is_needed(&self.live)).collect();
        for pending in needed {
            let prerequisites = pending.prerequisites().filter(|id| self.live.contains(id));
            let referrer = prerequisites
                .max_by_key(|&id| self.live.reference_chain(id).count())
                .unwrap_or(SOLUTION_CODE);
            let kind = &self.tree.items[pending.item].kind;
            let is_inherent = matches!(kind, ItemKind::Impl(header) if header.of_trait.is_none());
            // An inherent impl becomes live only with its first live member.
            if !is_inherent {
                self.mark_live(pending.item, referrer);
            }
            self.defer_members(pending.item, referrer);
        }
    }

    /// Makes the members of a trait or an impl pending, and marks those that cannot be pruned.
    fn defer_members(&mut self, trait_or_impl: ItemId, referrer: ItemId) {
        let tree = self.tree;
        let mut is_of_trait = true;
        let mut optional = None;
        if let ItemKind::Impl(header) = &tree.items[trait_or_impl].kind {
            is_of_trait = header.of_trait.is_some();
            // Only the members of a library's trait are optional: std calls those of its own
            // traits where no name shows it.
            optional = header
                .of_trait
                .as_ref()
                .map(|path| self.resolver.members_of_trait(trait_or_impl, path));
        }
        let is_optional = |name: &str| optional.as_ref().is_none_or(|names| names.contains(&name));
        for item in tree.members(trait_or_impl) {
            match &tree.items[item].kind {
                ItemKind::Member(name) if is_optional(name) => {
                    self.members.defer(PendingMember { item, name, is_of_trait });
                }
                _ => self.mark_live(item, referrer),
            }
        }
    }
}

/// Tells whether an item takes effect as soon as its crate is linked, as a global allocator does.
fn is_linker_root(item: &Item) -> bool {
    let is_for_linker = |attribute: Cursor| {
        // The name may be inside `unsafe(…)` or `cfg_attr(…)`.
        let words = attribute.up_to(attribute.find(&["]"]));
        LINKER_ATTRIBUTES.iter().any(|name| contains(words, name))
    };
    attributes(&item.tokens).any(is_for_linker)
        || matches!(item.kind, ItemKind::Opaque) && item.name() == Some("global_asm")
}
