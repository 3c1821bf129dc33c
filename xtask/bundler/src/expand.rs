//! Putting what each macro call writes into the tree, under the piece of the call that writes it.
//!
//! `adds!(Small, Large);` gets the pieces `Small` and `Large`, and each of them an `impl Add`. If
//! only the first impl is reached, the block has `adds!(Small);`.

use super::load;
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
pub fn calls(tree: &mut Tree) {
    let mut tokens_written = 0;
    let mut call = 0;
    while call < tree.items.len() && tokens_written < MOST_TOKENS {
        if let Some(pieces) = pieces_of(tree, call) {
            tokens_written +=
                pieces.iter().map(|it| it.call.len() + it.written.len()).sum::<usize>();
            add(tree, call, pieces);
        }
        call += 1;
    }
}

fn pieces_of(tree: &Tree, id: ItemId) -> Option<Vec<Piece>> {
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
        name_crate(tree, definition, id, &mut written);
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
fn name_crate(tree: &Tree, definition: ItemId, call: ItemId, written: &mut [Token]) {
    let (author, caller) = (tree.crate_of(definition), tree.crate_of(call));
    if author == caller {
        return;
    }
    let known = tree.crates[caller].externs.iter().find(|(_, id)| **id == author);
    let name = known.map_or(&tree.crates[author].name, |(name, _)| name);
    for token in written.iter_mut().filter(|token| token.text == "$crate") {
        token.text = name.clone();
    }
}

fn add(tree: &mut Tree, call: ItemId, pieces: Vec<Piece>) {
    let module = tree.items[call].module;
    tree.items[call].kind = Kind::Expanded;
    tree.items[call].mentions = Default::default();
    for Piece { range, call: tokens, written } in pieces {
        let piece = tree.add_code(Place { module, parent: Some(call) }, Kind::Piece(range), tokens);
        load::written(tree, Place { module, parent: Some(piece) }, &written);
    }
}
