//! A program and its arguments.

use crate::shell::Shell;
use camino::Utf8Path;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Program {
    pub kind: ProgramKind,
    pub line: CommandLine,
}

/// Where a program came from, which decides what it finds around it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ProgramKind {
    /// As on a judge: an empty folder, and none of the user's variables.
    Submission,
    /// A submission with checks. It is run in the same way, but has more room.
    Checked,
    /// An empty folder.
    Helper,
    /// As typed: the user's own folder and variables.
    User,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum CommandLine {
    Direct { path: String, args: Vec<String> },
    Shell(String),
}

impl Program {
    pub fn file(kind: ProgramKind, path: &Utf8Path) -> Self {
        Self { kind, line: CommandLine::Direct { path: path.to_string(), args: Vec::new() } }
    }

    pub fn with_args(mut self, more: impl IntoIterator<Item: ToString>) -> Self {
        for arg in more.into_iter().map(|arg| arg.to_string()) {
            match &mut self.line {
                CommandLine::Direct { args, .. } => args.push(arg),
                CommandLine::Shell(script) => {
                    *script += &format!(" {}", Shell::NATIVE.quote(&arg));
                }
            }
        }
        self
    }
}

/// As a user would type it.
impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.line {
            CommandLine::Direct { path, args } => {
                f.write_str(&Shell::NATIVE.join([path].into_iter().chain(args)))
            }
            CommandLine::Shell(script) => f.write_str(script),
        }
    }
}
