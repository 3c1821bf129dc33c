//! Parses a command line that a user gives as an option, such as `--program`.

use crate::program::{CommandLine, Program, ProgramKind};
use crate::shell::Shell;
use anyhow::{Context, Result};
use camino::Utf8Path;
use std::env::consts::EXE_SUFFIX;
use std::path::Path;

/// Parses a command as the user typed it. The path of an existing file needs no quotes. A shell
/// runs the command only if it needs one, since the shell's own time and memory would count.
pub fn parse_program(command: &str) -> Result<Program> {
    let path = Utf8Path::new(command);
    let is_file = path.is_file() || Path::new(&format!("{path}{EXE_SUFFIX}")).is_file();
    if is_file && path.components().count() > 1 {
        return Ok(Program::file(ProgramKind::User, path));
    }
    if Shell::NATIVE.is_needed_for(command) {
        return Ok(Program { kind: ProgramKind::User, line: CommandLine::Shell(command.into()) });
    }
    let words = Shell::NATIVE.split(command).context("a quote is not closed")?;
    let (path, args) = words.split_first().context("it is empty")?;
    let line = CommandLine::Direct { path: path.clone(), args: args.to_vec() };
    Ok(Program { kind: ProgramKind::User, line })
}
