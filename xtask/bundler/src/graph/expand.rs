//! Adds the expansion of each macro call to the tree, split so that unused arguments can be pruned.
//!
//! `adds!(Small, Large);` gets the sub-calls `adds!(Small);` and `adds!(Large);`, and each of those
//! an `impl Add`. If only the first impl is live, the block has `adds!(Small);`.

use super::collect::add_expansion;
use super::item::{ItemId, ItemKind};
use super::tree::{Container, ItemTree};
use crate::lex::tokens::Token;
use crate::parse::items::{ParsedItem, SyntaxKind};
use crate::parse::macros::MacroDefinition;
use std::ops::Range;

/// Limits the total expansion, because a macro that is misread here may recurse for ever. Calls
/// past the limit stay opaque.
const MAX_EXPANDED_TOKENS: usize = 500_000;

/// A sub-call is a macro call reduced to one independent range of its arguments.
#[derive(Debug)]
struct SubCall {
    /// Locates its arguments among the tokens of the whole call.
    range: Range<usize>,
    /// This is the call with only those arguments.
    call: Vec<Token>,
    expansion: Vec<Token>,
}

/// Expands every call of a known macro, including the calls that expansions contain.
pub fn expand_macro_calls(tree: &mut ItemTree) {
    let mut expanded_tokens = 0;
    let mut call = 0;
    while call < tree.items.len() && expanded_tokens < MAX_EXPANDED_TOKENS {
        if let Some(sub_calls) = split_call(tree, call) {
            expanded_tokens +=
                sub_calls.iter().map(|it| it.call.len() + it.expansion.len()).sum::<usize>();
            add_sub_calls(tree, call, sub_calls);
        }
        call += 1;
    }
}

/// Splits and expands a call, or returns `None` if the item is no call that can be expanded.
fn split_call(tree: &ItemTree, id: ItemId) -> Option<Vec<SubCall>> {
    let item = &tree.items[id];
    if !matches!(item.kind, ItemKind::Opaque) {
        return None;
    }
    let call = ParsedItem::first_of(&item.tokens);
    if call.kind != SyntaxKind::MacroCall {
        return None;
    }
    let definition = definition_of(tree, id, call.name())?;
    let body = ParsedItem::first_of(&tree.items[definition].tokens).body()?;
    let rules = MacroDefinition::new(call.name(), body);

    let offset = call.head().len();
    let ranges = rules.split_arguments(call.body()?);
    let before = &item.tokens[..offset + ranges.first()?.start];
    let after = &item.tokens[offset + ranges.last()?.end..];
    let sub_call = |range: Range<usize>| {
        let range = offset + range.start..offset + range.end;
        let call = [before, &item.tokens[range.clone()], after].concat();
        let mut expansion = rules.expand(ParsedItem::first_of(&call).body()?)?;
        substitute_dollar_crate(tree, definition, id, &mut expansion);
        Some(SubCall { range, call, expansion })
    };
    ranges.into_iter().map(sub_call).collect()
}

/// Returns the macro that a call names, or `None` unless there is exactly one candidate.
fn definition_of(tree: &ItemTree, call: ItemId, name: &str) -> Option<ItemId> {
    match tree.macros_named(name, tree.items[call].module)[..] {
        [only] => Some(only),
        _ => None,
    }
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

fn add_sub_calls(tree: &mut ItemTree, call: ItemId, sub_calls: Vec<SubCall>) {
    let module = tree.items[call].module;
    tree.items[call].kind = ItemKind::ExpandedCall;
    tree.items[call].references = Default::default();
    for SubCall { range, call: tokens, expansion } in sub_calls {
        let sub_call = tree.add_code(
            Container { module, parent: Some(call) },
            ItemKind::SubCall(range),
            tokens,
        );
        add_expansion(tree, Container { module, parent: Some(sub_call) }, &expansion);
    }
}
