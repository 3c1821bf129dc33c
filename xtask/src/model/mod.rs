//! The types that every other module uses. Nothing here does I/O or knows a terminal.

mod case;
mod fault;
mod helper;
mod judge_crates;
mod outcome;
mod problem;
mod profile;
mod url;
mod verdict;

pub use case::{Case, Golden, Snapshot};
pub use fault::{Cause, CompileError, Fault};
pub use helper::{Helper, Protocol, Role};
pub use judge_crates::{JudgeCrate, JudgeCrates, VersionMismatch};
pub use outcome::{
    CheckerResult, Damage, Failure, HelperFailure, Hint, LayoutDifference, NoAnswer, Outcome,
    Panic, ReferenceCheck, Refutation,
};
pub use problem::{Problem, ProblemConfig, ProblemStatus, relative};
pub use profile::{Profile, Profiles, SourceLimit, SourceSize, Stack};
pub use url::{ShortName, is_letter, slug};
pub use verdict::Verdict;
pub use xtask_bundler::{BlockWarning, EditionDifference};
pub use xtask_runner::{
    Dialogue, Exit, FileName, Limit, Limits, MachineLimit, Program, ProgramKind, Run, Shell,
    Speaker, Stall, Usage, is_device,
};
pub use xtask_text::{Comparison, Match, Rule};

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// Hashes a value, with the same result in every run.
pub fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// Tells whether a key has its default value, and so can be left out of a new manifest.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
