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

mod block;
mod cautions;
mod cfg;
mod collect;
mod edition_differences;
mod editions;
mod expand;
mod externs;
mod folders;
mod fragments;
mod guess;
mod impls;
mod imports;
mod item;
mod libraries;
mod live_set;
mod load;
mod macros;
mod mentions;
mod notes;
mod obstacle;
mod parts;
mod paths;
mod paths_2015;
mod process_exit;
mod relocate;
mod render;
mod resolve;
mod scopes;
mod shake;
mod solution;
mod source;
mod syntax;
#[cfg(test)]
mod tests;
mod text;
mod tokens;
mod tree;
mod weights;

pub use block::{HandWritten, is_generated};
pub use editions::Edition;
pub use externs::{crates_named, crates_named_by_program};
pub use libraries::{Crate, CrateId, SOLUTION, Unembeddable};
pub use notes::{BlockNotes, Caution, Difference, Weight};
pub use shake::Extent;
pub use text::{breaks_a_comment, has_tokens};

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use cautions::find_cautions;
use load::load_tree;
use render::{Indentation, render_libraries};
use serde::{Deserialize, Serialize};
use shake::find_live_items;
use weights::largest_modules;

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
