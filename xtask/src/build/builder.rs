//! What a command opens before it builds anything.

use super::compiled::Builds;
use super::rustc::Rustc;
use crate::store::Store;
use crate::workspace::Workspace;
use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use std::sync::OnceLock;
use xtask_runner::CancelToken;

/// One command's store and compilers. The programs that it builds last as long as it does.
#[derive(Debug)]
pub struct Builder<'a> {
    pub workspace: &'a Workspace,
    pub store: Store,
    /// Stops the solver's builds, and the runners that are started with it.
    pub cancel: CancelToken,
    pub(super) solver_rustc: Rustc,
    pub(super) helper_rustc: Rustc,
    pub(super) python: OnceLock<Option<Utf8PathBuf>>,
    pub(super) builds: Builds,
}

impl<'a> Builder<'a> {
    pub fn new(workspace: &'a Workspace) -> Result<Self> {
        Self::with_rustc(workspace, Rustc::find()?)
    }

    pub fn with_rustc(workspace: &'a Workspace, rustc: Rustc) -> Result<Self> {
        Ok(Self {
            workspace,
            store: Store::open(&workspace.target_dir)?,
            cancel: CancelToken::default(),
            solver_rustc: rustc.clone(),
            helper_rustc: rustc,
            python: OnceLock::new(),
            builds: Builds::default(),
        })
    }

    /// Compiles solvers with another rustc. Helpers keep the usual one, since no judge sees them.
    pub fn set_solver_rustc(&mut self, path: &Utf8Path) -> Result<()> {
        self.solver_rustc = Rustc::at(path)?;
        Ok(())
    }
}
