//! The launcher is a small process, one for each runner, that starts programs and enforces limits.
//!
//! If xtask started the programs itself, two things would go wrong. A program would report xtask's
//! peak memory as its own, because on Linux a child's peak starts from that of the process that
//! forked it, and xtask holds whole cases. And programs would outlive an xtask that was killed,
//! because a killed process cannot clean up.
//!
//! So xtask runs a second copy of itself, which never holds a case:
//!
//! 1. The runner starts the current executable with the hidden subcommand [`COMMAND`]. The
//!    launcher's stdout is the output file, which programs inherit.
//! 2. For each job, the runner writes the input file, and sends the [`Job`] to the launcher's stdin
//!    as a line of JSON.
//! 3. The launcher runs the program to its end, and replies on stderr with a line of JSON.
//! 4. The launcher's stdin closes when the runner is dropped, or when xtask dies in any way. The
//!    launcher then kills what it started, removes the temporary files, and exits.

use crate::job::{Connection, Job};
use crate::limited_process::{LimitedProcess, POLL_INTERVAL};
use crate::run::Run;
use crate::{command, interaction, io_dir, os};
use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

/// The hidden subcommand of xtask that must call [`serve`], with its one argument.
pub const COMMAND: &str = "__launcher";

/// The launcher answers each job with one of these.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Reply {
    Finished(Run),
    /// The program could not be run, for this reason.
    Failed(String),
}

#[derive(Debug)]
struct Launcher<'a> {
    io_dir: &'a Utf8Path,
    output: File,
    /// Written only to learn whether the temporary folder is full.
    probe: File,
    /// Yields each job as a line of JSON, and closes when stdin does.
    jobs: Receiver<String>,
}

/// Runs the jobs that arrive on stdin until it closes, and then removes `io_dir`.
pub fn serve(io_dir: &Utf8Path) -> Result<()> {
    let (sender, jobs) = mpsc::channel();
    thread::spawn(move || {
        io::stdin().lines().map_while(Result::ok).try_for_each(|job| sender.send(job))
    });
    os::adopt_orphans();
    let probe = tempfile::tempfile()?;
    let result = Launcher { io_dir, output: os::stdout()?, probe, jobs }.serve();
    fs::remove_dir_all(io_dir).ok();
    result
}

impl Launcher<'_> {
    fn serve(&self) -> Result<()> {
        for job in &self.jobs {
            let reply = match self.run(&serde_json::from_str(&job)?) {
                Ok(run) => Reply::Finished(run),
                Err(error) => Reply::Failed(format!("{error:#}")),
            };
            io::stderr().write_all((serde_json::to_string(&reply)? + "\n").as_bytes())?;
        }
        Ok(())
    }

    /// Runs a job. Its folder outlives the check for a full disk, since its files may be what filled the disk.
    fn run(&self, job: &Job) -> Result<Run> {
        let work_dir = io_dir::work_dir()?;
        let run = match &job.connection {
            Connection::Interactor(interactor) => {
                interaction::run(job, work_dir.path(), interactor, &|| self.ensure_not_stopped())?
            }
            _ => self.run_alone(job, work_dir.path())?,
        };
        self.ensure_disk_is_not_full()?;
        Ok(run)
    }

    /// Connects the job's input and output, and runs it in `folder`.
    fn run_alone(&self, job: &Job, folder: &Path) -> Result<Run> {
        let input = self.io_dir.join(io_dir::INPUT);
        let mut command = command::for_job(job, folder);
        command.stdin(File::open(&input)?);
        let (Connection::Files(files) | Connection::FilesOrStreams(files)) = &job.connection else {
            return self.run_to_end(command, job, None);
        };
        let is_files_only = matches!(job.connection, Connection::Files(_));
        if let Some(name) = &files.input {
            fs::copy(&input, folder.join(name)).with_context(io_dir::cannot_write)?;
            if is_files_only {
                command.stdin(Stdio::null());
            }
        }
        let output_file = files.output.as_ref().map(|name| folder.join(name));
        let mut run = self.run_to_end(command, job, output_file.as_deref())?;
        if let Some(path) = &output_file {
            match self.take_output(path).with_context(io_dir::cannot_write)? {
                Some(len) => run.usage.output = len,
                None if is_files_only => run.missing_file = files.output.clone(),
                None => {}
            }
            run.exceeded = run.exceeded.or(job.limits.exceeded_by(&run.usage));
        }
        Ok(run)
    }

    /// Runs the command until it exits or is killed. The size of `output_file` is polled too,
    /// because Windows cannot limit the size of a file.
    fn run_to_end(&self, command: Command, job: &Job, output_file: Option<&Path>) -> Result<Run> {
        let mut process = LimitedProcess::spawn(command, job)?;
        while !process.has_ended() {
            os::wait_for_any(&[process.os_process()], POLL_INTERVAL);
            let written = output_file
                .and_then(|file| file.metadata().ok())
                .map_or(0, |metadata| metadata.len());
            process.check(self.output.metadata()?.len().max(written))?;
            self.ensure_not_stopped()?;
        }
        Ok(process.finish(self.output.metadata()?.len()))
    }

    /// Replaces what the program printed with the file at `path`. Returns the file's length, or
    /// `None` if there is no such file.
    fn take_output(&self, path: &Path) -> Result<Option<u64>> {
        if !path.is_file() {
            return Ok(None);
        }
        let mut output = &self.output;
        output.set_len(0)?;
        output.rewind()?;
        Ok(Some(io::copy(&mut File::open(path)?, &mut output)?))
    }

    fn ensure_not_stopped(&self) -> Result<()> {
        // No job arrives during a run, so none is lost by looking.
        ensure!(self.jobs.try_recv() != Err(TryRecvError::Disconnected), "the run was stopped");
        Ok(())
    }

    /// Fails if the temporary folder is full, since a program whose writes fail may end in any verdict.
    fn ensure_disk_is_not_full(&self) -> Result<()> {
        let mut probe = &self.probe;
        probe.write_all(&[0; 4096]).with_context(io_dir::cannot_write)?;
        // Emptying a file costs far more than adding to it, so it is seldom done.
        if probe.stream_position()? >= 128 << 10 {
            probe.set_len(0)?;
            probe.rewind()?;
        }
        Ok(())
    }
}
