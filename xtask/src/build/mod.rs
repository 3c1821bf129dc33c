//! Programs from source: a problem's [`bundle`], its [`solver`] and each [`helper`].

mod bundle;
mod c_helper;
mod cargo;
pub mod causes;
mod compile_error;
mod credit;
mod dep_info;
mod dependencies;
mod helper;
mod libraries;
pub mod offered;
mod rust_helper;
mod rustc;
mod solver;
mod stack;
mod tool;

pub use bundle::{Bundle, block_fault, is_same_source};
pub use compile_error::{Cause, CompileError};
pub use dependencies::Dependencies;
pub use helper::{BuiltHelper, HelperCompiler};
pub use rustc::Rustc;
pub use solver::{Build, BuildMode, Compiled, SolverCompiler};
