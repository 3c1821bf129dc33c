//! Describes a program and its arguments.

use camino::Utf8Path;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    pub kind: ProgramKind,
    pub line: CommandLine,
}

/// The kind of a program decides its working directory, its variables and whether it is confined.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ProgramKind {
    /// A submission runs as on a judge: confined to an empty folder, with none of the user's variables.
    Submission,
    /// An unoptimised build with checks runs in the same way, but briefly, and is never retried.
    FirstBuild,
    /// An optimised build with checks is never retried either, and has higher limits.
    Checked,
    /// A helper, such as a checker, is confined too, but has the few variables that it needs.
    Helper,
    /// A command that the user typed runs in the user's own folder, with the user's variables.
    User,
}

impl ProgramKind {
    /// Tells whether it has overflow checks. Then what it needs says nothing of the submission.
    pub fn has_checks(self) -> bool {
        matches!(self, Self::FirstBuild | Self::Checked)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CommandLine {
    Direct {
        path: String,
        args: Vec<String>,
    },
    /// The system's shell runs this script.
    Shell(String),
}

impl Program {
    /// Returns the program that runs the executable at `path`, with no arguments.
    pub fn file(kind: ProgramKind, path: &Utf8Path) -> Self {
        Self { kind, line: CommandLine::Direct { path: path.to_string(), args: Vec::new() } }
    }
}

/// Names the program in an error.
impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.line {
            CommandLine::Direct { path, .. } => f.write_str(path),
            CommandLine::Shell(script) => f.write_str(script),
        }
    }
}
