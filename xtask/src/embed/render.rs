//! The kept items as text: laid out as their authors wrote them, but indented with tabs, which are
//! cheap under a size limit, and with their paths bent to their new place.

use super::libraries::{Extern, SOLUTION};
use super::mentions::{Import, is_macro_call, starts_path};
use super::shake::Kept;
use super::tokens::{Gap, Token, is_word, text_at};
use super::tree::{Item, ItemId, Kind, ModuleId, Tree};

/// rustc takes a plain `#[rustfmt::skip]` for a macro, and then refuses paths to exported macros.
const ATTRIBUTES: &str =
    "#[cfg(not(feature = \"workspace\"))]\n#[cfg_attr(any(), rustfmt::skip)]\n#[allow(unused)]\n";

struct Writer<'a> {
    tree: &'a Tree,
    kept: &'a Kept,
    text: String,
}

pub fn block(tree: &Tree, kept: &Kept) -> String {
    let mut writer = Writer { tree, kept, text: String::new() };
    for library in
        tree.modules[SOLUTION + 1..tree.crates.len()].iter().filter_map(|root| root.declaration)
    {
        if kept.contains(&library) {
            writer.text += ATTRIBUTES;
            writer.item(library, 0);
        }
    }
    writer.text
}

impl<'a> Writer<'a> {
    fn item(&mut self, id: ItemId, depth: usize) {
        let item = &self.tree.items[id];
        let is_kept = |id: &&ItemId| self.kept.contains(id);
        self.tokens(item.module, &item.tokens, depth);
        match &item.kind {
            &Kind::Module(module) => self.module(module, depth + 1),
            Kind::Impl { members: Some(members), .. } => {
                members.iter().filter(is_kept).for_each(|&id| self.item(id, depth + 1));
            }
            _ => return,
        }
        self.line("}", depth);
    }

    fn module(&mut self, module: ModuleId, depth: usize) {
        let tree = self.tree;
        let is_written = |id: &ItemId| {
            let item = &tree.items[*id];
            self.kept.contains(id)
                && !item.tokens.is_empty()
                && !matches!(item.kind, Kind::Member(_))
        };
        let ids: Vec<ItemId> =
            tree.modules[module].items.iter().copied().filter(is_written).collect();
        let group =
            |id: ItemId| import(&tree.items[id]).map(|(statement, it)| (statement, &it.parent));
        for ids in ids.chunk_by(|&a, &b| group(a).is_some() && group(a) == group(b)) {
            let leaves: Vec<&Import> =
                ids.iter().filter_map(|&id| Some(import(&tree.items[id])?.1)).collect();
            match leaves[..] {
                [] => self.item(ids[0], depth),
                _ => self.tokens(module, &statement(&tree.items[ids[0]].tokens, &leaves), depth),
            }
        }
        // An exported macro lands in the root of the submission, under a name that cannot clash.
        let mut exports: Vec<&str> =
            self.kept.iter().filter_map(|&id| self.exported(id, module)).collect();
        exports.dedup();
        for name in exports {
            self.line(&format!("pub use crate::{} as {name};", self.unique(module, name)), depth);
        }
    }

    fn line(&mut self, text: &str, depth: usize) {
        self.text += &format!("{}{text}\n", "\t".repeat(depth));
    }

    fn tokens(&mut self, module: ModuleId, tokens: &[Token], depth: usize) {
        let margin = if let Gap::Line(indent) = tokens[0].gap { indent } else { 0 };
        let mut text = String::new();
        for (i, token) in tokens.iter().enumerate() {
            match token.gap {
                _ if i == 0 => {}
                Gap::None => {}
                Gap::Space => text.push(' '),
                Gap::Line(indent) => {
                    text += &format!(
                        "\n{}",
                        "\t".repeat(depth + indent.saturating_sub(margin).div_ceil(4))
                    )
                }
            }
            text += self.moved(module, tokens, i).as_ref().unwrap_or(&token.text);
        }
        self.line(&text, depth);
    }

    /// What a token must become once its crate is a module, in any edition.
    fn moved(&self, module: ModuleId, tokens: &[Token], i: usize) -> Option<String> {
        let at = |offset| text_at(tokens, i, offset);
        let (word, krate) = (at(0), self.tree.modules[module].krate);
        if word == "gen" {
            // A keyword from edition 2024 on, and a common name in older random number generators.
            return Some("r#gen".into());
        }
        if word == "::" {
            let is_leading = is_word(at(1)) && starts_path(tokens, i + 1);
            return (is_leading && self.moved(module, tokens, i + 1).is_some()).then(String::new);
        }
        if krate == SOLUTION || !(is_word(word) || word == "$crate") || !starts_path(tokens, i) {
            return None;
        }
        let locals = self.tree.modules[module].names.get(word).map_or(&[][..], Vec::as_slice);
        let is_local = locals.iter().any(|&id| match &self.tree.items[id].kind {
            Kind::Import { import, .. } => import.path() != [word],
            kind => matches!(kind, Kind::Module(_) | Kind::Type),
        });
        let is_import = at(-1) == "use";
        let rename = |path: String| {
            if is_import && at(1) == ";" { format!("{path} as {word}") } else { path }
        };

        if (at(-2), at(-1)) == ("macro_rules", "!") {
            return self
                .exporter(module, word)
                .filter(|&by| by == krate)
                .map(|by| self.unique(by, word));
        }
        if (is_macro_call(tokens, i) || is_import && at(1) != "::")
            && let Some(by) = self.exporter(module, word)
        {
            return Some(rename(format!("crate::{}", self.unique(by, word))));
        }
        match (word, self.tree.crates[krate].externs.get(word)) {
            _ if at(1) != "::" && !is_import => None,
            ("crate" | "$crate", _) => Some(format!("{word}::{}", self.tree.crates[krate].name)),
            _ if is_local && at(-1) != "::" => is_import.then(|| format!("self::{word}")),
            ("core" | "alloc", _) => Some(rename("std".into())),
            (_, Some(&Extern::Library(id))) => {
                Some(rename(format!("crate::{}", self.tree.crates[id].name)))
            }
            _ => None,
        }
    }

    /// The crate that exports the macro which this name means here: our own before any other.
    fn exporter(&self, module: ModuleId, word: &str) -> Option<ModuleId> {
        let krate = self.tree.modules[module].krate;
        let macros = self.kept.iter().filter_map(|&id| {
            let Item { module: home, kind: Kind::Macro { name, is_exported }, .. } =
                &self.tree.items[id]
            else {
                return None;
            };
            let by = self.tree.modules[*home].krate;
            let distance = (*home != module, by != krate, !is_exported);
            (name == word && (*is_exported || by == krate))
                .then_some((distance, is_exported.then_some(by)))
        });
        macros.min()?.1
    }

    fn exported(&self, id: ItemId, root: ModuleId) -> Option<&'a str> {
        let item = &self.tree.items[id];
        match &item.kind {
            Kind::Macro { name, is_exported: true }
                if self.tree.modules[item.module].krate == root =>
            {
                Some(name)
            }
            _ => None,
        }
    }

    fn unique(&self, root: ModuleId, name: &str) -> String {
        format!("__{}_{name}", self.tree.crates[root].name)
    }
}

fn import(item: &Item) -> Option<(ItemId, &Import)> {
    if let Kind::Import { import, statement } = &item.kind {
        Some((*statement, import))
    } else {
        None
    }
}

/// One `use` statement for leaves with the same parent.
fn statement(head: &[Token], leaves: &[&Import]) -> Vec<Token> {
    let mut tokens = head.to_vec();
    let mut push = |text: &str| {
        let is_spaced =
            text == "as" || ["use", "as", ","].contains(&text_at(&tokens, tokens.len(), -1));
        tokens.push(Token::new(text, if is_spaced { Gap::Space } else { Gap::None }));
    };
    let is_braced = leaves.len() > 1 || leaves[0].leaf == "self";
    leaves[0].parent.iter().flat_map(|segment| [segment, "::"]).for_each(&mut push);
    for (i, leaf) in leaves.iter().enumerate() {
        is_braced.then(|| push(if i == 0 { "{" } else { "," }));
        push(&leaf.leaf);
        leaf.alias.iter().flat_map(|alias| ["as", alias]).for_each(&mut push);
    }
    is_braced.then(|| push("}"));
    push(";");
    tokens
}
