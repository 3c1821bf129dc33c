//! A command that a user gives, as with `--program`.

use super::quoting::Shell;
use anyhow::{Context, Result};
use camino::Utf8Path;
use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use xtask_runner::{CommandLine, Program, ProgramKind};

/// Parses a command as the user typed it. A shell runs it only if it needs one, since the shell's
/// own time and memory would count.
pub fn parse_program(command: &str) -> Result<Program> {
    let line = if Shell::NATIVE.is_needed_for(command) && !is_path_of_a_file(command) {
        CommandLine::Shell(command.into())
    } else {
        let (path, args) = words(command)?;
        CommandLine::Direct { path, args }
    };
    Ok(Program { kind: ProgramKind::User, line })
}

/// Splits a command into its program and its arguments. The path of a file needs no quotes.
pub fn words(command: &str) -> Result<(String, Vec<String>)> {
    if is_path_of_a_file(command) {
        return Ok((command.into(), Vec::new()));
    }
    let words = Shell::NATIVE.split(command).context("a quote is not closed")?;
    let (program, args) = words.split_first().context("it is empty")?;
    Ok((program.clone(), args.to_vec()))
}

fn is_path_of_a_file(command: &str) -> bool {
    let path = Utf8Path::new(command);
    let is_file = path.is_file() || Path::new(&format!("{path}{EXE_SUFFIX}")).is_file();
    is_file && path.components().count() > 1
}

/// Appends arguments, and quotes them if a shell will read them.
pub fn with_args(mut program: Program, more: impl IntoIterator<Item: ToString>) -> Program {
    for arg in more {
        let arg = arg.to_string();
        match &mut program.line {
            CommandLine::Direct { args, .. } => args.push(arg),
            CommandLine::Shell(script) => *script += &format!(" {}", Shell::NATIVE.quote(&arg)),
        }
    }
    program
}

/// Spells a program as a user would type it.
pub fn spell(program: &Program) -> String {
    match &program.line {
        CommandLine::Direct { path, args } => Shell::NATIVE.join([path].into_iter().chain(args)),
        CommandLine::Shell(script) => script.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn direct(path: &str, args: &[&str]) -> CommandLine {
        CommandLine::Direct {
            path: path.into(),
            args: args.iter().map(|&arg| arg.into()).collect(),
        }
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
