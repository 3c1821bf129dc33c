//! Reads the hand-written code of main.rs, and rejects what cannot work in a single file.

use super::crates::{Crate, CrateId, SOLUTION};
use super::edition::Edition;
use crate::lex::lexer::tokenize;
use crate::lex::tokens::{Cursor, Token, contains};
use crate::parse::imports::{GLOB, Import, imports_within, parse_use_tree};
use crate::parse::items::{ParsedItem, SyntaxKind, parse_items};
use crate::parse::paths::Path;
use anyhow::{Result, bail};
use camino::Utf8Path;
use std::collections::{BTreeMap, BTreeSet};

/// Finds the mistakes that compile under cargo, but not once the libraries are modules.
#[derive(Debug)]
struct SingleFileValidator<'a> {
    libraries: &'a BTreeMap<String, CrateId>,
    edition: Edition,
}

/// Returns the tokens of the solution, without its tests. It also names each library's module to
/// suit the solution.
pub fn read_solution(path: &Utf8Path, text: &str, crates: &mut [Crate]) -> Result<Vec<Token>> {
    let tokens = tokenize(path, text, &BTreeSet::new())?;
    let items = parse_items(&tokens);
    let Crate { externs, edition, .. } = &mut crates[SOLUTION];
    // After `use std::io;`, a library named `io` is shadowed.
    for name in items.iter().flat_map(|&item| names_that_shadow_crates(item)) {
        externs.remove(&name);
    }
    let validator = SingleFileValidator { libraries: externs, edition: *edition };
    for &item in &items {
        validator.check_root_item(item)?;
    }
    let code: Vec<Token> = items.iter().flat_map(|item| item.tokens).cloned().collect();
    name_modules(crates, &code);
    Ok(code)
}

/// Gives each library the name that the solution knows it by, or else one that the solution never
/// uses.
fn name_modules(crates: &mut [Crate], code: &[Token]) {
    let given = crates[SOLUTION].externs.clone();
    let mut taken: BTreeSet<String> = given.keys().cloned().collect();
    for (id, krate) in crates.iter_mut().enumerate().skip(1) {
        if let Some((name, _)) = given.iter().find(|(_, library)| **library == id) {
            krate.name = name.clone();
            continue;
        }
        while taken.contains(&krate.name) || contains(code, &krate.name) {
            krate.name.push('_');
        }
        taken.insert(krate.name.clone());
    }
}

impl SingleFileValidator<'_> {
    fn check_root_item(&self, item: ParsedItem) -> Result<()> {
        for import in imports_of(item) {
            let name = import.name();
            if import.path() == [name] && self.libraries.contains_key(name) {
                bail!("`use {name};` clashes with the module that `{name}` becomes; delete it");
            }
        }
        self.check_item(item)
    }

    fn check_item(&self, item: ParsedItem) -> Result<()> {
        let name = item.name();
        match (item.kind, item.body()) {
            (SyntaxKind::Module, None) => bail!(
                "`mod {name};` splits the solution over files, and a judge takes one; \
                 move that code into main.rs or into a library"
            ),
            (SyntaxKind::Module, Some(body)) => self.check_module(name, &parse_items(body)),
            (SyntaxKind::ExternCrate, _) if self.libraries.contains_key(name) => {
                bail!("a judge cannot find `extern crate {name}`; write `use {name}::*;` instead")
            }
            _ => self.check_leading_colons(item),
        }
    }

    fn check_module(&self, name: &str, items: &[ParsedItem]) -> Result<()> {
        let mut in_scope: Vec<String> =
            items.iter().flat_map(|&item| names_that_shadow_crates(item)).collect();
        let code = items
            .iter()
            .filter(|item| !matches!(item.kind, SyntaxKind::Module | SyntaxKind::MacroRules));
        for import in code.clone().flat_map(|item| imports_within(item.tokens)) {
            if import.path().first().is_some_and(|first| !self.libraries.contains_key(first)) {
                in_scope.push(import.name().into());
            }
        }
        let sees = |library: &str| in_scope.iter().any(|name| name == library || name == GLOB);
        for at in code.flat_map(|item| Cursor::each(item.tokens)) {
            // In edition 2015, an import starts at the root.
            let is_from_root = at.before(1) == "use" && self.edition == Edition::E2015;
            if self.starts_in_library(at)
                && at.before(1) != "::"
                && !is_from_root
                && !sees(at.text())
            {
                bail!(
                    "`mod {name}` cannot see `{}`, which becomes a module of main.rs; \
                     write `use crate::*;` at the top of `mod {name}`",
                    at.text()
                );
            }
        }
        for &item in items {
            self.check_item(item)?;
        }
        Ok(())
    }

    fn check_leading_colons(&self, item: ParsedItem) -> Result<()> {
        let mut cursors = Cursor::each(item.tokens);
        match cursors.find(|&at| at.before(1) == "::" && self.starts_in_library(at)) {
            Some(at) if self.edition != Edition::E2015 => {
                bail!("a judge cannot find `::{0}`; write `{0}` without the colons", at.text())
            }
            _ => Ok(()),
        }
    }

    fn starts_in_library(&self, at: Cursor) -> bool {
        at.has_more_segments() && at.starts_path() && self.libraries.contains_key(at.text())
    }
}

fn imports_of(item: ParsedItem) -> Vec<Import> {
    let mut found = Vec::new();
    if item.kind == SyntaxKind::Use {
        parse_use_tree(item.keyword.skip(1), Path::new(), &mut found);
    }
    found
}

/// Returns the names that an item binds and that would shadow a crate. `use algo::algo;` has none.
fn names_that_shadow_crates(item: ParsedItem) -> Vec<String> {
    if matches!(
        item.kind,
        SyntaxKind::Module | SyntaxKind::Type | SyntaxKind::Trait | SyntaxKind::Alias
    ) {
        return vec![item.name().into()];
    }
    let is_new =
        |import: &Import| import.path().first().is_some_and(|first| first != import.name());
    let imports = imports_of(item).into_iter().filter(is_new);
    imports.map(|import| import.name().to_string()).filter(|name| name != GLOB).collect()
}
