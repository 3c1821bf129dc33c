//! Stage 6 finds what the user should be told about the block.
//!
//! It takes the item tree and its live items, and returns warnings. `buffered_output` and `dbg_calls`
//! take a whole file instead.

pub mod buffered_output;
pub mod dbg_calls;
pub mod edition_differences;
mod live_code;
pub mod notes;
pub mod warnings;
