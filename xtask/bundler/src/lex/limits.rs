//! Limits what is bundled, so that no source makes the bundler hang or overflow its stack. Each is
//! far above what real libraries need.

pub const MAX_BRACKET_DEPTH: usize = 256;
/// Only a `#[path]` that leads back to its own file goes deeper.
pub const MAX_MODULE_DEPTH: usize = 64;
pub const MAX_MODULES: usize = 4_000;
/// rustc stops at 128, unless a crate raises its `recursion_limit`.
pub const MAX_MACRO_DEPTH: usize = 1_024;
pub const MAX_EXPANDED_TOKENS: usize = 1_000_000;
/// Limits how many imports in a row may each wait for a later one.
pub const MAX_IMPORT_CHAIN: usize = 64;
/// Limits how many items may lie on the shortest way from the solution to another.
pub const MAX_REFERENCE_CHAIN: usize = 256;
/// A recursive macro's arguments are not pruned if they are longer.
pub const MAX_MUNCHED_TOKENS: usize = 2_000;
/// A macro's call is not expanded if a type among its arguments is longer.
pub const MAX_TYPE_TOKENS: usize = 1_000;
