//! The compilers of one command, and a solver built from main.rs as it is.

use crate::build::{self, Build, Compiled, HelperCompiler, Rustc, SolverCompiler};
use crate::store::Store;
use crate::workspace::{Fault, Problem, Workspace, files};
use anyhow::Result;
use camino::Utf8Path;
use xtask_runner::{CancelToken, Program};

#[derive(Debug)]
pub struct Pipeline<'a> {
    pub workspace: &'a Workspace,
    pub store: &'a Store,
    pub cancel: CancelToken,
    pub solvers: SolverCompiler<'a>,
    pub helpers: HelperCompiler<'a>,
}

/// The program that a command is to judge, or the reason that there is none.
#[derive(Debug)]
pub struct Solver {
    pub build: Build,
    /// The text of main.rs, unless another program takes its place.
    pub source: Option<String>,
    /// Why the block is not fresh.
    pub block_fault: Option<Fault>,
}

impl<'a> Pipeline<'a> {
    /// Finds the compilers. Solvers get `solver_rustc` if that is given, and helpers never do.
    pub fn new(
        workspace: &'a Workspace,
        store: &'a Store,
        solver_rustc: Option<&Utf8Path>,
    ) -> Result<Self> {
        let rustc = Rustc::find()?;
        let solver_rustc = solver_rustc.map_or_else(|| Ok(rustc.clone()), Rustc::at)?;
        let cancel = CancelToken::default();
        let solvers = SolverCompiler::new(workspace, store, solver_rustc, &cancel);
        Ok(Self {
            workspace,
            store,
            cancel,
            solvers,
            helpers: HelperCompiler::new(workspace, store, rustc),
        })
    }

    /// Takes the `given` program, or else compiles main.rs as its judge would. It writes no source.
    pub fn prepare(&self, problem: &Problem, given: Option<&Program>) -> Result<Solver> {
        if let Some(program) = given {
            let build =
                Build::Ready(Compiled { program: program.clone(), warnings: String::new() });
            return Ok(Solver { build, source: None, block_fault: None });
        }
        let source = files::read_source(&problem.main_rs)?;
        let build = self.solvers.compile_submission(problem, &source)?;
        let block_fault = build::block_fault(self.workspace, self.store, problem, &source);
        Ok(Solver { build, source: Some(source), block_fault })
    }
}
