//! A problem's solver: its block, its size and its binary.

use super::{BuildMode, BuiltHelper, HelperCompiler, Rustc, SolverCompiler};
use super::{Bundle, block_fault};
use crate::model::{BlockNotes, CompileError, Fault, Problem, Program, VersionMismatch};
use crate::store::Store;
use crate::workspace::Workspace;
use crate::workspace::files;
use anyhow::Result;

type Build = Result<Program, CompileError>;

pub struct Builder<'a> {
    workspace: &'a Workspace,
    pub store: &'a Store,
    pub solvers: SolverCompiler<'a>,
    pub helpers: HelperCompiler<'a>,
}

impl<'a> Builder<'a> {
    pub fn new(
        workspace: &'a Workspace,
        store: &'a Store,
        rustc: Option<&camino::Utf8Path>,
    ) -> Result<Self> {
        let own = Rustc::find()?;
        let rustc = rustc.map_or_else(|| Ok(own.clone()), Rustc::at)?;
        let solvers = SolverCompiler::new(workspace, store, rustc);
        Ok(Self { workspace, store, solvers, helpers: HelperCompiler::new(workspace, store, own) })
    }

    pub fn helper(
        &self,
        problem: &Problem,
        role: crate::model::Role,
    ) -> Result<Option<BuiltHelper>> {
        self.helpers.build(problem, role)
    }

    pub fn alone(&self, problem: &Problem, source: &str, mode: BuildMode) -> Result<Build> {
        Ok(match self.solvers.compile(problem, source, mode)? {
            super::Build::Ready(compiled) => Ok(compiled.program),
            super::Build::Failed(error) => Err(error),
        })
    }

    pub fn warnings(&self, problem: &Problem, source: &str) -> String {
        match self.solvers.compile(problem, source, BuildMode::Checked) {
            Ok(super::Build::Ready(compiled)) => compiled.warnings,
            _ => String::new(),
        }
    }
}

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
    pub mismatches: Vec<VersionMismatch>,
}

impl Refreshed {
    /// Line ends do not count.
    pub fn differs_from(&self, old: &str) -> bool {
        !super::is_same_source(&self.source, old)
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
        Ok(Prepared {
            fault: block_fault(self.workspace, self.store, problem, &source),
            ..prepared
        })
    }

    /// As [`Self::prepare`], for a main.rs whose block is known to be fresh.
    pub fn prepare_source(&self, problem: &Problem, source: &str) -> Result<Prepared> {
        let size = problem.profile.source_limit.measure(source);
        let solver = if size.fits() {
            self.alone(problem, source, BuildMode::Submission)?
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
        let bundle = Bundle::new(self.workspace, self.store, problem, source)?;
        let notes = bundle.notes.clone();
        let mismatches = bundle.mismatches.clone();
        for source in std::iter::once(bundle.pruned.clone())
            .chain(std::iter::once_with(|| bundle.whole()).flatten())
        {
            match compile(&source)? {
                Ok(program) => {
                    return Ok(Ok(Refreshed { source, program, lean_error, notes, mismatches }));
                }
                Err(error) => lean_error.get_or_insert(error),
            };
        }
        Ok(Err(lean_error.expect("there is always a candidate")))
    }
}
