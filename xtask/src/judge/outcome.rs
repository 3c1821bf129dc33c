//! What came of giving a solver one input.

use super::verdict::Verdict;
use crate::workspace::{Role, Snapshot};
use std::fmt;
use std::time::Duration;
use xtask_runner::{Exit, Limit, Run};

const SIGSEGV: i32 = 11;

#[derive(Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    pub input: Vec<u8>,
    /// The answer that the output was held against.
    pub expected: Option<Vec<u8>>,
    pub run: Run,
    pub failure: Option<Failure>,
    /// What the checker or the interactor made of the output.
    pub checker_result: Option<CheckerResult>,
    /// Why an output that was refused may be right all the same, in one line or several.
    pub hint: Option<String>,
    pub panic: Option<Panic>,
    /// Whether a build with checks was tried, and did not get to the end.
    pub is_unchecked: bool,
}

/// Where a build with checks panics on the same input.
#[derive(Debug)]
pub struct Panic {
    pub message: String,
    /// The line of main.rs, counted from 1, and its code. `None` if the backtrace gives no line.
    pub place: Option<(usize, String)>,
    /// The file and the line, if it is in a library.
    pub in_library: Option<String>,
}

/// What a checker or an interactor made of an output.
#[derive(Debug)]
pub struct CheckerResult {
    pub role: Role,
    pub verdict: Verdict,
    pub message: String,
    /// How it broke, if it gave no verdict of its own.
    pub failure: Option<Failure>,
    /// A score that is WA only because no `full-marks` says what it is worth.
    pub unrated_score: Option<f64>,
}

/// How a program went wrong, whatever it printed. Each limit is the one that it went over.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    Time(Duration),
    Wall(Duration),
    Deadlock(Duration),
    Memory(u64),
    Allocation,
    Stack(u64),
    /// Its stack alone went over the memory limit.
    StackMemory(u64),
    /// A thread that it started overflowed its own stack.
    ThreadStack,
    Output(u64),
    Crash(Exit),
    /// A helper ended well, but only because it ignored the panic of its thread.
    ThreadPanic,
    MissingFile(String),
    /// A generator must print an input, and one that the validator accepts.
    NoOutput,
    IllegalOutput,
}

/// The failure of a program that is not the solver.
#[derive(Debug)]
pub struct HelperFailure {
    pub failure: Failure,
    pub stderr: String,
}

/// What speaks for or against an output that may become a golden.
#[derive(Debug)]
pub enum OutputCheck {
    /// The reference agrees.
    Agrees,
    /// The reference gives this other answer.
    Contradicts(Vec<u8>),
    /// The checker does not accept it.
    Refused(CheckerResult),
    /// A build with checks panics on its input.
    Panics(Panic),
    /// Nothing confirms it, and its solver may lose or reorder output. The text says where.
    MayBeGarbled(String),
    Unchecked(NoAnswer),
}

/// Why the reference gave no answer.
#[derive(Debug)]
pub enum NoAnswer {
    Missing,
    Undecided,
    Failed(HelperFailure),
    Wrong(Mistake),
    /// It is still the example, as this advice says.
    Unfitted(String),
}

/// An official case that the reference gets wrong.
#[derive(Clone, Debug)]
pub struct Mistake {
    pub case: String,
    /// How it crashed, or `None` if it gave a wrong answer.
    pub failure: Option<Failure>,
    /// The start of its wrong answer, or of its stderr.
    pub said: String,
}

impl Panic {
    /// Returns a solver's stderr without Rust's report of this panic, if that adds nothing to it.
    pub fn strip_from<'a>(&self, stderr: &'a str) -> Option<&'a str> {
        let (before, report) = stderr.split_at(stderr.find("\nthread '")?);
        let is_all =
            report.lines().filter(|line| !line.starts_with("note: ")).skip(2).eq([&self.message]);
        if is_all && self.place.is_some() { Some(before) } else { None }
    }
}

impl Failure {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Time(_) | Self::Wall(_) | Self::Deadlock(_) => Verdict::TimeLimit,
            Self::Memory(_) | Self::Allocation | Self::StackMemory(_) => Verdict::MemoryLimit,
            Self::Output(_) => Verdict::OutputLimit,
            Self::Stack(_) | Self::ThreadStack | Self::ThreadPanic | Self::Crash(_) => {
                Verdict::RuntimeError
            }
            Self::MissingFile(_) | Self::NoOutput | Self::IllegalOutput => Verdict::WrongAnswer,
        }
    }

    /// Tells whether a program that was held to less than this limit might fail in this way.
    pub fn may_follow_from(&self, limit: Limit) -> bool {
        let is_signal = matches!(self, Self::Crash(Exit::Signal(_)));
        match limit {
            Limit::Stack => matches!(self, Self::Stack(_) | Self::Crash(Exit::Signal(SIGSEGV))),
            Limit::Memory => is_signal || matches!(self, Self::Allocation | Self::Stack(_)),
            Limit::Time | Limit::Wall | Limit::Output => is_signal,
        }
    }

    pub fn is_tle_or_mle(&self) -> bool {
        matches!(self.verdict(), Verdict::TimeLimit | Verdict::MemoryLimit)
    }

    /// Tells whether it is only a lack of time, memory or stack.
    pub fn may_pass_with_higher_limits(&self) -> bool {
        match self {
            Self::Deadlock(_) => false,
            Self::Stack(_) | Self::ThreadStack => true,
            _ => self.is_tle_or_mle(),
        }
    }
}

impl Outcome {
    /// Makes an outcome with the verdict of its failure, or else RAN until its output is judged.
    pub fn new(
        input: Vec<u8>,
        expected: Option<Vec<u8>>,
        run: Run,
        failure: Option<Failure>,
    ) -> Self {
        let verdict = failure.as_ref().map_or(Verdict::Ran, Failure::verdict);
        Self {
            verdict,
            input,
            expected,
            run,
            failure,
            checker_result: None,
            hint: None,
            panic: None,
            is_unchecked: false,
        }
    }

    /// Tells whether it failed only for lack of time, memory or stack. A build with checks needs
    /// more of those, so there this says nothing of the submission.
    pub fn may_pass_with_higher_limits(&self) -> bool {
        self.failure.as_ref().is_some_and(Failure::may_pass_with_higher_limits)
    }

    /// Tells whether the solver ended well, with no interactor, and the checker did not accept.
    pub fn is_refused_by_checker(&self) -> bool {
        self.checker_result.is_some() && self.run.interaction.is_none() && !self.verdict.passes()
    }

    pub fn fails_like(&self, other: &Self) -> bool {
        let same_end = self.verdict != Verdict::RuntimeError || self.failure == other.failure;
        self.verdict == other.verdict && same_end
    }
}

/// Continues a sentence that starts with "it". Snapshots store these words too.
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Time(limit) => write!(f, "used more than {} ms", limit.as_millis()),
            Self::Wall(limit) => write!(f, "was still running after {} ms", limit.as_millis()),
            Self::Deadlock(limit) => write!(
                f,
                "and the interactor were both waiting after {} ms: is a flush missing?",
                limit.as_millis()
            ),
            Self::Memory(limit) => write!(f, "used more than {} MB", limit >> 20),
            Self::Allocation => write!(f, "failed to allocate"),
            Self::Stack(limit) => {
                write!(f, "had a stack overflow at {} MB (`stack-mb`)", limit >> 20)
            }
            Self::StackMemory(limit) => write!(
                f,
                "had a stack overflow: the stack (`stack-mb`) filled all {} MB of memory",
                limit >> 20
            ),
            Self::ThreadStack => write!(
                f,
                "had a stack overflow in a thread, whose stack is set by `Builder::stack_size`, not `stack-mb`"
            ),
            Self::Crash(Exit::Signal(SIGSEGV)) => write!(
                f,
                "was killed by signal {SIGSEGV}: a bad address, or a stack overflow (`stack-mb`)"
            ),
            Self::Output(limit) => write!(f, "printed more than {} MB", limit >> 20),
            Self::Crash(Exit::Status(status)) => write!(f, "exited with status {status}"),
            Self::Crash(Exit::Signal(signal)) => write!(f, "was killed by signal {signal}"),
            Self::Crash(Exit::Exception(code)) => {
                write!(f, "crashed with {} ({code:#X})", exception_name(*code))
            }
            Self::ThreadPanic => write!(f, "had a thread that panicked"),
            Self::IllegalOutput => write!(f, "printed an input that the validator refuses"),
            Self::MissingFile(name) => write!(f, "wrote no output file: {name} is missing"),
            Self::NoOutput => write!(f, "printed nothing"),
        }
    }
}

fn exception_name(code: u32) -> &'static str {
    match code {
        0x8000_0003 => "a breakpoint",
        0xC000_0005 => "an access violation",
        0xC000_001D => "an illegal instruction",
        0xC000_0094 => "a division by zero",
        0xC000_0095 => "an integer overflow",
        0xC000_00FD => "a stack overflow",
        0xC000_0135 => "a missing DLL",
        0xC000_0374 => "a corrupted heap",
        0xC000_0409 => "an abort",
        0xE06D_7363 => "an uncaught C++ exception",
        _ => "an exception",
    }
}

impl OutputCheck {
    pub fn allows_golden(&self) -> bool {
        matches!(self, Self::Agrees | Self::Unchecked(_))
    }

    /// Tells whether the output is known to be wrong, and not just in doubt.
    pub fn shows_solver_wrong(&self) -> bool {
        matches!(self, Self::Contradicts(_) | Self::Refused(_))
    }

    /// Words the `description` of a snapshot, which is stored and shows whether it is confirmed.
    pub fn description(&self) -> String {
        match self {
            Self::Agrees => Snapshot::REFERENCE_AGREES.into(),
            Self::Contradicts(_) => "the reference contradicts it".into(),
            Self::Refused(_) => "the checker does not accept it".into(),
            Self::Panics(_) => "a build with checks panics".into(),
            Self::MayBeGarbled(_) => "its solver may lose or reorder output".into(),
            Self::Unchecked(why) => format!("{}: {why}", Snapshot::UNCHECKED),
        }
    }
}

impl fmt::Display for NoAnswer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Missing => write!(f, "there is no reference"),
            Self::Unfitted(advice) => write!(f, "{advice}"),
            Self::Undecided => write!(f, "the reference could not decide"),
            Self::Failed(how) => write!(f, "the reference {}", how.failure),
            Self::Wrong(Mistake { case, failure: None, .. }) => {
                write!(f, "the reference disagrees with the official answer to `{case}`")
            }
            Self::Wrong(Mistake { case, failure: Some(failure), .. }) => {
                write!(f, "the reference {failure} on the official case `{case}`")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crash_on_windows_is_named_and_a_status_is_not() {
        for (status, words) in [
            (-1_073_741_571, "crashed with a stack overflow (0xC00000FD)"),
            (-1_073_741_819, "crashed with an access violation (0xC0000005)"),
            (-1_073_741_818, "crashed with an exception (0xC0000006)"),
            (-1, "exited with status -1"),
            (101, "exited with status 101"),
        ] {
            assert_eq!(Failure::Crash(Exit::on_windows(status)).to_string(), words);
        }
    }
}
