//! Stage 6 finds what the user should be told about the block.
//!
//! It takes the item tree, its live items and the size of each module. It returns warnings, and the
//! largest modules of a block that is too long.

pub mod dbg_calls;
pub mod edition_differences;
pub mod module_sizes;
pub mod notes;
pub mod process_exit;
pub mod warnings;
