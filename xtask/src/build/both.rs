//! The two builds that `test` needs, side by side.

use super::{BuildMode, Builder, Prepared, Refreshed};
use crate::model::{BlockNotes, CompileError, Problem};
use anyhow::{Context, Result};
use std::thread::{Scope, ScopedJoinHandle};

/// A main.rs with a fresh block. Its checked build is ready, and the judge's is under way.
pub struct Both<'scope> {
    pub checked: Refreshed,
    pub submitted: ScopedJoinHandle<'scope, Result<Prepared>>,
}

impl Builder<'_> {
    /// The judge's build takes much the longer, so it starts first.
    pub fn both<'scope>(
        &'scope self,
        scope: &'scope Scope<'scope, '_>,
        problem: &'scope Problem,
        source: &str,
    ) -> Result<Result<Both<'scope>, CompileError>> {
        let mut submitted = None;
        let mut compile = |source: &str| {
            let own_copy = source.to_string();
            submitted = Some(scope.spawn(move || self.prepare_source(problem, &own_copy)));
            self.alone(problem, source, BuildMode::Checked)
        };
        let checked = if problem.is_frozen() {
            let notes = BlockNotes::default();
            compile(source)?.map(|program| Refreshed {
                source: source.into(),
                program,
                lean_error: None,
                notes,
                mismatches: Vec::new(),
            })
        } else {
            match self.refresh(problem, source, &mut compile) {
                Ok(checked) => checked,
                // The compiler explains an unclosed bracket or string better than the bundler does.
                Err(_) if !xtask_bundler::has_tokens(source) => {
                    Err(compile(source)?.err().context("main.rs cannot be parsed")?)
                }
                Err(error) => return Err(error),
            }
        };
        Ok(checked.map(|checked| Both { checked, submitted: submitted.expect("it was compiled") }))
    }
}
