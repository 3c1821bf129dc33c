//! Defines what the user is told about a generated block.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BlockNotes {
    pub cautions: Vec<Caution>,
    /// Lists the largest modules if the file is too long, and is empty otherwise.
    pub largest: Vec<Weight>,
}

/// A caution tells why the file may not do on the judge what its author expects.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Caution {
    /// The library has a build script, which the judge does not run.
    BuildScript { package: String },
    /// The solution has an `Io`, and may exit with output still in it.
    Exit,
    /// An item may behave differently in the judge's edition than in its library's own.
    Edition { package: String, own: u16, judges: u16, item: String, difference: Difference },
}

/// Names code that compiles in two editions, but may do something else in each.
#[derive(Clone, Debug, Copy, Serialize, Deserialize)]
pub enum Difference {
    ArrayIntoIter,
    BoxedSliceIntoIter,
    GuardInIfLet,
}

/// Tells how large a module of the block is, and why it is there.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Weight {
    pub module: String,
    /// The size leaves out the modules inside this one.
    pub bytes: usize,
    /// These names lead from the solution to the module's nearest item.
    pub trail: Vec<String>,
}
