//! The solution and its libraries as one tree of modules and items.

use super::crates::{Crate, CrateId, SOLUTION};
use super::edition::Edition;
use super::item::{Item, ItemId, ItemKind, MacroVisibility, ModuleId};
use crate::lex::tokens::Token;
use crate::parse::imports::Import;
use crate::parse::references::References;
use camino::Utf8PathBuf;
use std::collections::HashMap;
use std::ops::Range;

/// All the hand-written code of main.rs is this one item.
pub const SOLUTION_CODE: ItemId = 0;

#[derive(Debug)]
pub struct ItemTree {
    pub crates: Vec<Crate>,
    /// Module `n` is the root of crate `n`, and the others follow.
    pub modules: Vec<Module>,
    pub items: Vec<Item>,
    /// Lists, for each crate, the dependencies that its code names. Only those are linked.
    pub links: Vec<Vec<CrateId>>,
    /// The files that were read, or were looked for and missing.
    pub files: Vec<Utf8PathBuf>,
    macros: HashMap<String, Vec<ItemId>>,
}

#[derive(Debug, Default)]
pub struct Module {
    pub krate: CrateId,
    pub parent: Option<ModuleId>,
    /// The `mod` item that declares the module. Only the solution's root has none.
    pub declaration: Option<ItemId>,
    /// Its index among the tree's files, unless it is written inside its parent.
    pub file: Option<usize>,
    pub items: Vec<ItemId>,
    pub names: HashMap<String, Vec<ItemId>>,
}

/// A container is where a new item goes: a module, and perhaps an item in it.
#[derive(Clone, Copy, Debug)]
pub struct Container {
    pub module: ModuleId,
    pub parent: Option<ItemId>,
}

impl Container {
    pub fn directly_in(module: ModuleId) -> Self {
        Self { module, parent: None }
    }
}

impl ItemTree {
    /// Creates a tree with an empty root module for each crate.
    pub fn new(crates: Vec<Crate>) -> Self {
        let roots = (0..crates.len()).map(|krate| Module { krate, ..Module::default() });
        let links = vec![Vec::new(); crates.len()];
        Self {
            modules: roots.collect(),
            items: Vec::new(),
            links,
            files: Vec::new(),
            crates,
            macros: HashMap::new(),
        }
    }

    pub fn item_ids(&self) -> Range<ItemId> {
        0..self.items.len()
    }

    pub fn library_ids(&self) -> Range<CrateId> {
        SOLUTION + 1..self.crates.len()
    }

    /// Returns the edition that the solution and the block are compiled in.
    pub fn judge_edition(&self) -> Edition {
        self.crates[SOLUTION].edition
    }

    /// Returns the `mod` item of a module, which must not be the solution's root.
    pub fn declaration(&self, module: ModuleId) -> ItemId {
        self.modules[module].declaration.expect("every module of a library is declared")
    }

    pub fn crate_of(&self, item: ItemId) -> CrateId {
        self.modules[self.items[item].module].krate
    }

    /// Returns the module, its parent, and so on up to the root of its crate.
    pub fn ancestors(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        std::iter::successors(Some(module), |&module| self.modules[module].parent)
    }

    pub fn is_inside(&self, item: ItemId, module: ModuleId) -> bool {
        self.ancestors(self.items[item].module).any(|ancestor| ancestor == module)
    }

    /// Returns the item, the item that it is a part of, and so on.
    pub fn enclosing(&self, item: ItemId) -> impl Iterator<Item = ItemId> {
        std::iter::successors(Some(item), |&item| self.items[item].parent)
    }

    /// Tells whether an item is a sub-call or in the expansion of one, which is kept or dropped
    /// whole.
    pub fn is_in_sub_call(&self, item: ItemId) -> bool {
        self.enclosing(item).any(|id| matches!(self.items[id].kind, ItemKind::SubCall(_)))
    }

    /// Tells whether an item is inside a trait or an impl.
    pub fn is_associated_item(&self, item: ItemId) -> bool {
        self.enclosing(item)
            .skip(1)
            .any(|id| matches!(self.items[id].kind, ItemKind::Trait | ItemKind::Impl(_)))
    }

    /// Returns the members of a trait or an impl, including those that macros expand to.
    pub fn members(&self, trait_or_impl: ItemId) -> Vec<ItemId> {
        let members_of = |&child: &ItemId| match self.items[child].kind {
            ItemKind::ExpandedCall | ItemKind::SubCall(_) => self.members(child),
            _ => vec![child],
        };
        self.items[trait_or_impl].children.iter().flat_map(members_of).collect()
    }

    /// Returns an item's path for a message, such as `algo::math::gcd`. An item with no name has
    /// the path of its module.
    pub fn path_of(&self, item: ItemId) -> String {
        let modules = self.ancestors(self.items[item].module);
        let mut items = vec![item];
        items.extend(modules.filter_map(|module| self.modules[module].declaration));
        let names: Vec<&str> = items.iter().rev().filter_map(|&id| self.items[id].name()).collect();
        names.join("::")
    }

    /// Tells whether a module has an item that shadows a crate of this name at the start of a path.
    pub fn shadows_crate(&self, module: ModuleId, name: &str) -> bool {
        let Some(items) = self.modules[module].names.get(name) else { return false };
        items.iter().any(|&id| match self.items[id].import() {
            Some(import) => import.path().first().is_some_and(|first| first != name),
            None => matches!(self.items[id].kind, ItemKind::Module(_) | ItemKind::Type),
        })
    }

    /// Returns the macros that a name may mean in a module: its own, else its crate's, else
    /// exported ones.
    pub fn macros_named(&self, name: &str, module: ModuleId) -> Vec<ItemId> {
        let Some(all) = self.macros.get(name) else { return Vec::new() };
        let nearest_first: [&dyn Fn(&ItemId) -> bool; 3] = [
            &|&id| self.items[id].module == module,
            &|&id| self.crate_of(id) == self.modules[module].krate,
            &|&id| !self.items[id].is_private(),
        ];
        let mut groups = nearest_first.iter().map(|is_near| all.iter().copied().filter(is_near));
        groups.find(|group| group.clone().next().is_some()).into_iter().flatten().collect()
    }

    pub fn add_module(&mut self, parent: ModuleId) -> ModuleId {
        let krate = self.modules[parent].krate;
        self.modules.push(Module { krate, parent: Some(parent), ..Module::default() });
        self.modules.len() - 1
    }

    /// Adds the `mod` item of a module.
    pub fn declare(&mut self, container: Container, module: ModuleId, head: Vec<Token>) -> ItemId {
        let id = self.push(container, ItemKind::Module(module), head, References::default());
        self.modules[module].declaration = Some(id);
        id
    }

    /// Adds an item, with the references and the inner imports of its tokens.
    pub fn add_code(&mut self, container: Container, kind: ItemKind, tokens: Vec<Token>) -> ItemId {
        let mut references = References::of(&tokens);
        let imports = references.imports.clone();
        references.paths.extend(imports.iter().map(Import::path));
        let id = self.push(container, kind, tokens, references);
        for import in imports {
            let kind = ItemKind::InnerImport(import.clone());
            self.add_import(Container::directly_in(container.module), kind, &import, Vec::new());
        }
        id
    }

    /// Adds the leaves of one `use` statement.
    pub fn add_statement(&mut self, container: Container, head: &[Token], imports: Vec<Import>) {
        let statement = self.items.len();
        for import in imports {
            let kind = ItemKind::Import { import: import.clone(), statement };
            self.add_import(container, kind, &import, head.to_vec());
        }
    }

    pub fn add_macro(
        &mut self,
        container: Container,
        name: &str,
        visibility: MacroVisibility,
        tokens: Vec<Token>,
    ) {
        let id =
            self.add_code(container, ItemKind::Macro { name: name.into(), visibility }, tokens);
        self.macros.entry(name.into()).or_default().push(id);
        self.add_name(container.module, name, id);
        if visibility == MacroVisibility::Exported {
            self.add_name(self.crate_of(id), name, id);
        }
    }

    pub fn add_name(&mut self, module: ModuleId, name: &str, item: ItemId) {
        self.modules[module].names.entry(name.into()).or_default().push(item);
    }

    fn add_import(
        &mut self,
        container: Container,
        kind: ItemKind,
        import: &Import,
        head: Vec<Token>,
    ) {
        let references = References { paths: vec![import.path()], ..References::default() };
        let id = self.push(container, kind, head, references);
        self.add_name(container.module, import.name(), id);
    }

    fn push(
        &mut self,
        container: Container,
        kind: ItemKind,
        tokens: Vec<Token>,
        references: References,
    ) -> ItemId {
        let Container { module, parent } = container;
        let id = self.items.len();
        self.modules[module].items.push(id);
        if let Some(parent) = parent {
            self.items[parent].children.push(id);
        }
        self.items.push(Item { module, parent, children: Vec::new(), kind, tokens, references });
        id
    }
}
