//! What can be wrong with a problem, apart from its cases' verdicts.

use super::{SourceSize, VersionMismatch};
use camino::Utf8PathBuf;

/// A fault fails the run, and the other problems still get their turn. Paths start at the workspace.
#[derive(Debug)]
pub enum Fault {
    StaleBlock {
        main_rs: String,
    },
    /// The block cannot be made.
    Unbundled(anyhow::Error),
    NoCases {
        testdata: String,
    },
    NoInteractor,
    /// A folder of test data belongs to no problem.
    Ownerless {
        testdata: String,
    },
    /// A golden has no input.
    Orphan {
        golden: String,
    },
    /// A file is meant as part of a case, but has the wrong name or place.
    Stray {
        file: String,
    },
    /// A file's name is not UTF-8.
    Misnamed {
        file: String,
    },
    /// The validator refuses an input.
    Illegal {
        input: String,
        message: String,
    },
    /// A file of a case cannot be read.
    Unreadable(anyhow::Error),
    /// The problem cannot be judged until its user mends something.
    SetUp(anyhow::Error),
}

/// Why the judge would say CE.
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
