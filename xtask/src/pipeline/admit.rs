//! Whether a solver may run.

use super::prepare::Solver;
use super::status::{Status, tell_fault};
use crate::build::Build;
use crate::judge::Judge;
use crate::report::{ProblemEvent, Reporter};
use crate::workspace::{Case, Fault};
use xtask_runner::Program;

#[derive(Debug)]
pub enum Admission<'a> {
    /// It may run. The status is not `Passed` if its block is not fresh.
    Admitted(&'a Program, Status),
    /// The judge would say CE.
    CompileError,
    /// A fault keeps it from running, and says nothing of whether it is right.
    Fault,
}

/// Decides whether a solver may run, and reports all that stands in its way. A CE counts for each of
/// the `cases`.
pub fn admit<'a>(
    judge: &Judge,
    solver: &'a Solver,
    cases: &[Case],
    reporter: &mut Reporter,
) -> Admission<'a> {
    let problem = judge.problem;
    let mut status = Status::Passed;
    if let Some(fault) = &solver.block_fault {
        status = tell_fault(reporter, &problem.name, fault);
    }
    if judge.lacks_interactor() {
        tell_fault(reporter, &problem.name, &Fault::NoInteractor);
    }
    match &solver.build {
        Build::Ready(_) if judge.lacks_interactor() => Admission::Fault,
        Build::Ready(compiled) => Admission::Admitted(&compiled.program, status),
        // The errors may well follow from the block.
        Build::Failed(_) if matches!(solver.block_fault, Some(Fault::StaleBlock { .. })) => {
            Admission::Fault
        }
        Build::Failed(error) => {
            reporter.tell(ProblemEvent::CompileError(problem, error, cases));
            Admission::CompileError
        }
    }
}
