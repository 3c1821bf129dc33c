//! Stage 4 finds the items that the solution can reach, as a linker does to drop dead code.
//!
//! It takes the item tree. It returns the set of live items, or an error if one of them cannot be
//! bundled.

pub mod impls;
pub mod live_set;
pub mod members;
pub mod opaque;
pub mod reachability;
pub mod resolve;
pub mod scopes;
pub mod unsupported;
