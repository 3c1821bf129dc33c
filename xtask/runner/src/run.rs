//! What a program may use, and what one run of it did.

use crate::file_name::FileName;
use crate::limits::{Limit, Usage};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Exit {
    Status(i32),
    Signal(i32),
    /// Windows ended it, with this `NTSTATUS`.
    Exception(u32),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Run {
    pub exit: Exit,
    pub usage: Usage,
    pub exceeded: Option<Limit>,
    #[serde(skip)]
    pub stdout: Vec<u8>,
    pub interaction: Option<Box<Interaction>>,
    /// The named file that it was to write, if it did not.
    pub missing_file: Option<FileName>,
    /// Only its start and its end, if it is long.
    pub stderr: String,
}

/// The other side of a run that was joined to an interactor.
#[derive(Debug, Serialize, Deserialize)]
pub struct Interaction {
    pub interactor: Run,
    pub first_to_end: Speaker,
    pub stall: Option<Stall>,
    pub dialogue: Dialogue,
}

/// Why the solver had long been waiting when its wall clock ran out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stall {
    Deadlock,
    BusyInteractor,
}

/// The end of what the two sides said, in order.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Dialogue {
    pub has_earlier_part: bool,
    pub turns: Vec<(Speaker, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Speaker {
    Solver,
    Interactor,
}

impl Exit {
    /// There an exception's code takes the place of the status. `exit(-1)` is not one.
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
        self.interaction
            .as_ref()
            .is_some_and(|interaction| interaction.stall == Some(Stall::Deadlock))
    }
}
