//! Builds the item tree from a solution and the libraries that it names.

use super::attributes::ensure_no_procedural_attribute;
use super::collect::load_file;
use super::crates::{Crate, CrateId, SOLUTION, Unbundleable};
use super::expand::expand_macro_calls;
use super::item::ItemKind;
use super::module_files::ModuleDirs;
use super::solution::read_solution;
use super::tree::{Container, ItemTree};
use crate::lex::tokens::{Gap, Token};
use anyhow::Result;
use camino::Utf8Path;
use std::collections::BTreeSet;

/// Returns the tree of a solution, given as its hand-written text, and of the libraries that it
/// names, directly or through others.
pub fn load_tree(mut crates: Vec<Crate>, main_rs: &Utf8Path, solution: &str) -> Result<ItemTree> {
    let code = read_solution(main_rs, solution, &mut crates)?;
    let mut tree = ItemTree::new(crates);
    tree.add_code(Container::directly_in(SOLUTION), ItemKind::Other, code);
    for library in tree.library_ids() {
        let words = ["pub", "mod", &tree.crates[library].name, "{"];
        tree.declare(
            Container::directly_in(SOLUTION),
            library,
            words.map(|word| Token::new(word, Gap::Space)).to_vec(),
        );
    }
    load_dependencies(&mut tree, &[SOLUTION], &mut BTreeSet::from([SOLUTION]));
    ensure_no_procedural_attribute(&tree)?;
    expand_macro_calls(&mut tree)?;
    Ok(tree)
}

/// Loads the libraries that `users` name, then those that they name, and so on. Nearer libraries
/// come first, which decides between exported macros of the same name.
fn load_dependencies(tree: &mut ItemTree, users: &[CrateId], loaded: &mut BTreeSet<CrateId>) {
    if users.is_empty() {
        return;
    }
    for &user in users {
        tree.links[user] = named_dependencies(tree, user);
    }
    let named = users.iter().flat_map(|&user| &tree.links[user]).copied();
    let libraries: Vec<CrateId> = named.filter(|&library| loaded.insert(library)).collect();
    for &library in &libraries {
        load_library(tree, library);
    }
    load_dependencies(tree, &libraries, loaded);
}

/// Loads a library's files. A failure is only recorded, because the solution may never reach it.
fn load_library(tree: &mut ItemTree, library: CrateId) {
    let Crate { root, unbundleable: None, .. } = &tree.crates[library] else { return };
    let root = root.clone();
    if let Err(error) = load_file(tree, library, &root, ModuleDirs::beside(&root)) {
        tree.crates[library].unbundleable = Some(Unbundleable::Unreadable(format!("{error:#}")));
    }
}

/// Returns the dependencies that a crate's code names.
fn named_dependencies(tree: &ItemTree, krate: CrateId) -> Vec<CrateId> {
    let is_named = |name: &str| {
        let mut own = tree.item_ids().filter(|&id| tree.crate_of(id) == krate);
        own.any(|id| tree.items[id].may_name_a_module(name))
    };
    let externs = tree.crates[krate].externs.iter();
    externs.filter(|(name, _)| is_named(name)).map(|(_, &id)| id).collect()
}
