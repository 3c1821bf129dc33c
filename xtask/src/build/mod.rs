//! Programs from source: a problem's [`solver`], and its [`helpers`].

mod alone;
mod both;
mod bundle;
mod cache;
mod cargo;
mod causes;
mod compile;
mod compilers;
mod credit;
mod dep_info;
mod dependencies;
mod helpers;
mod offered;
mod rust_helper;
mod rustc;
mod solver;
mod stack;
mod tool;

pub use alone::BuildMode;
pub use both::Both;
pub use bundle::{Bundle, block_fault, is_same_source};
pub use dependencies::Dependencies;
pub use helpers::BuiltHelper;
pub use solver::{Prepared, Refreshed};

use crate::model::{CompileError, Program};
use crate::store::Store;
use crate::workspace::Workspace;
use anyhow::Result;
use cache::Cache;
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};
use compilers::Compilers;
use rustc::Rustc;
use std::sync::OnceLock;

pub type Build = Result<Program, CompileError>;

/// Its programs last as long as it does.
pub struct Builder<'a> {
    workspace: &'a Workspace,
    /// For solvers.
    rustc: Rustc,
    /// For helpers: the one that cargo builds their libraries with.
    own_rustc: Rustc,
    python: OnceLock<Option<Utf8PathBuf>>,
    cache: Cache,
    pub store: Store,
    pub compilers: Compilers,
}

impl<'a> Builder<'a> {
    pub fn new(workspace: &'a Workspace, rustc: Option<&Utf8Path>) -> Result<Self> {
        let own_rustc = Rustc::find("rustc".into())?;
        let rustc = rustc.map_or_else(|| Ok(own_rustc.clone()), Rustc::find)?;
        Ok(Self {
            workspace,
            rustc,
            own_rustc,
            python: OnceLock::new(),
            compilers: Compilers::default(),
            store: Store::open(&workspace.target_dir)?,
            cache: Cache::open(&workspace.cache)?,
        })
    }
}
