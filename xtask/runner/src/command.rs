//! From a user's command line to a program, and from a program to a process.

use super::job::{Connection, Job, NamedFiles};
use super::os;
use crate::{CommandLine, Program, ProgramKind, Shell};
use anyhow::{Context, Result};
use camino::Utf8Path;
use std::env::{self, consts::EXE_SUFFIX};
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

/// What any system gives a program.
const ESSENTIAL_VARIABLES: [&str; 3] = ["PATH", "LD_LIBRARY_PATH", "SystemRoot"];

/// A shell runs the command only if it needs one, since a shell adds to the figures.
pub fn parse_program(command: &str) -> Result<Program> {
    let path = Utf8Path::new(command);
    let is_file = path.is_file() || Path::new(&format!("{path}{EXE_SUFFIX}")).is_file();
    if is_file && path.components().count() > 1 {
        return Ok(Program::file(ProgramKind::User, path));
    }
    if Shell::NATIVE.is_needed_for(command) {
        return Ok(Program { kind: ProgramKind::User, line: CommandLine::Shell(command.into()) });
    }
    let mut words = Shell::NATIVE.split(command).context("a quote is not closed")?.into_iter();
    let line =
        CommandLine::Direct { path: words.next().context("it is empty")?, args: words.collect() };
    Ok(Program { kind: ProgramKind::User, line })
}

pub fn empty_folder() -> Result<TempDir> {
    tempfile::tempdir().context("cannot create a temporary folder")
}

/// `folder` is empty, and the job's own.
pub fn for_job(job: &Job, folder: &Path) -> Command {
    let Program { kind, line } = &job.program;
    let (line, folder) = match (kind, &job.connection) {
        (ProgramKind::User, Connection::Files(files) | Connection::FilesOrStreams(files)) => {
            (with_absolute_paths(line, files), Some(folder))
        }
        (ProgramKind::User, _) => (line.clone(), None),
        (ProgramKind::Submission | ProgramKind::Checked | ProgramKind::Helper, _) => {
            (line.clone(), Some(folder))
        }
    };
    let mut command = match line {
        CommandLine::Direct { path, args } => {
            let mut command = Command::new(path);
            command.args(args);
            command
        }
        CommandLine::Shell(script) => os::shell(&script),
    };
    command.env_remove("RUST_BACKTRACE");
    if matches!(kind, ProgramKind::Submission | ProgramKind::Checked) {
        let kept = ESSENTIAL_VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?)));
        command.env_clear().envs(kept);
    }
    if let Some(folder) = folder {
        command.current_dir(folder);
    }
    command.envs(&job.env);
    command
}

/// Named files need a folder for each case, even for a user's command. So each of its words that is
/// the path of a file becomes absolute.
fn with_absolute_paths(line: &CommandLine, files: &NamedFiles) -> CommandLine {
    let absolute = |word: &str| {
        let path = Path::new(word);
        let must_change = path.is_relative() && path.is_file() && !files.includes(word);
        Some(std::path::absolute(path).ok().filter(|_| must_change)?.to_str()?.to_string())
    };
    match line {
        CommandLine::Direct { path, args } => CommandLine::Direct {
            path: absolute(path)
                .filter(|_| path.contains(std::path::is_separator))
                .unwrap_or(path.clone()),
            args: args.iter().map(|arg| absolute(arg).unwrap_or(arg.clone())).collect(),
        },
        CommandLine::Shell(script) => {
            let quoted = |word: &str| Some(Shell::NATIVE.quote(&absolute(word)?));
            let words: Vec<String> =
                script.split(' ').map(|word| quoted(word).unwrap_or(word.into())).collect();
            CommandLine::Shell(words.join(" "))
        }
    }
}
