//! The crates that a solution depends on.

use super::edition::Edition;
use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub type CrateId = usize;
pub const SOLUTION: CrateId = 0;

#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Crate {
    /// The name of the module that it becomes.
    pub name: String,
    /// Its name in messages.
    pub package: String,
    pub root: Utf8PathBuf,
    pub edition: Edition,
    pub features: BTreeSet<String>,
    /// Its dependencies, by the names that its code gives them.
    pub externs: BTreeMap<String, CrateId>,
    /// This is an error only once the solution reaches the crate.
    pub obstacle: Option<Unembeddable>,
    pub has_build_script: bool,
    /// Whose it is, if it may be somebody else's.
    pub credit: Option<String>,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub enum Unembeddable {
    /// With what cargo said.
    Unavailable(String),
    ProceduralMacro,
    /// With the reason.
    Unreadable(String),
    /// A macro such as `include!`, which reads what only cargo's build has.
    NeedsBuild(String),
    ModuleFromMacro,
}
