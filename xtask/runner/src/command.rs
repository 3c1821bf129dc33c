//! Builds the command for a job: its arguments, environment and working directory.

use crate::job::{Connection, Job};
use crate::program::{CommandLine, Program, ProgramKind};
use crate::{confinement, os};
use camino::Utf8Path;
use std::path::Path;
use std::process::Command;

/// Returns the command that runs the job's program in the empty `folder`, confined. A user's own
/// command is not confined, and stays in the current directory unless it has named files.
pub fn for_job(job: &Job, folder: &Path) -> Command {
    let mut command = unconfined(job);
    if job.program.kind != ProgramKind::User {
        let writable = job.writable.as_deref().map(Utf8Path::as_std_path);
        confinement::confine(&mut command, folder, writable);
        #[cfg(target_os = "linux")]
        if !job.may_start_threads {
            os::seccomp::forbid_threads(&mut command);
        }
    } else if matches!(job.connection, Connection::Files(_) | Connection::FilesOrStreams(_)) {
        command.current_dir(folder);
    }
    command
}

/// Returns the job's program with its arguments and its variables.
pub fn unconfined(job: &Job) -> Command {
    let Program { kind, line } = &job.program;
    let mut command = match line {
        CommandLine::Direct { path, args } => {
            let mut command = Command::new(path);
            command.args(args);
            command
        }
        CommandLine::Shell(script) => os::shell(script),
    };
    match kind {
        ProgramKind::Submission | ProgramKind::FirstBuild | ProgramKind::Checked => {
            confinement::keep_only_solver_variables(&mut command);
        }
        ProgramKind::Helper => confinement::keep_only_helper_variables(&mut command),
        ProgramKind::User => {
            command.env_remove("RUST_BACKTRACE");
        }
    }
    command.envs(&job.env);
    command
}
