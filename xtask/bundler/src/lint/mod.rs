//! Stage 6 finds what the user should be told about the block.
//!
//! It takes the item tree and its live items, and returns warnings.

pub mod dbg_calls;
pub mod edition_differences;
pub mod notes;
pub mod process_exit;
pub mod warnings;
