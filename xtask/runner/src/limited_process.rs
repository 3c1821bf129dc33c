//! A process that is held to its limits.

use crate::job::Job;
use crate::limits::{Limit, Limits, Usage};
use crate::os::{self, Process};
use crate::run::{Exit, Run};
use crate::stderr::read_both_ends;
use anyhow::{Context, Result};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

/// How often the limits are checked.
pub const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// Nothing that it started outlives it.
#[derive(Debug)]
pub struct LimitedProcess {
    process: Process,
    limits: Limits,
    start: Instant,
    stderr: Receiver<String>,
    exceeded: Option<Limit>,
    end: Option<(Exit, Usage)>,
}

impl LimitedProcess {
    pub fn spawn(mut command: Command, job: &Job) -> Result<Self> {
        command.stderr(Stdio::piped());
        let start = Instant::now();
        let (process, pipe) = Process::spawn(command, job.limits)
            .with_context(|| format!("cannot run `{}`", job.program))?;
        let (sender, stderr) = mpsc::channel();
        let end_len = job.stderr_kept;
        thread::spawn(move || sender.send(read_both_ends(pipe, end_len)));
        Ok(Self { process, limits: job.limits, start, stderr, exceeded: None, end: None })
    }

    pub fn os_process(&self) -> &Process {
        &self.process
    }

    pub fn has_ended(&self) -> bool {
        self.end.is_some()
    }

    /// How it ended, unless that was by going over a limit.
    pub fn exit_within_limits(&self) -> Option<Exit> {
        self.end.filter(|_| self.exceeded.is_none()).map(|(exit, _)| exit)
    }

    pub fn exceeded(&self) -> Option<Limit> {
        self.exceeded
    }

    pub fn stop(&mut self) {
        if !self.has_ended() {
            self.process.kill();
        }
    }

    /// Notes its end, or kills it if it is over a limit. It has printed `output` bytes so far.
    pub fn check(&mut self, output: u64) -> Result<()> {
        if self.has_ended() {
            return Ok(());
        }
        let wall = self.start.elapsed();
        if let Some((exit, usage)) = self.process.try_wait()? {
            self.end = Some((exit, Usage { wall, ..usage }));
            self.process.kill();
        } else if self.exceeded.is_none() {
            self.exceeded =
                self.limits.exceeded_by(&Usage { wall, output, ..self.process.usage() });
            if self.exceeded == Some(Limit::Memory) && self.is_mostly_stack() {
                self.exceeded = Some(Limit::Stack);
            }
            if self.exceeded.is_some() {
                self.process.kill();
            }
        }
        Ok(())
    }

    fn is_mostly_stack(&self) -> bool {
        self.process.stack().is_some_and(|stack| stack > self.limits.memory / 2)
    }

    /// Once every process of the job has ended.
    pub fn finish(self, output: u64) -> Run {
        let (exit, usage) = self.end.expect("it has ended");
        let usage = Usage { output, ..usage };
        os::kill_orphans();
        // Where a descendant can escape, it may hold the pipe open.
        let stderr = self.stderr.recv_timeout(Duration::from_secs(1)).unwrap_or_default();
        let exceeded = self.exceeded.or(self.limits.exceeded_by(&usage));
        Run {
            exit,
            usage,
            exceeded,
            stdout: Vec::new(),
            interaction: None,
            missing_file: None,
            stderr,
        }
    }
}

impl Drop for LimitedProcess {
    fn drop(&mut self) {
        if !self.has_ended() {
            self.process.kill();
            os::kill_orphans();
        }
    }
}
