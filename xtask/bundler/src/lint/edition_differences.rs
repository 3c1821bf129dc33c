//! Warns of library code that means something else in the judge's edition than in its own.

use super::notes::{BlockWarning, EditionDifference};
use crate::graph::crates::CrateId;
use crate::graph::edition::Edition;
use crate::graph::item::ItemId;
use crate::graph::tree::ItemTree;
use crate::lex::tokens::{Cursor, Token, is_metavariable, is_word};
use crate::prune::live_set::LiveSet;

/// Each difference with the first edition that has the new meaning.
const DIFFERENCES: [(EditionDifference, Edition); 4] = [
    (EditionDifference::ArrayIntoIter, Edition::E2021),
    (EditionDifference::BoxedSliceIntoIter, Edition::E2024),
    (EditionDifference::GuardInIfLet, Edition::E2024),
    (EditionDifference::PatFragment, Edition::E2021),
];

/// Returns a warning for each difference that may affect a library's live code.
pub fn edition_warnings(tree: &ItemTree, live: &LiveSet, library: CrateId) -> Vec<BlockWarning> {
    let krate = &tree.crates[library];
    let mut warnings = Vec::new();
    for (difference, since) in DIFFERENCES {
        let differs = (krate.edition >= since) != (tree.judge_edition() >= since);
        if differs && let Some(item) = first_affected_item(difference, tree, live, library) {
            warnings.push(BlockWarning::Edition {
                package: krate.package.clone(),
                library_edition: krate.edition.0,
                judge_edition: tree.judge_edition().0,
                item: tree.path_of(item),
                difference,
            });
        }
    }
    warnings
}

/// Returns the first live item of a crate that a difference may affect. Types are not known here,
/// but a library that makes no array is assumed not to iterate over one.
fn first_affected_item(
    difference: EditionDifference,
    tree: &ItemTree,
    live: &LiveSet,
    krate: CrateId,
) -> Option<ItemId> {
    let first_with = |is_found: fn(Cursor) -> bool| {
        let mut own = live.in_crate(tree, krate);
        own.find(|&id| Cursor::each(&tree.items[id].tokens).any(is_found))
    };
    match difference {
        EditionDifference::ArrayIntoIter if first_with(makes_an_array).is_none() => None,
        EditionDifference::BoxedSliceIntoIter if first_with(makes_a_boxed_slice).is_none() => None,
        EditionDifference::ArrayIntoIter | EditionDifference::BoxedSliceIntoIter => {
            first_with(calls_into_iter)
        }
        EditionDifference::GuardInIfLet => first_with(holds_guard_into_else),
        EditionDifference::PatFragment => {
            first_with(|at| is_metavariable(at.text()) && at.skip(1).starts_with(&[":", "pat"]))
        }
    }
}

fn calls_into_iter(at: Cursor) -> bool {
    at.text() == "into_iter"
        && at.before(1) == "."
        && !is_known_non_array(at.before(2), at.passed())
        && !ends_in_a_vector(at.passed())
}

/// Tells whether the code before a method's name is a call such as `io.vec(n).` or `a.to_vec().`.
fn ends_in_a_vector(code: &[Token]) -> bool {
    let is_last_call = |at: Cursor| at.skip(1).skip_group().index + 1 == code.len();
    Cursor::each(code).any(|at| matches!(at.text(), "vec" | "to_vec") && is_last_call(at))
}

/// Tells whether the code declares a name with a type such as `Vec<T>`, `impl Trait` or a type
/// parameter.
fn is_known_non_array(name: &str, code: &[Token]) -> bool {
    let declarations =
        Cursor::each(code).filter(|at| at.text() == name && matches!(at.after(1), ":" | "="));
    let Some(of_type) = declarations.last().map(|at| at.after(2)) else { return false };
    let is_parameter =
        Cursor::each(code).any(|at| at.text() == of_type && matches!(at.before(1), "<" | ","));
    matches!(of_type, "Vec" | "vec" | "impl") || is_word(of_type) && is_parameter
}

/// Returns true at `[1, 2]`, `[u8; 2]` and `to_le_bytes`, but not at `a[1]`, `vec![1, 2]` or
/// `[u8]`.
fn makes_an_array(at: Cursor) -> bool {
    match at.text() {
        "[" if at.before(1) != "!" => !Cursor::start(at.inside()).find(&[",", ";"]).is_at_end(),
        text => matches!(text, "to_le_bytes" | "to_be_bytes" | "to_ne_bytes"),
    }
}

fn makes_a_boxed_slice(at: Cursor) -> bool {
    at.text() == "into_boxed_slice" || at.text() == "Box" && at.after(2) == "["
}

/// Returns true at an `if let … else` whose scrutinee takes a borrow or a lock.
fn holds_guard_into_else(at: Cursor) -> bool {
    if !at.starts_with(&["if", "let"]) {
        return false;
    }
    let value = at.find(&["="]);
    let body = value.find(&["{"]);
    let is_guard = |token: &Token| matches!(token.text.as_str(), "borrow" | "borrow_mut" | "lock");
    body.skip_group().text() == "else" && value.up_to(body).iter().any(is_guard)
}
