//! Putting what each macro call writes into the tree, under the piece of the call that writes it.
//!
//! `adds!(Small, Large);` gets the pieces `Small` and `Large`, and each of them an `impl Add`. If
//! only the first impl is reached, the block has `adds!(Small);`.

use super::load::add_expansion;
use super::macros::Macro;
use super::syntax::{Shape, Syntax};
use super::tokens::Token;
use super::tree::{ItemId, Kind, Place, Tree};
use std::ops::Range;

/// A macro that is misread here may recurse for ever. Calls past this many tokens stay guesses.
const MOST_TOKENS: usize = 500_000;

struct Piece {
    /// Its own arguments, among the tokens of the whole call.
    range: Range<usize>,
    /// The call with this piece alone.
    call: Vec<Token>,
    written: Vec<Token>,
}

/// Calls that other calls write are expanded in their turn.
pub fn expand_macro_calls(tree: &mut Tree) {
    let mut tokens_written = 0;
    let mut call = 0;
    while call < tree.items.len() && tokens_written < MOST_TOKENS {
        if let Some(pieces) = split_call(tree, call) {
            tokens_written +=
                pieces.iter().map(|it| it.call.len() + it.written.len()).sum::<usize>();
            add_sub_calls(tree, call, pieces);
        }
        call += 1;
    }
}

fn split_call(tree: &Tree, id: ItemId) -> Option<Vec<Piece>> {
    let item = &tree.items[id];
    let Kind::Call = item.kind else { return None };
    let call = Some(Syntax::first_of(&item.tokens)).filter(|it| it.shape == Shape::MacroCall)?;
    let definition = definition_of(tree, id, call.name())?;
    let rules = Macro::new(call.name(), Syntax::first_of(&tree.items[definition].tokens).body()?);

    let offset = call.head().len();
    let ranges = rules.pieces(call.body()?);
    let before = &item.tokens[..offset + ranges.first()?.start];
    let after = &item.tokens[offset + ranges.last()?.end..];
    let piece = |range: Range<usize>| {
        let range = offset + range.start..offset + range.end;
        let call = [before, &item.tokens[range.clone()], after].concat();
        let mut written = rules.expand(Syntax::first_of(&call).body()?)?;
        substitute_dollar_crate(tree, definition, id, &mut written);
        Some(Piece { range, call, written })
    };
    ranges.into_iter().map(piece).collect()
}

/// Nothing, if several could be meant.
fn definition_of(tree: &Tree, call: ItemId, name: &str) -> Option<ItemId> {
    match tree.macros_named(name, tree.items[call].module)[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// Replaces `$crate` by what the caller knows that crate as.
fn substitute_dollar_crate(tree: &Tree, definition: ItemId, call: ItemId, written: &mut [Token]) {
    let (defining_crate, calling_crate) = (tree.crate_of(definition), tree.crate_of(call));
    if defining_crate == calling_crate {
        return;
    }
    let known = tree.crates[calling_crate].externs.iter().find(|(_, id)| **id == defining_crate);
    let name = known.map_or(&tree.crates[defining_crate].name, |(name, _)| name);
    for token in written.iter_mut().filter(|token| token.text == "$crate") {
        token.text = name.clone();
    }
}

fn add_sub_calls(tree: &mut Tree, call: ItemId, pieces: Vec<Piece>) {
    let module = tree.items[call].module;
    tree.items[call].kind = Kind::Expanded;
    tree.items[call].mentions = Default::default();
    for Piece { range, call: tokens, written } in pieces {
        let piece = tree.add_code(Place { module, parent: Some(call) }, Kind::Piece(range), tokens);
        add_expansion(tree, Place { module, parent: Some(piece) }, &written);
    }
}
