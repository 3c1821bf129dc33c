//! Which items a solution can reach. Whatever is in doubt is kept.

use super::guess::macros_called;
use super::impls::Waiting;
use super::libraries::{CrateId, SOLUTION};
use super::mentions::{ANY_SEGMENT, Path};
use super::obstacle::Refusal;
use super::resolve::{Key, Resolver};
use super::tokens::{Cursor, attributes, contains, words_after};
use super::tree::{Item, ItemId, Kind, ModuleId, SOLUTION_CODE, Tree};
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

/// An item with one of these works without being named.
const LINKER_ATTRIBUTES: [&str; 5] =
    ["global_allocator", "used", "no_mangle", "export_name", "link_section"];

#[derive(Clone, Copy, Debug, Hash)]
pub enum Extent {
    /// What the solution can reach.
    Lean,
    /// All of each library that is named.
    Whole,
}

/// The items that go in, each with the one that first led to it.
#[derive(Default)]
pub struct Kept(BTreeMap<ItemId, ItemId>);

struct Shaker<'a> {
    tree: &'a Tree,
    resolver: Resolver<'a>,
    kept: Kept,
    waiting_impls: Vec<Waiting>,
    waiting_members: Vec<Member<'a>>,
    /// The visits that are yet to be made, and all that ever were.
    work: VecDeque<Visit>,
    queued: HashSet<Visit>,
    /// The traits that each module has been asked for.
    asked: HashSet<(ModuleId, Key<'a>)>,
    /// Every member that kept code mentions, with the first item that does.
    mentioned: HashMap<&'a str, ItemId>,
    /// The same for members that it defines where none can be taken out: in a macro, or in main.rs.
    defined: HashMap<&'a str, ItemId>,
    linked: HashSet<CrateId>,
}

/// An item, and the module that its paths are read in. For a macro, that is where it is called.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Visit {
    item: ItemId,
    scope: ModuleId,
}

/// A member that goes in once its name is mentioned.
struct Member<'a> {
    item: ItemId,
    name: &'a str,
    /// A trait and its impls must agree, so theirs also go in once the name is defined.
    is_of_trait: bool,
}

pub fn find_live_items(tree: &Tree, extent: Extent) -> Result<Kept, Refusal> {
    let is_root = |&id: &ItemId| match extent {
        Extent::Lean => id == SOLUTION_CODE,
        Extent::Whole => {
            let was_read = tree.crates[tree.crate_of(id)].obstacle.is_none();
            was_read && !matches!(tree.items[id].kind, Kind::Module(_))
        }
    };
    Shaker::new(tree).reach(tree.item_ids().filter(is_root))
}

impl Kept {
    pub fn contains(&self, item: &ItemId) -> bool {
        self.0.contains_key(item)
    }

    pub fn iter(&self) -> impl Iterator<Item = ItemId> + Clone {
        self.0.keys().copied()
    }

    /// The item, the one that led to it, and so on up to the solution, which is left out.
    pub fn trail(&self, item: ItemId) -> impl Iterator<Item = ItemId> {
        let causes = std::iter::successors(Some(item), |item| self.0.get(item).copied());
        causes.take_while(|&item| item != SOLUTION_CODE)
    }
}

impl<'a> Shaker<'a> {
    fn new(tree: &'a Tree) -> Self {
        let resolver = Resolver::new(tree);
        Self {
            tree,
            waiting_impls: tree
                .item_ids()
                .filter_map(|id| Waiting::of(tree, &resolver, id))
                .collect(),
            waiting_members: Vec::new(),
            resolver,
            kept: Kept::default(),
            work: VecDeque::new(),
            queued: HashSet::new(),
            asked: HashSet::new(),
            mentioned: HashMap::new(),
            defined: HashMap::new(),
            linked: HashSet::new(),
        }
    }

    fn reach(mut self, roots: impl IntoIterator<Item = ItemId>) -> Result<Kept, Refusal> {
        for root in roots {
            self.keep(root, SOLUTION_CODE);
        }
        while !self.work.is_empty() {
            while let Some(visit) = self.work.pop_front() {
                self.visit(visit)?;
            }
            self.keep_needed_impls();
            self.keep_needed_members();
        }
        Ok(self.kept)
    }

    /// Also keeps what the item cannot be written without.
    fn keep(&mut self, id: ItemId, cause: ItemId) {
        if self.kept.contains(&id) {
            return;
        }
        self.kept.0.insert(id, cause);
        let item = &self.tree.items[id];
        self.queue(Visit { item: id, scope: item.module });
        for around in
            [item.parent, self.tree.modules[item.module].declaration].into_iter().flatten()
        {
            self.keep(around, id);
        }
        if self.tree.is_in_sub_call(id) {
            for &child in &item.children {
                self.keep(child, id);
            }
        }
    }

    fn queue(&mut self, visit: Visit) {
        if self.queued.insert(visit) {
            self.work.push_back(visit);
        }
    }

    /// Keeps all that an item leads to.
    fn visit(&mut self, visit: Visit) -> Result<(), Refusal> {
        let tree = self.tree;
        let item = &tree.items[visit.item];
        Refusal::check(tree, &self.kept, visit.item)?;
        match item.kind {
            Kind::Module(library) if item.module == SOLUTION => self.link(library, visit.item),
            Kind::Trait => self.await_members(visit.item, visit.item),
            _ => self.note_definitions(visit.item),
        }
        let is_code = item.import().is_none() && !matches!(item.kind, Kind::Module(_));
        let mut reached = self.mentioned_by(visit);
        if is_code {
            reached.extend(self.new_traits(visit.scope, Key::UnknownTrait));
        }
        for id in reached {
            self.keep(id, visit.item);
            if is_code && matches!(tree.items[id].kind, Kind::Macro { .. }) {
                self.queue(Visit { item: id, scope: visit.scope });
            }
        }
        Ok(())
    }

    fn mentioned_by(&mut self, visit: Visit) -> Vec<ItemId> {
        let tree = self.tree;
        let mentions = &tree.items[visit.item].mentions;
        let mut items = macros_called(tree, visit.item);
        for path in &mentions.paths {
            items.extend(self.along(path, visit));
        }
        for name in &mentions.anywhere {
            items.extend(tree.modules.iter().filter_map(|module| module.names.get(name)).flatten());
        }
        for name in mentions.members.iter().chain(&mentions.given) {
            self.mentioned.entry(name).or_insert(visit.item);
            items.extend(self.new_traits(visit.scope, Key::Member(name)));
        }
        items
    }

    /// The items that a path goes through or ends at.
    fn along(&self, path: &'a Path, visit: Visit) -> Vec<ItemId> {
        let tree = self.tree;
        let found = self.resolver.resolve(tree.crate_of(visit.item), visit.scope, path);
        if let [word] = &path[..]
            && !found.ends.is_empty()
            && !found
                .ends
                .iter()
                .any(|&end| tree.items[visit.item].may_refer_to(word, &tree.items[end]))
        {
            return Vec::new();
        }
        let mut items = found.trail;
        if path.last().is_some_and(|last| last == ANY_SEGMENT) {
            for module in self.resolver.modules(&found.ends) {
                items.extend(tree.item_ids().filter(|&id| tree.is_inside(id, module)));
            }
        }
        items.extend(found.ends);
        items
    }

    /// Nothing, if the module was asked for this key before.
    fn new_traits(&mut self, scope: ModuleId, key: Key<'a>) -> Vec<ItemId> {
        if self.asked.insert((scope, key)) { self.resolver.traits(scope, key) } else { Vec::new() }
    }

    fn note_definitions(&mut self, id: ItemId) {
        let item = &self.tree.items[id];
        let tokens = match &item.kind {
            Kind::Member(_) if self.tree.is_in_sub_call(id) => &item.tokens,
            Kind::Macro { .. } | Kind::Call => &item.tokens,
            _ if contains(&item.tokens, "impl") => Cursor::start(&item.tokens).find(&["{"]).rest(),
            _ => return,
        };
        for name in words_after(tokens, &["fn", "const"]) {
            self.defined.entry(name).or_insert(id);
        }
    }

    /// Keeps what works without being named, in a crate and in those that it brings along.
    fn link(&mut self, krate: CrateId, cause: ItemId) {
        if !self.linked.insert(krate) {
            return;
        }
        let tree = self.tree;
        for id in tree.item_ids() {
            if tree.crate_of(id) == krate && is_linker_root(&tree.items[id]) {
                self.keep(id, cause);
            }
        }
        for &library in &tree.links[krate] {
            self.link(library, cause);
        }
    }

    fn keep_needed_impls(&mut self) {
        let needed: Vec<Waiting> =
            self.waiting_impls.extract_if(.., |waiting| waiting.is_needed(&self.kept)).collect();
        for waiting in needed {
            let awaited = waiting.awaited().filter(|id| self.kept.contains(id));
            let cause =
                awaited.max_by_key(|&id| self.kept.trail(id).count()).unwrap_or(SOLUTION_CODE);
            // An inherent impl comes with its first member.
            if !matches!(&self.tree.items[waiting.item].kind, Kind::Impl(it) if it.of_trait.is_none())
            {
                self.keep(waiting.item, cause);
            }
            self.await_members(waiting.item, cause);
        }
    }

    fn await_members(&mut self, block: ItemId, cause: ItemId) {
        let tree = self.tree;
        // Std calls the members of its own traits where no name shows it.
        let (is_of_trait, optional) = match &tree.items[block].kind {
            Kind::Impl(header) => match &header.of_trait {
                Some(path) => (true, Some(self.resolver.members_of_trait(block, path))),
                None => (false, None),
            },
            _ => (true, None),
        };
        for item in tree.members(block) {
            match &tree.items[item].kind {
                Kind::Member(name)
                    if optional.as_ref().is_none_or(|it| it.contains(&name.as_str())) =>
                {
                    self.waiting_members.push(Member { item, name, is_of_trait });
                }
                _ => self.keep(item, cause),
            }
        }
    }

    fn keep_needed_members(&mut self) {
        for member in std::mem::take(&mut self.waiting_members) {
            let definer = self.defined.get(member.name).filter(|_| member.is_of_trait);
            match self.mentioned.get(member.name).or(definer) {
                Some(&cause) => self.keep(member.item, cause),
                None => self.waiting_members.push(member),
            }
        }
    }
}

fn is_linker_root(item: &Item) -> bool {
    let is_for_linker = |attribute: Cursor| {
        // The name may be inside `unsafe(…)` or `cfg_attr(…)`.
        let words = attribute.up_to(attribute.find(&["]"]));
        LINKER_ATTRIBUTES.iter().any(|name| contains(words, name))
    };
    attributes(&item.tokens).any(is_for_linker)
        || matches!(item.kind, Kind::Call) && item.name() == Some("global_asm")
}
