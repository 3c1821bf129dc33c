//! Describes what happened in one run of a program.

use crate::limits::{Limit, Usage};
use serde::{Deserialize, Serialize};

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exit {
    Status(i32),
    Signal(i32),
    /// Windows ended the process with this `NTSTATUS`.
    Exception(u32),
}

/// The result of running one job.
#[derive(Debug, Serialize, Deserialize)]
pub struct Run {
    pub exit: Exit,
    pub usage: Usage,
    pub exceeded: Option<Limit>,
    /// The output, cut at the output limit. It travels in a file, not in the launcher's
    /// reply.
    #[serde(skip)]
    pub stdout: Vec<u8>,
    pub interaction: Option<Box<Interaction>>,
    /// The output file, if the program failed to create it.
    pub missing_file: Option<String>,
    /// Only the start and the end of a long stderr.
    pub stderr: String,
}

/// What an interactive run adds to the solver's own result.
#[derive(Debug, Serialize, Deserialize)]
pub struct Interaction {
    pub interactor: Run,
    pub first_to_end: Speaker,
    /// Whether both were idle at the wall limit, as when the solver does not flush.
    pub is_deadlock: bool,
    pub dialogue: Dialogue,
}

/// The last turns of the two sides, in order.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Dialogue {
    /// Whether the start was left out.
    pub is_truncated: bool,
    pub turns: Vec<(Speaker, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Speaker {
    Solver,
    Interactor,
}

impl Exit {
    /// Interprets a Windows exit code, which is the exception's code after a crash. Other negative
    /// codes, as from `exit(-1)`, are ordinary statuses.
    pub fn on_windows(status: i32) -> Self {
        match status.cast_unsigned() {
            code @ (0x8000_0001..=0x8000_0004 | 0xC000_0000..=0xC0FF_FFFF | 0xE06D_7363) => {
                Self::Exception(code)
            }
            _ => Self::Status(status),
        }
    }
}

impl Run {
    pub fn is_deadlock(&self) -> bool {
        self.interaction.as_ref().is_some_and(|interaction| interaction.is_deadlock)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_exception_code_is_a_crash_on_windows() {
        for code in [0xC000_0005_u32, 0xC000_00FD, 0x8000_0003, 0xE06D_7363] {
            assert_eq!(Exit::on_windows(code.cast_signed()), Exit::Exception(code));
        }
        for status in [0, 101, -1, i32::MIN] {
            assert_eq!(Exit::on_windows(status), Exit::Status(status));
        }
    }
}
