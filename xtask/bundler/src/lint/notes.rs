//! What the user should know about a generated block.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BlockNotes {
    pub cautions: Vec<Caution>,
    /// Empty, unless the file is too long.
    pub largest: Vec<Weight>,
}

/// Why a library may not do on the judge what its user expects.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Caution {
    BuildScript {
        package: String,
    },
    /// The solution has an `Io`, and may exit with output still in it.
    Exit,
    Edition {
        package: String,
        own: u16,
        judges: u16,
        item: String,
        difference: Difference,
    },
}

/// Code that compiles on both sides of an edition, and may do something else on each.
#[derive(Clone, Debug, Copy, Serialize, Deserialize)]
pub enum Difference {
    ArrayIntoIter,
    BoxedSliceIntoIter,
    GuardInIfLet,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Weight {
    pub module: String,
    /// Without the modules inside it.
    pub bytes: usize,
    /// The names that lead from the solution to its nearest item.
    pub trail: Vec<String>,
}
