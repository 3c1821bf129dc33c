//! What the user is told about a generated block.

use serde::{Deserialize, Serialize};

/// Why the file may not do on the judge what its author expects.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum BlockWarning {
    /// The library has a build script, which the judge does not run.
    BuildScript { package: String },
    /// An exported macro tests a feature of its library, which under cargo is the caller's.
    FeatureInMacro { item: String },
    /// An item may behave differently in the judge's edition than in its library's own.
    Edition {
        package: String,
        library_edition: u16,
        judge_edition: u16,
        item: String,
        difference: EditionDifference,
    },
}

/// Code that compiles in two editions, but may do something else in each.
#[derive(Clone, Debug, Copy, Serialize, Deserialize)]
pub enum EditionDifference {
    ArrayIntoIter,
    BoxedSliceIntoIter,
    GuardInIfLet,
    PatFragment,
}
