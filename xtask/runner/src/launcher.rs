//! A small process, one for each runner, that starts and watches the programs.
//!
//! A child's peak memory starts from that of the process that forked it, so the fork must come from
//! one that never holds a case. And however xtask dies, this process sees its input close, stops
//! what it has started and clears up.
//!
//! A job arrives on stdin as a line of JSON, and the reply is a line of JSON on stderr. Stdout is
//! the file that programs write to.

use crate::job::{Connection, Job};
use crate::limited_process::{LimitedProcess, POLL_INTERVAL};
use crate::run::Run;
use crate::{command, interaction, io_dir, os, work_dir};
use anyhow::{Result, ensure};
use camino::Utf8Path;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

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
    /// Lines of JSON. The channel closes when xtask is gone.
    jobs: Receiver<String>,
}

pub fn serve(io_dir: &Utf8Path) -> Result<()> {
    let (sender, jobs) = mpsc::channel();
    thread::spawn(move || {
        io::stdin().lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
    });
    os::adopt_orphans();
    let result = Launcher { io_dir, output: os::stdout()?, jobs }.serve();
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

    fn run(&self, job: &Job) -> Result<Run> {
        if let Connection::Interactor(interactor) = &job.connection {
            return interaction::run(job, interactor, &|| self.ensure_not_stopped());
        }
        let work_dir = work_dir::create()?;
        let folder = work_dir.path();
        let input = self.io_dir.join(io_dir::INPUT);
        let mut command = command::for_job(job, folder);
        command.stdin(File::open(&input)?);
        let (Connection::Files(files) | Connection::FilesOrStreams(files)) = &job.connection else {
            return self.run_to_end(command, job, None);
        };
        let is_files_only = matches!(job.connection, Connection::Files(_));
        if let Some(name) = &files.input {
            fs::copy(&input, folder.join(name.as_str()))?;
            if is_files_only {
                command.stdin(Stdio::null());
            }
        }
        let output_file = files.output.as_ref().map(|name| folder.join(name.as_str()));
        let mut run = self.run_to_end(command, job, output_file.as_deref())?;
        if let Some(path) = &output_file {
            match self.take_output(path)? {
                Some(len) => run.usage.output = len,
                None if is_files_only => run.missing_file = files.output.clone(),
                None => {}
            }
            run.exceeded = run.exceeded.or(job.limits.exceeded_by(&run.usage));
        }
        Ok(run)
    }

    /// Windows cannot cap the size of a file, so the named one is watched too.
    fn run_to_end(&self, command: Command, job: &Job, output_file: Option<&Path>) -> Result<Run> {
        let mut process = LimitedProcess::spawn(command, job)?;
        while !process.has_ended() {
            os::wait_for_any(&[process.os_process()], POLL_INTERVAL);
            let written = output_file.and_then(|it| it.metadata().ok()).map_or(0, |it| it.len());
            process.check(self.output.metadata()?.len().max(written))?;
            self.ensure_not_stopped()?;
        }
        Ok(process.finish(self.output.metadata()?.len()))
    }

    /// Puts a file, if there is one, in the place of what was printed. Returns its length.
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
        ensure!(self.jobs.try_recv() != Err(TryRecvError::Disconnected), "the run was stopped");
        Ok(())
    }
}
