//! Describes the crates that the bundler is given: a solution and its dependencies.

use super::edition::Edition;
use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub type CrateId = usize;
/// The solution is always the first crate.
pub const SOLUTION: CrateId = 0;

/// What cargo knows about the solution or one of its libraries.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Crate {
    /// The crate becomes a module of this name.
    pub name: String,
    /// Messages call the crate by this name.
    pub package: String,
    pub root: Utf8PathBuf,
    pub edition: Edition,
    pub features: BTreeSet<String>,
    /// Maps the names that the crate's code uses to its dependencies.
    pub externs: BTreeMap<String, CrateId>,
    /// Why the crate cannot be bundled. That is an error only if the solution reaches it.
    pub unbundleable: Option<Unbundleable>,
    pub has_build_script: bool,
    /// A line that names the crate's authors, if it may be somebody else's work.
    pub credit: Option<String>,
}

/// Why a crate, or an item in it, cannot be bundled.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub enum Unbundleable {
    /// Cargo could not get the package, and gave this message.
    Unavailable(String),
    ProceduralMacro,
    /// The crate is one of those behind `rand` that are written for each system or processor.
    SystemRandomness,
    /// A source file could not be read or split into tokens, for this reason.
    Unreadable(String),
    /// The code calls this macro, such as `include!`, which reads what only cargo's build has.
    NeedsBuild(String),
    /// A macro declares a `mod x;`, whose file is not loaded.
    ModuleFromMacro,
}
