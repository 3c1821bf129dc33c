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
//! finds the items that macros write. [`maker`] takes the steps in turn, and remembers the result.

mod block;
mod cautions;
mod cfg;
mod credit;
mod editions;
mod expand;
mod externs;
mod folders;
mod fragments;
mod guess;
mod impls;
mod imports;
mod libraries;
mod load;
mod macros;
mod maker;
mod mentions;
mod obstacle;
mod packages;
mod parts;
mod relocate;
mod render;
mod resolve;
mod shake;
mod solution;
mod source;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod weights;

pub use block::is_generated;
pub use externs::crates_named;

use crate::model::{BlockNotes, Problem};
use crate::workspace::Workspace;
use anyhow::{Context, Result};
use maker::{Block, Maker};
use shake::Extent;

/// A main.rs, and the libraries that it may use.
pub struct Bundle<'a> {
    maker: Maker<'a>,
    /// The file with only what the solution can reach.
    pub lean: String,
    pub notes: BlockNotes,
}

impl<'a> Bundle<'a> {
    pub fn new(workspace: &'a Workspace, problem: &'a Problem, source: &'a str) -> Result<Self> {
        Self::load(workspace, problem, source)
            .with_context(|| format!("cannot bundle {}", workspace.relative(&problem.main_rs)))
    }

    /// The lean file, then one with every item, for when only type inference leads to some.
    pub fn candidates(&self) -> impl Iterator<Item = String> {
        let whole = std::iter::once_with(|| self.maker.block(Extent::Whole).ok()).flatten();
        let whole = whole.map(|block| self.maker.frame.fill(&block.code));
        std::iter::once(self.lean.clone()).chain(whole.filter(|whole| *whole != self.lean))
    }

    fn load(workspace: &'a Workspace, problem: &'a Problem, source: &'a str) -> Result<Self> {
        let maker = Maker::new(workspace, problem, source)?;
        let Block { code, notes } = maker.block(Extent::Lean)?;
        Ok(Self { lean: maker.frame.fill(&code), notes, maker })
    }
}

/// Whether a text splits into Rust's tokens, with every bracket closed.
pub fn has_tokens(source: &str) -> bool {
    source.parse::<proc_macro2::TokenStream>().is_ok()
}
