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

#[cfg(test)]
mod tests {
    use super::*;

    fn direct(path: &str, args: &[&str]) -> CommandLine {
        CommandLine::Direct { path: path.into(), args: args.iter().map(|&it| it.into()).collect() }
    }

    #[test]
    fn a_shell_is_used_only_when_it_is_needed() {
        for (command, line) in [
            ("cat", direct("cat", &[])),
            (" python3  a.py -v ", direct("python3", &["a.py", "-v"])),
            (r#""my python" 'a b.py' """#, direct("my python", &["a b.py", ""])),
            ("cat | sort", CommandLine::Shell("cat | sort".into())),
            ("cat <a.in", CommandLine::Shell("cat <a.in".into())),
        ] {
            assert_eq!(parse_program(command).unwrap().line, line);
        }
    }

    #[test]
    fn the_path_of_a_file_needs_no_quotes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("R&D (old) solver").display().to_string();
        std::fs::write(format!("{path}{EXE_SUFFIX}"), "").unwrap();
        assert_eq!(parse_program(&path).unwrap().line, direct(&path, &[]));
    }

    #[test]
    fn an_error_names_its_cause() {
        for (command, cause) in
            [("", "it is empty"), ("  ", "it is empty"), ("cat 'a", "a quote is not closed")]
        {
            assert_eq!(parse_program(command).unwrap_err().to_string(), cause);
        }
    }
}
