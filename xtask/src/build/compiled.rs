//! What came of compiling a solver.

use super::compile_error::CompileError;
use super::newer_std::{self, NewerStd};
use super::source::Source;
use crate::workspace::{Problem, SourceSize};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use xtask_bundler::HandWritten;
use xtask_runner::Program;

#[derive(Clone, Debug)]
pub enum Build {
    Ready(Compiled),
    Failed(CompileError),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Compiled {
    pub program: Program,
    pub warnings: String,
    pub newer_std: NewerStd,
}

/// The builds that one command has asked for. Each is made once, even if it fails, which the store
/// would not keep. Whoever asks for one that is under way waits for it.
pub(super) type Builds = Mutex<HashMap<u64, Arc<OnceLock<Result<Build>>>>>;

impl Build {
    /// Takes a program of the user's in the place of main.rs.
    pub fn given(program: &Program) -> Self {
        Self::Ready(Compiled {
            program: program.clone(),
            warnings: String::new(),
            newer_std: NewerStd::None,
        })
    }

    pub fn has_failed(&self) -> bool {
        matches!(self, Self::Failed(_))
    }

    /// Returns the build as the judge would take it. That refuses a file which is too long, or uses
    /// more of `std` than the judge has, whatever our compiler makes of it.
    pub fn at_judge(&self, problem: &Problem, source: &Source) -> Self {
        let Self::Ready(compiled) = self else { return self.clone() };
        let mut notes = too_long(problem, &source.text);
        if let NewerStd::Found(uses) = &compiled.newer_std {
            notes.extend(newer_std::describe(problem, source, uses));
        }
        if notes.is_empty() {
            return self.clone();
        }
        Self::Failed(CompileError { notes, ..CompileError::default() })
    }
}

fn too_long(problem: &Problem, text: &str) -> Vec<String> {
    let measured @ SourceSize { size, limit, unit } = problem.measure(text);
    if measured.fits() {
        return Vec::new();
    }
    let mut notes = vec![format!("main.rs has {size} {unit}, and the judge takes {limit}")];
    let block = HandWritten::of(text).map_or("", |parts| parts.block());
    if block.contains("pub mod io_util") && block.contains("pub struct Io") {
        let hint =
            "hint: `Io` takes much of that; `io_util::run` with its `Scanner` is half the size";
        notes.push(hint.into());
    }
    notes
}
