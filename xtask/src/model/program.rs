//! Programs, and the parts that they play.

use super::{Exit, Shell};
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Serialize, Deserialize)]
pub struct Program {
    pub kind: ProgramKind,
    pub line: CommandLine,
}

/// Where a program came from, which decides what it finds around it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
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

#[derive(Clone, Serialize, Deserialize)]
pub enum CommandLine {
    Direct { path: String, args: Vec<String> },
    Shell(String),
}

/// What a helper does for its problem.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Role {
    Reference,
    Generator,
    Validator,
    Checker,
    Interactor,
}

/// A helper's source, and how it is spoken to. In a manifest, the path starts at the crate.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Helper {
    pub source: Utf8PathBuf,
    #[serde(default)]
    pub protocol: Protocol,
    #[serde(default)]
    pub args: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
}

impl Protocol {
    /// How a helper ends when all is well.
    pub fn acceptance(self) -> Exit {
        match self {
            Self::Testlib => Exit::Status(0),
            Self::Kattis => Exit::Status(42),
        }
    }
}

impl Helper {
    pub fn new(source: impl Into<Utf8PathBuf>, protocol: Protocol) -> Self {
        Self { source: source.into(), protocol, args: Vec::new() }
    }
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

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Reference => "reference",
            Self::Generator => "generator",
            Self::Validator => "validator",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        })
    }
}
