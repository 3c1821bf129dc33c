//! A solver or a helper, from source.

mod builder;
mod c_helper;
mod cargo;
mod compile_error;
mod compiled;
mod credit;
pub mod declare;
mod dep_info;
mod dependencies;
mod diagnostics;
mod helper;
mod libraries;
mod mode;
mod newer_std;
mod rust_helper;
mod rustc;
mod solver;
pub mod solver_libraries;
pub mod source;
mod stack;
mod tool;

pub use builder::Builder;
pub use compile_error::CompileError;
pub use compiled::Build;
pub use dependencies::Dependencies;
pub use helper::BuiltHelper;
pub use mode::BuildMode;
pub use newer_std::NewerStd;
pub use rustc::Rustc;
pub use source::Source;
