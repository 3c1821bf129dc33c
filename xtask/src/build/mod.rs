//! A solver or a helper, from source.

mod builder;
mod c_helper;
mod cargo;
mod compile_error;
mod credit;
mod dep_info;
mod dependencies;
mod diagnostics;
mod helper;
pub mod judge_crates;
mod libraries;
mod newer_std;
mod rust_helper;
mod rustc;
mod solver;
pub mod source;
mod stack;
mod tool;

pub use builder::Builder;
pub use compile_error::CompileError;
pub use dependencies::Dependencies;
pub use helper::BuiltHelper;
pub use newer_std::NewerStd;
pub use solver::{Build, BuildMode};
