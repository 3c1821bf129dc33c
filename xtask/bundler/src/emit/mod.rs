//! Stage 5 writes the generated block.
//!
//! It takes the item tree and its live items. It returns the block's code, with one module for each
//! library, and main.rs with that code between its markers.

pub mod block;
pub mod checksum;
pub mod layout;
pub mod macro_scope;
pub mod relocate;
pub mod render;
