//! Makes one file of a solution and its libraries. The code that the solution can reach goes into
//! a generated block in main.rs, with a module for each library.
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
//! Each stage is a folder, and imports only the stages before it.
//!
//! 1. `lex` splits each file into tokens, and drops the comment.
//! 2. `parse` finds the items, and the names that each refers to.
//! 3. `graph` loads the crate `algo` into a tree: two modules, two imports and three functions.
//! 4. `prune` starts from the solution, and resolves `algo::math::lcm`. That refers to `gcd`,
//!    which is an import and, behind it, a function. Nothing refers to `inverse`.
//! 5. `emit` writes the live items with their paths relocated, between the two marker lines:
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
//! 6. `lint` finds what the user should be warned of, which here is nothing.
//!
//! All of this goes by names, and knows no types. So it needs no compiler, and keeps what is in
//! doubt. Nothing names an impl, so `prune::impls` has a rule for those, which misses one that only
//! inference leads to. `graph::expand` finds the items that macros define.

#![forbid(unsafe_code)]

mod emit;
mod graph;
mod lex;
mod lint;
mod parse;
mod prune;
#[cfg(test)]
mod tests;

pub use emit::block::{HandWritten, generated_lines};
pub use emit::checksum::{is_as_generated, is_same_code};
pub use graph::crates::{Crate, CrateId, SOLUTION, Unbundleable};
pub use graph::edition::Edition;
pub use graph::externs::{crates_named, crates_named_by_program};
pub use lex::text::has_tokens;
pub use lex::tokens::is_reserved_word;
pub use lint::buffered_output::{Hazard, Input, output_hazards};
pub use lint::dbg_calls::dbg_lines;
pub use lint::notes::{BlockWarning, EditionDifference};
pub use prune::reachability::Extent;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use emit::checksum::with_checksum;
use emit::layout::Layout;
use emit::render::{Origin, render_libraries};
use graph::load::load_tree;
use lint::warnings::find_warnings;
use prune::reachability::find_live_items;
use serde::{Deserialize, Serialize};

/// The code that goes between the markers of main.rs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Block {
    pub code: String,
    pub warnings: Vec<BlockWarning>,
    /// The library files that were read, or were looked for and missing.
    pub files: Vec<Utf8PathBuf>,
    origins: Vec<Origin>,
}

impl Block {
    /// Returns the library's file and line for a byte of a main.rs that has this block, or `None`
    /// if that byte is not a library's.
    pub fn origin(&self, main_rs: &str, byte: usize) -> Option<(&Utf8Path, usize)> {
        let offset = emit::block::offset_in_block(main_rs, byte)?;
        let origin = self.origins.iter().rfind(|origin| origin.offset <= offset)?;
        Some((&self.files[origin.file], origin.line))
    }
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
    let (mut code, mut origins) = render_libraries(&tree, &live, Layout::Readable);
    if !fits(&hand_written.fill(&with_checksum(&code))) {
        (code, origins) = render_libraries(&tree, &live, Layout::Squeezed);
    }
    let warnings = find_warnings(&tree, &live);
    Ok(Block { code: with_checksum(&code), warnings, files: tree.files, origins })
}
