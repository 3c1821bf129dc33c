//! Adds the expansion of each macro call to the tree, split so that unused arguments can be pruned.
//!
//! `adds!(Small, Large);` gets the sub-calls `adds!(Small);` and `adds!(Large);`, and each of those
//! an `impl Add`. If only the first impl is live, the block has `adds!(Small);`.

use super::collect::add_expansion;
use super::item::{ItemId, ItemKind};
use super::tree::{Container, ItemTree};
use crate::lex::limits::{MAX_EXPANDED_TOKENS, MAX_MACRO_DEPTH};
use crate::lex::tokens::{Cursor, Token, contains};
use crate::parse::items::{ParsedItem, SyntaxKind};
use crate::parse::macros::MacroDefinition;
use anyhow::{Result, ensure};
use std::ops::Range;

/// A macro call reduced to one independent range of its arguments.
#[derive(Debug)]
struct SubCall {
    /// Where its arguments are among the tokens of the whole call.
    range: Range<usize>,
    /// The call with only those arguments.
    call: Vec<Token>,
    expansion: Vec<Token>,
}

/// Expands every call of a known macro, including the calls that expansions contain.
pub fn expand_macro_calls(tree: &mut ItemTree) -> Result<()> {
    let mut expanded_tokens = 0;
    // This is a stack of items with their depths, so that a runaway macro soon gets too deep.
    let mut pending: Vec<(ItemId, usize)> = tree.item_ids().rev().map(|id| (id, 0)).collect();
    while let Some((call, depth)) = pending.pop() {
        let Some(sub_calls) = split_call(tree, call, &mut expanded_tokens) else { continue };
        ensure!(
            depth < MAX_MACRO_DEPTH && expanded_tokens <= MAX_EXPANDED_TOKENS,
            "`{}!` expands more than {MAX_MACRO_DEPTH} calls deep, \
             or to more than {MAX_EXPANDED_TOKENS} tokens",
            tree.path_of(call)
        );
        let first_new = tree.items.len();
        tree.items[call].kind = ItemKind::ExpandedCall;
        tree.items[call].references = Default::default();
        if must_be_inlined(tree, call) {
            inline(tree, call, sub_calls)?;
        } else {
            add_sub_calls(tree, call, sub_calls)?;
        }
        pending.extend((first_new..tree.items.len()).rev().map(|id| (id, depth + 1)));
    }
    Ok(())
}

/// Splits and expands a call, or returns `None` if the item is no call that can be expanded. It adds
/// to the count of tokens, and stops once that is over the limit.
fn split_call(tree: &ItemTree, id: ItemId, expanded_tokens: &mut usize) -> Option<Vec<SubCall>> {
    let item = &tree.items[id];
    if !matches!(item.kind, ItemKind::Opaque) {
        return None;
    }
    let call = ParsedItem::first_of(&item.tokens);
    if call.kind != SyntaxKind::MacroCall {
        return None;
    }
    let definition = definition_of(tree, id, call)?;
    let body = ParsedItem::first_of(&tree.items[definition].tokens).body()?;
    let rules = MacroDefinition::new(call.name(), body);

    let offset = call.head().len();
    let ranges = rules.split_arguments(call.body()?);
    let before = &item.tokens[..offset + ranges.first()?.start];
    let after = &item.tokens[offset + ranges.last()?.end..];
    let mut sub_calls = Vec::new();
    for range in ranges {
        let range = offset + range.start..offset + range.end;
        let call = [before, &item.tokens[range.clone()], after].concat();
        let mut expansion = rules.expand(ParsedItem::first_of(&call).body()?)?;
        substitute_dollar_crate(tree, definition, id, &mut expansion);
        *expanded_tokens += call.len() + expansion.len();
        sub_calls.push(SubCall { range, call, expansion });
        if *expanded_tokens > MAX_EXPANDED_TOKENS {
            break;
        }
    }
    Some(sub_calls)
}

/// Returns the macro that a call names, or `None` unless there is exactly one candidate.
fn definition_of(tree: &ItemTree, id: ItemId, call: ParsedItem) -> Option<ItemId> {
    let [only] = tree.macros_named(call.name(), tree.items[id].module)[..] else { return None };
    // A macro that wraps `std::thread_local!` under the same name does not call itself.
    let externs = &tree.crates[tree.crate_of(id)].externs;
    let names_a_crate = |at: Cursor| {
        let is_crate = matches!(at.text(), "std" | "core") || externs.contains_key(at.text());
        is_crate && at.after(1) == "::"
    };
    let is_elsewhere = Cursor::each(call.head()).any(names_a_crate);
    if is_elsewhere && tree.crate_of(only) == tree.crate_of(id) { None } else { Some(only) }
}

/// Replaces `$crate` by the name that the caller knows the macro's crate by.
fn substitute_dollar_crate(
    tree: &ItemTree,
    definition: ItemId,
    call: ItemId,
    expansion: &mut [Token],
) {
    let defining_crate = tree.crate_of(definition);
    let calling_crate = tree.crate_of(call);
    if defining_crate == calling_crate {
        return;
    }
    let known = tree.crates[calling_crate].externs.iter().find(|(_, id)| **id == defining_crate);
    let name = known.map_or(&tree.crates[defining_crate].name, |(name, _)| name);
    for token in expansion.iter_mut().filter(|token| token.text == "$crate") {
        token.text = name.clone();
    }
}

/// Tells whether a call passes a dependency by its bare name, as in `reexport!(leaf)`. Only the
/// expansion shows the path that must be relocated. An `expr` would lose its grouping there.
fn must_be_inlined(tree: &ItemTree, id: ItemId) -> bool {
    let item = &tree.items[id];
    let call = ParsedItem::first_of(&item.tokens);
    let externs = &tree.crates[tree.crate_of(id)].externs;
    let is_dependency =
        |at: Cursor| externs.contains_key(at.text()) && at.starts_path() && at.after(1) != "::";
    let has_attributes = call.keyword.index > 0;
    item.is_top_level()
        && !has_attributes
        && Cursor::each(call.body().unwrap_or_default()).any(is_dependency)
        && definition_of(tree, id, call)
            .is_some_and(|rules| !contains(&tree.items[rules].tokens, "expr"))
}

/// Puts a call's expansion in its module, in place of the call.
fn inline(tree: &mut ItemTree, call: ItemId, sub_calls: Vec<SubCall>) -> Result<()> {
    let module = tree.items[call].module;
    tree.modules[module].items.retain(|&id| id != call);
    let mut tokens: Vec<Token> =
        sub_calls.into_iter().flat_map(|sub_call| sub_call.expansion).collect();
    for token in tokens.iter_mut().filter(|token| token.text == "$crate") {
        token.text = "crate".into();
    }
    add_expansion(tree, Container::directly_in(module), &tokens)
}

fn add_sub_calls(tree: &mut ItemTree, call: ItemId, sub_calls: Vec<SubCall>) -> Result<()> {
    let module = tree.items[call].module;
    for SubCall { range, call: tokens, expansion } in sub_calls {
        let sub_call = tree.add_code(
            Container { module, parent: Some(call) },
            ItemKind::SubCall(range),
            tokens,
        );
        add_expansion(tree, Container { module, parent: Some(sub_call) }, &expansion)?;
    }
    Ok(())
}
