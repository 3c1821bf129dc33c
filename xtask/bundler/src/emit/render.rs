//! Writes the live items as text. They keep their authors' layout, but are indented with tabs,
//! which are cheap under a size limit.

use super::layout::{Layout, gap_before};
use super::macro_scope::solution_macros;
use super::relocate::{Relocator, exported_name};
use crate::graph::crates::CrateId;
use crate::graph::edition::Edition;
use crate::graph::item::{Item, ItemId, ItemKind, MacroVisibility, ModuleId};
use crate::graph::tree::{ItemTree, Module};
use crate::lex::lexer::TAB_WIDTH;
use crate::lex::tokens::{Cursor, Gap, Token, contains};
use crate::parse::imports::{Import, build_use_statement};
use crate::prune::live_set::LiveSet;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The traits that the prelude gained in 2021: the module, the trait, and the method that
/// code may call without naming the trait.
const PRELUDE_2021: [(&str, &str, &str); 3] = [
    ("convert", "TryFrom", "try_from"),
    ("convert", "TryInto", "try_into"),
    ("iter", "FromIterator", "from_iter"),
];

/// These attributes hide a library's module from cargo's build and from rustfmt. rustc takes a
/// plain `#[rustfmt::skip]` for a macro, and then refuses paths to exported macros.
const ATTRIBUTES: &str =
    "#[cfg(not(feature = \"workspace\"))]\n#[cfg_attr(any(), rustfmt::skip)]\n";

/// The code from this offset in the block on is from this line of one of the tree's files.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Origin {
    pub offset: usize,
    pub file: usize,
    pub line: usize,
}

#[derive(Debug)]
struct Writer<'a> {
    tree: &'a ItemTree,
    live: &'a LiveSet,
    layout: Layout,
    text: String,
    origins: Vec<Origin>,
    depth: usize,
}

/// Writes each library that has a live item as a module.
pub fn render_libraries(tree: &ItemTree, live: &LiveSet, layout: Layout) -> (String, Vec<Origin>) {
    let mut writer =
        Writer { tree, live, layout, text: String::new(), origins: Vec::new(), depth: 0 };
    for library in tree.library_ids() {
        if live.contains(&tree.declaration(library)) {
            writer.write_library(library);
        }
    }
    (writer.text, writer.origins)
}

impl<'a> Writer<'a> {
    fn write_library(&mut self, library: CrateId) {
        let tree = self.tree;
        let own = self.live.in_crate(tree, library);
        let mut tokens = own.flat_map(|id| Cursor::each(&tree.items[id].tokens));
        if let Some(credit) = &tree.crates[library].credit {
            self.text += &format!("// {credit}\n");
        }
        self.text += ATTRIBUTES;
        if tokens.any(|at| at.text() == "static" && at.after(1) == "mut") {
            // Edition 2024 denies this lint, and an old compiler does not know it.
            self.write_line("#[allow(unused, unknown_lints, static_mut_refs)]");
        } else {
            self.write_line("#[allow(unused)]");
        }
        self.write_item(tree.declaration(library));
    }

    fn write_item(&mut self, id: ItemId) {
        let item = &self.tree.items[id];
        if let ItemKind::ExpandedCall = item.kind {
            return self.write_tokens(id, &self.call_with_live_arguments(item));
        }
        self.write_tokens(id, &item.tokens);
        match item.kind {
            ItemKind::Module(module) => {
                self.write_body(|writer| writer.write_module(module));
                if self.layout == Layout::Squeezed {
                    self.text.push('\n');
                }
            }
            ItemKind::Trait | ItemKind::Impl(_) => {
                self.write_body(|writer| writer.write_members(&item.children))
            }
            _ => {}
        }
    }

    /// Returns an expanded call without the arguments of its dead sub-calls.
    fn call_with_live_arguments(&self, call: &Item) -> Vec<Token> {
        let range_of = |&sub_call: &ItemId| match &self.tree.items[sub_call].kind {
            ItemKind::SubCall(range) => range.clone(),
            _ => unreachable!("the children of a call are sub-calls"),
        };
        let ranges: Vec<Range<usize>> = call.children.iter().map(range_of).collect();
        let start = ranges[0].start;
        let end = ranges[ranges.len() - 1].end;
        let mut tokens = call.tokens[..start].to_vec();
        for (i, range) in ranges.iter().enumerate() {
            if self.live.contains(&call.children[i]) {
                // The separator goes with the argument that follows it.
                let from = if tokens.len() > start { ranges[i - 1].end } else { range.start };
                tokens.extend_from_slice(&call.tokens[from..range.end]);
            }
        }
        tokens.extend_from_slice(&call.tokens[end..]);
        tokens[start].gap = call.tokens[start].gap;
        tokens
    }

    /// Writes an indented body, and the brace that closes it.
    fn write_body(&mut self, write: impl FnOnce(&mut Self)) {
        self.depth += 1;
        write(self);
        self.depth -= 1;
        self.write_line("}");
    }

    fn write_members(&mut self, members: &[ItemId]) {
        for &member in members {
            if self.live.contains(&member) {
                self.write_item(member);
            }
        }
    }

    fn write_module(&mut self, module: ModuleId) {
        let tree = self.tree;
        let mut items = tree.modules[module].items.clone();
        items.retain(|&id| self.live.contains(&id) && tree.items[id].is_top_level());
        if tree.modules[module].parent.is_none() {
            self.write_macro_shields();
        }
        self.write_prelude_imports(module);
        for run in items.chunk_by(|&a, &b| share_a_statement(tree, a, b)) {
            let imports: Vec<&Import> =
                run.iter().filter_map(|&id| tree.items[id].import()).collect();
            if imports.is_empty() {
                self.write_item(run[0]);
            } else {
                self.write_tokens(
                    run[0],
                    &build_use_statement(&tree.items[run[0]].tokens, &imports),
                );
            }
        }
        if tree.modules[module].parent.is_none() {
            self.write_macro_reexports(tree.modules[module].krate);
        }
    }

    /// Hides the solution's own `println!`, or any such macro that a library calls, behind one that
    /// leads to std's. A library's own macro of the name hides that in turn.
    fn write_macro_shields(&mut self) {
        let tree = self.tree;
        for name in solution_macros(tree) {
            let mut items = tree.library_ids().flat_map(|id| self.live.in_crate(tree, id));
            if items.any(|id| tree.items[id].references.macros.iter().any(|called| called == name))
            {
                let rule = format!("($($t:tt)*) => {{ ::std::{name}! {{ $($t)* }} }}");
                self.write_line(&format!("macro_rules! {name} {{ {rule} }}"));
            }
        }
    }

    /// Imports what a module uses of the prelude of 2021, if the judge has an older one.
    fn write_prelude_imports(&mut self, module: ModuleId) {
        let tree = self.tree;
        let Module { krate, items, names, .. } = &tree.modules[module];
        if tree.judge_edition() >= Edition::E2021 || tree.crates[*krate].edition < Edition::E2021 {
            return;
        }
        let code =
            items.iter().filter(|id| self.live.contains(id)).map(|&id| &tree.items[id].tokens);
        for (parent, name, method) in PRELUDE_2021 {
            let is_used =
                code.clone().any(|tokens| contains(tokens, name) || contains(tokens, method));
            if is_used && !names.contains_key(name) {
                self.write_line(&format!("use std::{parent}::{name};"));
            }
        }
    }

    /// Re-exports a library's exported macros from its root, under their original names.
    fn write_macro_reexports(&mut self, krate: CrateId) {
        let mut names = Vec::new();
        for id in self.live.in_crate(self.tree, krate) {
            if let ItemKind::Macro { name, visibility: MacroVisibility::Exported } =
                &self.tree.items[id].kind
            {
                names.push(name);
            }
        }
        names.dedup();
        for name in names {
            let exported = exported_name(self.tree, krate, name);
            self.write_line(&format!("pub use crate::{exported} as {name};"));
        }
    }

    fn write_tokens(&mut self, item: ItemId, tokens: &[Token]) {
        let relocator = Relocator { tree: self.tree, live: self.live, item };
        let margin = if let Gap::Line { indent } = tokens[0].gap { indent } else { 0 };
        let mut modules = self.tree.ancestors(self.tree.items[item].module);
        let file = modules.find_map(|module| self.tree.modules[module].file);
        let mut line = 0;
        self.write_indent(0);
        for (at, token) in Cursor::each(tokens).zip(tokens) {
            if at.index > 0 {
                self.write_gap(gap_before(at, token.gap, self.layout), margin);
            }
            if let Some(file) = file
                && token.line != 0
                && token.line != line
            {
                line = token.line;
                self.origins.push(Origin { offset: self.text.len(), file, line });
            }
            self.text += relocator.replacement(at).as_ref().unwrap_or(&token.text);
        }
        self.end_line();
    }

    /// Writes the whitespace before a token. The `margin` is how far its item was indented in the
    /// source.
    fn write_gap(&mut self, gap: Gap, margin: usize) {
        match gap {
            Gap::None => {}
            Gap::Space => self.text.push(' '),
            Gap::Line { indent } => {
                self.text.push('\n');
                self.write_indent(indent.saturating_sub(margin).div_ceil(TAB_WIDTH));
            }
        }
    }

    fn write_line(&mut self, text: &str) {
        self.write_indent(0);
        self.text += text;
        self.end_line();
    }

    fn end_line(&mut self) {
        if self.layout == Layout::Readable {
            self.text.push('\n');
        }
    }

    fn write_indent(&mut self, extra: usize) {
        if self.layout == Layout::Readable {
            self.text += &"\t".repeat(self.depth + extra);
        }
    }
}

/// Tells whether two items are leaves of one `use` statement, with the same parent. Each crate in
/// `use {a, b};` has a path of its own to relocate.
fn share_a_statement(tree: &ItemTree, a: ItemId, b: ItemId) -> bool {
    let statement_of = |id: ItemId| match &tree.items[id].kind {
        ItemKind::Import { import, statement } if !import.parent.is_empty() => {
            Some((statement, &import.parent))
        }
        _ => None,
    };
    statement_of(a).is_some() && statement_of(a) == statement_of(b)
}
