//! A problem's solver: its block, its size and its binary.

use super::{Build, BuildMode, Builder};
use crate::embed::Bundle;
use crate::model::{
    BlockNotes, CompileError, Fault, OtherVersion, Problem, ProblemStatus, Program,
};
use crate::workspace::{Workspace, files};
use anyhow::Result;

pub struct Prepared {
    pub solver: Build,
    /// main.rs, if that is the solver.
    pub source: Option<String>,
    /// Why the block is not fresh.
    pub fault: Option<Fault>,
}

/// A main.rs with a fresh block, which compiles.
pub struct Refreshed {
    pub source: String,
    pub program: Program,
    /// What the compiler said of the lean block, if the libraries had to go in whole.
    pub lean_error: Option<CompileError>,
    pub notes: BlockNotes,
    pub other_versions: Vec<OtherVersion>,
}

impl Refreshed {
    /// Line ends do not count.
    pub fn differs_from(&self, old: &str) -> bool {
        self.source.lines().ne(old.lines())
    }
}

impl Builder<'_> {
    /// The solver that a command is to judge: the `given` program, or else main.rs as its judge
    /// would take it.
    pub fn prepare(&self, problem: &Problem, given: Option<&Program>) -> Result<Prepared> {
        if let Some(program) = given {
            return Ok(Prepared { solver: Ok(program.clone()), source: None, fault: None });
        }
        let source = files::read_source(&problem.main_rs)?;
        let prepared = self.prepare_source(problem, &source)?;
        Ok(Prepared { fault: block_fault(self.workspace, problem, &source), ..prepared })
    }

    /// As [`Self::prepare`], for a main.rs whose block is known to be fresh.
    pub fn prepare_source(&self, problem: &Problem, source: &str) -> Result<Prepared> {
        let size = problem.profile.source_limit.measure(source);
        let solver = if size.fits() {
            self.alone(problem, source, BuildMode::Submitted)?
        } else {
            Err(CompileError::TooLong(size))
        };
        Ok(Prepared { solver, source: Some(source.into()), fault: None })
    }

    /// The first form of `source` with a fresh block that will `compile`, or else the first one's error.
    pub fn refresh(
        &self,
        problem: &Problem,
        source: &str,
        mut compile: impl FnMut(&str) -> Result<Build>,
    ) -> Result<Result<Refreshed, CompileError>> {
        let mut lean_error = None;
        let bundle = Bundle::new(self.workspace, problem, source)?;
        let notes = bundle.notes.clone();
        let other_versions = self.other_versions(problem, &bundle.lean);
        for source in bundle.candidates() {
            match compile(&source)? {
                Ok(program) => {
                    return Ok(Ok(Refreshed {
                        source,
                        program,
                        lean_error,
                        notes,
                        other_versions,
                    }));
                }
                Err(error) => lean_error.get_or_insert(error),
            };
        }
        Ok(Err(lean_error.expect("there is always a candidate")))
    }
}

/// Why the block in `source` is not fresh, if it is not. Line ends do not count, and an
/// accepted problem's block is never stale.
pub fn block_fault(workspace: &Workspace, problem: &Problem, source: &str) -> Option<Fault> {
    if problem.config.status == ProblemStatus::Accepted {
        return None;
    }
    match Bundle::new(workspace, problem, source) {
        Ok(bundle) if bundle.candidates().any(|fresh| fresh.lines().eq(source.lines())) => None,
        Ok(_) => Some(Fault::StaleBlock { main_rs: problem.relative(&problem.main_rs) }),
        Err(error) => Some(Fault::Unbundled(error)),
    }
}
