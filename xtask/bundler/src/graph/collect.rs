//! Adds the items of source files and of macro expansions to the tree.

use super::edition::Edition;
use super::item::{ItemKind, MacroVisibility, ModuleId};
use super::module_files::{ModuleDirs, ModuleLocation, path_attribute};
use super::paths_2015::with_2018_paths;
use super::snippets;
use super::tree::{Container, ItemTree};
use crate::lex::cfg::is_cfg_disabled;
use crate::lex::lexer::tokenize;
use crate::lex::limits::{MAX_MODULE_DEPTH, MAX_MODULES};
use crate::lex::tokens::{Cursor, Gap, Token, attributes};
use crate::parse::imports::{Leaf, parse_use_tree};
use crate::parse::items::{ParsedItem, SyntaxKind, parse_items, split_inner_attributes};
use crate::parse::paths::Path;
use anyhow::{Context, Result, ensure};
use camino::Utf8Path;

/// The inner attributes of a module that are kept. The others are for a crate's root, or may deny
/// warnings that bundling causes.
const INNER_ATTRIBUTES: [&str; 3] = ["allow", "cfg", "macro_use"];

/// Adds items to one container.
#[derive(Debug)]
struct ItemCollector<'a> {
    tree: &'a mut ItemTree,
    container: Container,
    /// Where the files of child modules are. It is `None` inside a macro's expansion.
    dirs: Option<ModuleDirs>,
}

/// Adds the items of a macro's expansion, to a module or to the members of a trait or an impl.
pub fn add_expansion(tree: &mut ItemTree, container: Container, tokens: &[Token]) -> Result<()> {
    if container.parent.is_some_and(|sub_call| tree.is_associated_item(sub_call)) {
        add_members(tree, container, tokens);
        return Ok(());
    }
    ItemCollector { tree, container, dirs: None }.add_items(tokens)
}

/// Reads a file as the body of a module, along with the files of its child modules.
pub fn load_file(
    tree: &mut ItemTree,
    module: ModuleId,
    path: &Utf8Path,
    dirs: ModuleDirs,
) -> Result<()> {
    tree.modules[module].file = Some(tree.files.len());
    tree.files.push(path.into());
    let text = std::fs::read_to_string(path)
        .with_context(|| format!("cannot read {path} as UTF-8 text"))?;
    let krate = &tree.crates[tree.modules[module].krate];
    let mut tokens = tokenize(path, &text, &krate.features)?;
    if let Some(name) = snippet_crate(tree, module) {
        tokens = snippets::without_markers(&tokens, name);
    }
    if krate.edition == Edition::E2015 {
        tokens = with_2018_paths(&tokens, krate);
    }
    ItemCollector { tree, container: Container::directly_in(module), dirs: Some(dirs) }
        .add_module_body(&tokens)
}

/// Returns the name by which a module's crate depends on cargo-snippet, if it does.
fn snippet_crate(tree: &ItemTree, module: ModuleId) -> Option<&String> {
    let mut externs = tree.crates[tree.modules[module].krate].externs.iter();
    externs.find(|&(_, &id)| tree.crates[id].package == snippets::PACKAGE).map(|(name, _)| name)
}

impl ItemCollector<'_> {
    fn add_module_body(&mut self, tokens: &[Token]) -> Result<()> {
        let (attributes, items) = split_inner_attributes(tokens);
        for attribute in attributes {
            if is_cfg_disabled(attribute) {
                return Ok(());
            }
            if INNER_ATTRIBUTES.contains(&Cursor::start(attribute).after(3)) {
                self.add_inner_attribute(attribute);
            }
        }
        self.add_items(items)
    }

    fn add_items(&mut self, tokens: &[Token]) -> Result<()> {
        for item in parse_items(tokens) {
            self.add_item(item)?;
        }
        Ok(())
    }

    /// Appends an inner attribute to the module's declaration, after its `{`.
    fn add_inner_attribute(&mut self, tokens: &[Token]) {
        let declaration = self.tree.declaration(self.container.module);
        let head = &mut self.tree.items[declaration].tokens;
        head.push(Token::new("#", Gap::Space));
        head.extend_from_slice(&tokens[1..]);
    }

    fn add_item(&mut self, item: ParsedItem) -> Result<()> {
        match item.kind {
            SyntaxKind::Module => self.add_child_module(item)?,
            SyntaxKind::Use | SyntaxKind::ExternCrate => self.add_use_statement(item),
            SyntaxKind::Impl => self.add_trait_or_impl(ItemKind::Impl(item.impl_header()), item),
            SyntaxKind::Trait => self.add_trait_or_impl(ItemKind::Trait, item),
            SyntaxKind::MacroRules => self.add_macro(item),
            SyntaxKind::MacroCall | SyntaxKind::ExternBlock => {
                self.add_unnamed(ItemKind::Opaque, item)
            }
            SyntaxKind::Value if item.name() == "_" => self.add_unnamed(ItemKind::Opaque, item),
            SyntaxKind::Type => self.add_named(ItemKind::Type, item),
            SyntaxKind::Alias => self.add_named(ItemKind::Alias, item),
            SyntaxKind::Function | SyntaxKind::Value => self.add_named(ItemKind::Other, item),
            SyntaxKind::Unknown => self.add_unnamed(ItemKind::Other, item),
        }
        Ok(())
    }

    fn add_named(&mut self, kind: ItemKind, item: ParsedItem) {
        let id = self.tree.add_code(self.container, kind, item.tokens.to_vec());
        self.tree.add_name(self.container.module, item.name(), id);
    }

    fn add_unnamed(&mut self, kind: ItemKind, item: ParsedItem) {
        self.tree.add_code(self.container, kind, item.tokens.to_vec());
    }

    fn add_trait_or_impl(&mut self, kind: ItemKind, item: ParsedItem) {
        let module = self.container.module;
        let id = self.tree.add_code(self.container, kind, item.head().to_vec());
        if item.kind == SyntaxKind::Trait {
            self.tree.add_name(module, item.name(), id);
        }
        let members = item.body().unwrap_or_default();
        add_members(self.tree, Container { module, parent: Some(id) }, members);
    }

    fn add_child_module(&mut self, item: ParsedItem) -> Result<()> {
        match (item.body(), self.dirs.as_ref().map(|dirs| dirs.of_child(item))) {
            (Some(body), dirs) => {
                let container = Container { module: self.declare(item)?, ..self.container };
                ItemCollector { tree: self.tree, container, dirs: dirs.map(ModuleLocation::inline) }
                    .add_module_body(body)
            }
            (None, Some(location)) => {
                let module = self.declare(item)?;
                let (file, dirs) = location.file();
                load_file(self.tree, module, &file, dirs)
            }
            // A `mod x;` in an expansion is not loaded. It is an error only if it is live.
            (None, None) => {
                self.add_named(ItemKind::Other, item);
                Ok(())
            }
        }
    }

    fn declare(&mut self, item: ParsedItem) -> Result<ModuleId> {
        let name = item.name();
        let depth = self.tree.ancestors(self.container.module).count();
        ensure!(
            depth <= MAX_MODULE_DEPTH,
            "`mod {name}` is more than {MAX_MODULE_DEPTH} modules deep"
        );
        ensure!(self.tree.modules.len() < MAX_MODULES, "there are more than {MAX_MODULES} modules");
        let module = self.tree.add_module(self.container.module);
        let declaration = self.tree.declare(self.container, module, module_head(item));
        self.tree.add_name(self.container.module, name, declaration);
        Ok(module)
    }

    /// Adds the leaves of a `use` statement. `extern crate a as b;` is read as `use a as b;`.
    fn add_use_statement(&mut self, item: ParsedItem) {
        let keyword = item.keyword;
        let leaves = if item.kind == SyntaxKind::Use { keyword.skip(1) } else { keyword.skip(2) };
        let mut found = Vec::new();
        parse_use_tree(leaves, Path::new(), &mut found);
        if let Some(name) = snippet_crate(self.tree, self.container.module) {
            found.retain(|import| import.path().first() != Some(name));
        }
        // The `self` of `use base::{self}` must bind `base`, whatever that crate's module is called.
        let externs = &self.tree.crates[self.tree.modules[self.container.module].krate].externs;
        for import in found.iter_mut().filter(|import| import.leaf == Leaf::Parent) {
            if let [name] = &import.parent[..]
                && externs.contains_key(name)
            {
                import.alias.get_or_insert(name.clone());
            }
        }

        let mut head = keyword.passed().to_vec();
        head.push(Token::new("use", item.tokens[keyword.index].gap));
        self.tree.add_statement(self.container, &head, found);
    }

    fn add_macro(&mut self, item: ParsedItem) {
        let is_exported =
            attributes(item.tokens).any(|attribute| attribute.text() == "macro_export");
        let visibility =
            if is_exported { MacroVisibility::Exported } else { MacroVisibility::OwnCrate };
        self.tree.add_macro(self.container, item.name(), visibility, item.tokens.to_vec());
    }
}

fn add_members(tree: &mut ItemTree, container: Container, body: &[Token]) {
    for member in parse_items(body) {
        let kind = match member.kind {
            SyntaxKind::Function | SyntaxKind::Value => ItemKind::Member(member.name().into()),
            SyntaxKind::MacroCall => ItemKind::Opaque,
            _ => ItemKind::Other,
        };
        tree.add_code(container, kind, member.tokens.to_vec());
    }
}

/// Returns `pub mod name {` with the module's attributes, except for a `#[path]`.
fn module_head(item: ParsedItem) -> Vec<Token> {
    let mut head = item.keyword.skip(2).passed().to_vec();
    if let Some(at) = path_attribute(item) {
        let hash = at.index - 2;
        head.drain(hash..=at.find(&["]"]).index);
    }
    head.push(Token::new("{", Gap::Space));
    head
}
