//! Builds the command for a job: its arguments, environment and working directory.

use crate::job::{Connection, Job};
use crate::os;
use crate::program::{CommandLine, Program, ProgramKind};
use std::env;
use std::path::Path;
use std::process::Command;

/// A submission inherits only these variables, which it may need in order to start.
const ESSENTIAL_VARIABLES: &[&str] =
    if cfg!(windows) { &["PATH", "SystemRoot"] } else { &["PATH"] };

/// Returns the command that runs the job's program in the empty `folder`. A user's own command
/// stays in the current directory, unless it has named files to read or write.
pub fn for_job(job: &Job, folder: &Path) -> Command {
    let Program { kind, line } = &job.program;
    let mut command = match line {
        CommandLine::Direct { path, args } => {
            let mut command = Command::new(path);
            command.args(args);
            command
        }
        CommandLine::Shell(script) => os::shell(script),
    };
    command.env_remove("RUST_BACKTRACE");
    if matches!(kind, ProgramKind::Submission | ProgramKind::Checked) {
        let kept = ESSENTIAL_VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?)));
        command.env_clear().envs(kept);
    }
    let has_files = matches!(job.connection, Connection::Files(_) | Connection::FilesOrStreams(_));
    if *kind != ProgramKind::User || has_files {
        command.current_dir(folder);
    }
    command.envs(&job.env);
    command
}
