//! Rewrites a library's paths so that they work once the crate is a module, in any edition.
//!
//! | In the crate `algo` | In the block |
//! |---|---|
//! | `crate::a`, `$crate::a` | `crate::algo::a`, `$crate::algo::a` |
//! | `base::a`, from a dependency | `crate::base::a` |
//! | `core::a`, `alloc::a` | `std::a` |
//! | `use a::b`, from a module `a` beside it | `use self::a::b` |
//! | `pub(crate)` | `pub(in crate::algo)` |
//! | `max!(…)`, an exported macro | `crate::__algo_max!(…)` |

use super::macro_scope::{
    is_exported_definition, is_in_textual_scope, resolve_macro, solution_macros,
};
use crate::graph::crates::CrateId;
use crate::graph::edition::Edition;
use crate::graph::item::{Item, ItemId, ItemKind, MacroVisibility};
use crate::graph::tree::ItemTree;
use crate::lex::tokens::{Cursor, is_metavariable, is_string, is_word};
use crate::prune::live_set::LiveSet;

/// Rewrites the tokens of one item.
#[derive(Debug)]
pub struct Relocator<'a> {
    pub tree: &'a ItemTree,
    pub live: &'a LiveSet,
    pub item: ItemId,
}

/// Returns a name for an exported macro that cannot clash in the root of the submission, where it
/// lands.
pub fn exported_name(tree: &ItemTree, krate: CrateId, name: &str) -> String {
    format!("__{}_{name}", tree.crates[krate].name)
}

impl Relocator<'_> {
    /// Returns the new text of the token at the cursor, or `None` if it stays as it is.
    pub fn replacement(&self, at: Cursor) -> Option<String> {
        let is_2024 = self.tree.judge_edition() >= Edition::E2024;
        let is_older = self.tree.crates[self.krate()].edition < Edition::E2024;
        if is_2024 && let Some(spelling) = spelling_in_2024(at) {
            return Some(spelling);
        }
        match at.text() {
            // Edition 2024 reserves this word, which older random number generators use as a name.
            "gen" if is_2024 || !self.shows_gen_to_a_macro() => Some("r#gen".into()),
            // Since 2024, `expr` also matches `_` and `const {}`.
            "expr"
                if is_2024 && is_older && is_metavariable(at.before(2)) && at.before(1) == ":" =>
            {
                Some("expr_2021".into())
            }
            "crate" if at.after(1) == ")" => self.crate_visibility(at),
            "::" if self.is_replaced_path(at.skip(1)) => Some(String::new()),
            word if (is_word(word) || word == "$crate") && at.starts_path() => {
                self.first_segment(at)
            }
            _ => None,
        }
    }

    /// Returns the new `crate` of a `pub(crate)`, which would let main.rs see the item. In an
    /// exported macro it stays, because it means the caller's crate.
    fn crate_visibility(&self, at: Cursor) -> Option<String> {
        if let ItemKind::Macro { visibility: MacroVisibility::Exported, .. } = self.item().kind {
            return None;
        }
        let name = &self.tree.crates[self.krate()].name;
        match (at.before(2), at.before(1)) {
            ("pub", "(") => Some(format!("in crate::{name}")),
            ("(", "in") => Some(format!("crate::{name}")),
            _ => None,
        }
    }

    fn is_replaced_path(&self, at: Cursor) -> bool {
        is_word(at.text()) && at.starts_path() && self.replacement(at).is_some()
    }

    /// Returns the new text of a path's first segment, or `None` if it stays as it is.
    fn first_segment(&self, at: Cursor) -> Option<String> {
        let word = at.text();
        let is_imported = at.before(1) == "use";
        let has_more_segments = at.has_more_segments();
        if at.before(2) == "macro_rules" && at.before(1) == "!" {
            if !is_exported_definition(at) {
                return None;
            }
            return Some(exported_name(self.tree, self.krate(), word));
        }
        let may_be_macro = at.is_macro_call() || is_imported && !has_more_segments;
        if may_be_macro && let Some(path) = self.macro_path(at) {
            return Some(with_alias_if_needed(at, path));
        }
        if is_imported || has_more_segments { self.module_path(at) } else { None }
    }

    /// Returns the new path of the crate or module that a path starts in, or `None` if it needs
    /// none.
    fn module_path(&self, at: Cursor) -> Option<String> {
        let word = at.text();
        let krate = &self.tree.crates[self.krate()];
        if matches!(word, "crate" | "$crate") {
            return Some(format!("{word}::{}", krate.name));
        }
        if at.before(1) != "::" && self.tree.shadows_crate(self.item().module, word) {
            // In edition 2015, an import starts at the root.
            return if at.before(1) == "use" { Some(format!("self::{word}")) } else { None };
        }
        match (word, krate.externs.get(word)) {
            ("core" | "alloc", _) => Some(with_alias_if_needed(at, "std".into())),
            (_, Some(&id)) => {
                Some(with_alias_if_needed(at, format!("crate::{}", self.tree.crates[id].name)))
            }
            _ => None,
        }
    }

    /// Returns the path of the macro that the name at the cursor means, or `None` if it needs none.
    fn macro_path(&self, at: Cursor) -> Option<String> {
        let tree = self.tree;
        let name = at.text();
        let id = resolve_macro(tree, self.live, self.item, at)?;
        if !tree.items[id].is_private() {
            return Some(format!("crate::{}", exported_name(tree, tree.crate_of(id), name)));
        }
        // The bare name of an imported macro would clash with the solution's macro of that name.
        let is_imported = !is_in_textual_scope(tree, id, self.item) && !self.is_in_macro();
        if is_imported && solution_macros(tree).any(|defined| defined == name) {
            return Some(format!("self::{name}"));
        }
        None
    }

    /// Tells whether a macro may see the item's `gen`, and so tell it from `r#gen`.
    fn shows_gen_to_a_macro(&self) -> bool {
        self.is_in_macro()
            || self.item().references.macro_arguments.iter().any(|word| word == "gen")
    }

    fn is_in_macro(&self) -> bool {
        matches!(self.item().kind, ItemKind::Macro { .. } | ItemKind::ExpandedCall)
    }

    fn krate(&self) -> CrateId {
        self.tree.crate_of(self.item)
    }

    fn item(&self) -> &Item {
        &self.tree.items[self.item]
    }
}

/// Adds `as base` to the new path in `use base;`, so that the import still binds that name.
fn with_alias_if_needed(at: Cursor, path: String) -> String {
    let is_whole_import = at.before(1) == "use" && at.after(1) == ";";
    if is_whole_import { format!("{path} as {}", at.text()) } else { path }
}

/// Returns what edition 2024 requires in place of the token at the cursor, or `None` if it accepts
/// the token.
fn spelling_in_2024(at: Cursor) -> Option<String> {
    match at.text() {
        "extern" if at.before(1) != "unsafe" => {
            let has_body = at.after(1) == "{" || is_string(at.after(1)) && at.after(2) == "{";
            if has_body { Some("unsafe extern".into()) } else { None }
        }
        "no_mangle" if starts_attribute(at) => Some("unsafe(no_mangle)".into()),
        word if starts_unsafe_pair(at) => Some(format!("unsafe({word}")),
        value if at.back(2).is_some_and(starts_unsafe_pair) => Some(format!("{value})")),
        _ => None,
    }
}

fn starts_unsafe_pair(at: Cursor) -> bool {
    matches!(at.text(), "export_name" | "link_section") && starts_attribute(at)
}

/// Returns true at the `a` of `#[a]` and of `#[cfg_attr(unix, a)]`.
fn starts_attribute(at: Cursor) -> bool {
    let is_in_cfg_attr =
        |name: Cursor| name.text() == "cfg_attr" && name.skip(1).skip_group().index > at.index;
    at.before(2) == "#" && at.before(1) == "["
        || at.before(1) == "," && Cursor::each(at.whole()).take(at.index).any(is_in_cfg_attr)
}
