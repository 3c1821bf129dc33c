//! Why the judge would say CE.

use crate::workspace::{SourceSize, VersionMismatch};
use camino::Utf8PathBuf;

#[derive(Clone, Debug)]
pub enum CompileError {
    TooLong(SourceSize, Vec<Cause>),
    /// main.rs reads this file as it compiles.
    ReadsAnotherFile(Utf8PathBuf),
    /// The compiler gave these messages, and those causes may lie behind them.
    Messages(String, Vec<Cause>),
}

impl CompileError {
    /// Lists the first line of each of the compiler's errors.
    pub fn headlines(&self) -> Vec<String> {
        let Self::Messages(messages, _) = self else { return Vec::new() };
        let messages = console::strip_ansi_codes(messages);
        messages.lines().filter(|line| line.starts_with("error")).map(String::from).collect()
    }
}

/// What the compiler cannot know, since it sees only main.rs.
#[derive(Clone, Debug)]
pub enum Cause {
    VersionMismatch(VersionMismatch),
    /// An error is in the block of this problem.
    InLibrary {
        problem: String,
    },
    /// A file that is too long has io-util's `Io` in its block.
    LargeIo,
    /// The block on disk has an edit that the compiled file lacks.
    EditedBlock,
    /// The solution names a library of the workspace that its manifest does not.
    Undeclared {
        library: String,
        problem: String,
    },
}
