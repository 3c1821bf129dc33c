//! The exit status, and the faults that worsen it.

use crate::report::{ProblemEvent, Reporter};
use crate::workspace::{Fault, Problem};
use anyhow::Result;

/// How a command went, which is the worst of its parts'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed,
    /// Nothing is known to be wrong, but an input has no golden.
    Unanswered,
    Failed,
    SetUpIsWrong,
}

impl Status {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Passed => 0,
            Self::Unanswered | Self::Failed => 1,
            Self::SetUpIsWrong => 2,
        }
    }

    pub fn worsen(&mut self, other: Self) {
        *self = other.max(*self);
    }
}

/// Reports a fault of the problem of this name, and returns the status that it calls for.
pub fn tell_fault(reporter: &mut Reporter, problem: &str, fault: &Fault) -> Status {
    reporter.tell(ProblemEvent::Fault(problem, fault));
    if matches!(fault, Fault::SetUp(_)) { Status::SetUpIsWrong } else { Status::Failed }
}

/// Makes an error a fault of one problem's set-up, so that the other problems still get their turn.
pub fn tell_if_error(reporter: &mut Reporter, problem: &Problem, result: Result<Status>) -> Status {
    result.unwrap_or_else(|error| tell_fault(reporter, &problem.name, &Fault::SetUp(error)))
}
