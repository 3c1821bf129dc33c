//! Keeps a problem's dependencies in step with its main.rs, so that cargo and the judge agree.

use super::prepare::Pipeline;
use crate::build::offered;
use crate::report::{IntakeEvent, Reporter};
use crate::workspace::Problem;

/// Adds the judge's crates that `source` names to the problem's manifest. A failure is only a
/// warning, since no verdict depends on it.
pub fn add_offered_crates(
    pipeline: &Pipeline,
    problem: &Problem,
    source: &str,
    reporter: &mut Reporter,
) {
    if problem.is_frozen() {
        return;
    }
    match offered::declare(pipeline.workspace, pipeline.store, problem, source) {
        Ok(None) => {}
        Ok(Some(names)) => reporter.tell(IntakeEvent::Declared(problem, &names)),
        Err(error) => reporter.tell(IntakeEvent::CannotDeclare(problem, &error)),
    }
}
