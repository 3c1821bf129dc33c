//! Command lines.

use anyhow::{Context, Result};
use cargo_metadata::camino::Utf8Path;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::process::Command;

const SHELL_SYNTAX: [char; 11] = ['|', '&', ';', '<', '>', '(', '$', '*', '~', '=', '`'];

#[derive(Clone, Serialize, Deserialize)]
pub enum Program {
    Direct { path: String, args: Vec<String> },
    Shell(String),
}

impl Program {
    pub fn file(path: &Utf8Path) -> Self {
        Self::Direct { path: path.to_string(), args: Vec::new() }
    }

    /// A user's command. A shell runs it only if it needs one, since a shell adds to the figures.
    pub fn parse(command: &str) -> Result<Self> {
        let path = Utf8Path::new(command);
        if path.is_file() && path.components().count() > 1 {
            return Ok(Self::file(path));
        }
        if cfg!(unix) && command.contains(SHELL_SYNTAX) {
            return Ok(Self::Shell(command.into()));
        }
        let text = if cfg!(windows) { command.replace('\\', r"\\") } else { command.into() };
        let mut words = shlex::split(&text).context("a quote is not closed")?.into_iter();
        Ok(Self::Direct { path: words.next().context("it is empty")?, args: words.collect() })
    }

    pub fn with_number(mut self, number: u32) -> Self {
        match &mut self {
            Self::Direct { args, .. } => args.push(number.to_string()),
            Self::Shell(script) => *script += &format!(" {number}"),
        }
        self
    }

    pub(super) fn command(&self) -> Command {
        let (path, args) = match self {
            Self::Direct { path, args } => (path.as_str(), args.clone()),
            Self::Shell(script) => ("sh", vec!["-c".into(), script.clone()]),
        };
        let mut command = Command::new(path);
        command.args(args);
        command
    }
}

/// As [`Program::parse`] reads it.
impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Direct { path, args } => {
                let words = [path].into_iter().chain(args).map(String::as_str);
                f.write_str(&shlex::try_join(words).map_err(|_| fmt::Error)?)
            }
            Self::Shell(script) => f.write_str(script),
        }
    }
}
