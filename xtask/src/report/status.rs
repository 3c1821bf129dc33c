//! The exit status.

use crate::judge::Verdict;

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
    pub fn of(verdict: Verdict) -> Self {
        if verdict.passes() {
            Self::Passed
        } else if verdict == Verdict::New {
            Self::Unanswered
        } else {
            Self::Failed
        }
    }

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
