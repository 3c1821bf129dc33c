//! Stage 3 loads the solution and its libraries.
//!
//! It takes the crates, and the hand-written text of main.rs. It returns one item tree, in which
//! macro calls are expanded and each item lists the names that it refers to.

pub mod attributes;
pub mod collect;
pub mod crates;
pub mod edition;
pub mod expand;
pub mod externs;
pub mod item;
pub mod load;
pub mod module_files;
pub mod paths_2015;
mod snippets;
pub mod solution;
pub mod tree;
