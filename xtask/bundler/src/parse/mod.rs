//! Stage 2 reads as much of Rust's syntax as the later stages need.
//!
//! It takes tokens. It returns items with their kinds and names, the leaves of `use` trees, the
//! names that code refers to, and the expansion of a `macro_rules!` call.

pub mod fragments;
pub mod imports;
pub mod items;
pub mod macro_syntax;
pub mod macros;
pub mod paths;
pub mod references;
