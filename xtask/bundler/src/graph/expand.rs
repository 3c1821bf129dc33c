//! Putting what each macro call writes into the tree, under the piece of the call that writes it.
//!
//! `adds!(Small, Large);` gets the pieces `Small` and `Large`, and each of them an `impl Add`. If
//! only the first impl is reached, the block has `adds!(Small);`.

use super::collect::add_expansion;
use super::item::{ItemId, ItemKind};
use super::tree::{Container, ItemTree};
use crate::lex::tokens::Token;
use crate::parse::items::{ParsedItem, SyntaxKind};
use crate::parse::macros::MacroDefinition;
use std::ops::Range;

/// A macro that is misread here may recurse for ever. Calls past this many tokens stay guesses.
const MAX_EXPANDED_TOKENS: usize = 500_000;

#[derive(Debug)]
struct SubCall {
    /// Its own arguments, among the tokens of the whole call.
    range: Range<usize>,
    /// The call with this piece alone.
    call: Vec<Token>,
    expansion: Vec<Token>,
}

/// Calls that other calls write are expanded in their turn.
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

/// Nothing, if several could be meant.
fn definition_of(tree: &ItemTree, call: ItemId, name: &str) -> Option<ItemId> {
    match tree.macros_named(name, tree.items[call].module)[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// Replaces `$crate` by what the caller knows that crate as.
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
