//! What a judge says of a case.

use xtask_text::Match;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    Presentation,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    /// The input has no golden yet.
    New,
    /// The solver stayed within its limits, and its output was not judged.
    Ran,
    /// The checker or the interactor failed.
    JudgeError,
}

impl Verdict {
    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::Presentation => "PE",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::CompileError => "CE",
            Self::New => "NEW",
            Self::Ran => "RAN",
            Self::JudgeError => "JE",
        }
    }

    /// Tells whether it lets the run pass.
    pub fn passes(self) -> bool {
        matches!(self, Self::Accepted | Self::Ran)
    }

    /// A case that only lacks a golden neither passes nor fails.
    pub fn fails(self) -> bool {
        !self.passes() && self != Self::New
    }
}

impl From<Match> for Verdict {
    fn from(compare: Match) -> Self {
        match compare {
            Match::Same => Self::Accepted,
            Match::DifferentSpacing => Self::Presentation,
            Match::Different => Self::WrongAnswer,
        }
    }
}
