//! The generated block: as much of a solution's libraries as it can reach, each as a module.
//!
//! Take a solution that calls `algo::math::lcm(4, 6)`, and this library:
//!
//! ```text
//! pub mod math {
//!     use crate::euclid::{gcd, inverse};
//!     /// The least common multiple.
//!     pub fn lcm(a: u64, b: u64) -> u64 { a / gcd(a, b) * b }
//! }
//! mod euclid {
//!     pub fn gcd(a: u64, b: u64) -> u64 { if b == 0 { a } else { gcd(b, a % b) } }
//!     pub fn inverse() {}
//! }
//! ```
//!
//! 1. [`libraries`] finds the crate `algo`, and [`load`] reads it into a [`tree`] of items: two
//!    modules, two imports and three functions. The comment is gone already.
//! 2. [`shake`] starts from the solution, which [`mentions`] the path `algo::math::lcm`. [`resolve`]
//!    follows that to `lcm`, which mentions `gcd`: an import, and behind it a function. Nothing
//!    leads to `inverse`.
//! 3. [`render`] writes what was reached, and [`relocate`] bends its paths to their new place:
//!
//! ```text
//! pub mod algo {
//!     pub mod math {
//!         use crate::algo::euclid::gcd;
//!         pub fn lcm(a: u64, b: u64) -> u64 { a / gcd(a, b) * b }
//!     }
//!     mod euclid {
//!         pub fn gcd(a: u64, b: u64) -> u64 { if b == 0 { a } else { gcd(b, a % b) } }
//!     }
//! }
//! ```
//!
//! 4. [`block`] puts that between the two marker lines of main.rs.
//!
//! All of this goes by names, and knows no types. So it needs no compiler, and keeps too much
//! rather than too little. Nothing names an impl, so [`impls`] has a rule for those, and [`expand`]
//! finds the items that macros write.

#![forbid(unsafe_code)]

mod emit;
mod graph;
mod lex;
mod lint;
mod parse;
mod prune;
#[cfg(test)]
mod tests;

pub use emit::block::{HandWritten, is_generated};
pub use graph::crates::{Crate, CrateId, SOLUTION, Unembeddable};
pub use graph::edition::Edition;
pub use graph::externs::{crates_named, crates_named_by_program};
pub use lex::text::{breaks_a_comment, has_tokens};
pub use lex::tokens::is_reserved_word;
pub use lint::notes::{BlockNotes, Caution, Difference, Weight};
pub use prune::reachability::Extent;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use emit::render::{Indentation, render_libraries};
use graph::load::load_tree;
use lint::cautions::find_cautions;
use lint::module_sizes::largest_modules;
use prune::reachability::find_live_items;
use serde::{Deserialize, Serialize};

/// The code that goes between the markers of main.rs.
#[derive(Debug, Serialize, Deserialize)]
pub struct Block {
    pub code: String,
    pub notes: BlockNotes,
    /// The library files that it was made from, with any that were looked for and missing.
    pub files: Vec<Utf8PathBuf>,
}

/// Makes the block for a solution. `crates` starts with the solution's own, in the judge's edition,
/// and `fits` tells whether a whole main.rs is within the judge's size limit.
pub fn make_block(
    crates: Vec<Crate>,
    main_rs: &Utf8Path,
    hand_written: &HandWritten,
    extent: Extent,
    fits: impl Fn(&str) -> bool,
) -> Result<Block> {
    let tree = load_tree(crates, main_rs, &hand_written.text())?;
    let live = find_live_items(&tree, extent)?;
    let mut code = render_libraries(&tree, &live, Indentation::Tabs);
    if !fits(&hand_written.fill(&code.text)) {
        code = render_libraries(&tree, &live, Indentation::None);
    }
    let mut notes = BlockNotes { cautions: find_cautions(&tree, &live), largest: Vec::new() };
    if !fits(&hand_written.fill(&code.text)) {
        notes.largest = largest_modules(&tree, &live, &code.module_bytes);
    }
    Ok(Block { code: code.text, notes, files: tree.files })
}
