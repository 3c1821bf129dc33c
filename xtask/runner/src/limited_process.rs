//! Enforces a job's limits on a running process.

use crate::confinement;
use crate::job::Job;
use crate::limits::{Limit, Limits, Usage};
use crate::os::{self, Process};
use crate::program::ProgramKind;
use crate::run::{Exit, Run};
use crate::stderr::read_both_ends;
use anyhow::{Context, Result};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

/// The limits are checked this often.
pub const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// A process that is killed when a check finds it over a limit, or when it is dropped. Its
/// descendants are killed with it.
#[derive(Debug)]
pub struct LimitedProcess {
    process: Process,
    limits: Limits,
    start: Instant,
    /// Yields the process's stderr once the pipe has closed.
    stderr: Receiver<String>,
    /// The limit for which it was killed, if any.
    exceeded: Option<Limit>,
    /// The most that any check has found it to use.
    usage: Usage,
    exit: Option<Exit>,
}

impl LimitedProcess {
    pub fn spawn(mut command: Command, job: &Job) -> Result<Self> {
        command.stderr(Stdio::piped());
        // In a group of its own, one signal reaches all that it starts.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let start = Instant::now();
        let (process, pipe) = Process::spawn(command, job.limits)
            .with_context(|| format!("cannot run `{}`", job.program))?;
        let pipe = pipe.expect("it is piped");
        let (sender, stderr) = mpsc::channel();
        let end_len = job.stderr_kept;
        let is_confined = job.program.kind != ProgramKind::User;
        thread::spawn(move || {
            let text = read_both_ends(pipe, end_len);
            sender.send(if is_confined { confinement::with_hint(text) } else { text })
        });
        let usage = Usage::default();
        Ok(Self { process, limits: job.limits, start, stderr, exceeded: None, usage, exit: None })
    }

    pub fn os_process(&self) -> &Process {
        &self.process
    }

    pub fn has_ended(&self) -> bool {
        self.exit.is_some()
    }

    /// Returns how it exited, or `None` if it is still running or was killed for exceeding a limit.
    pub fn exit_within_limits(&self) -> Option<Exit> {
        if self.exceeded.is_some() { None } else { self.exit }
    }

    /// Returns the limit for which it was killed, if any.
    pub fn exceeded(&self) -> Option<Limit> {
        self.exceeded
    }

    /// Takes some time off its wall clock.
    pub fn excuse(&mut self, time: Duration) {
        self.start += time;
    }

    /// Kills it, unless it has ended. A later [`check`](Self::check) records the exit.
    pub fn stop(&mut self) {
        if !self.has_ended() {
            self.process.kill();
        }
    }

    /// Records its exit, or kills it if it is over a limit. `output` is the number of bytes that it
    /// has written so far.
    pub fn check(&mut self, output: u64) -> Result<()> {
        if self.has_ended() {
            return Ok(());
        }
        self.usage.wall = self.start.elapsed();
        self.usage.output = output;
        if let Some((exit, usage)) = self.process.try_wait()? {
            self.exit = Some(exit);
            self.record(usage);
        } else if self.exceeded.is_none() {
            self.record(self.process.usage());
            self.exceeded = self.limits.exceeded_by(&self.usage);
            if self.exceeded == Some(Limit::Memory) && self.is_mostly_stack() {
                self.exceeded = Some(Limit::Stack);
            }
            if self.exceeded.is_some() {
                self.process.kill();
            }
        }
        Ok(())
    }

    fn record(&mut self, usage: Usage) {
        self.usage.cpu = self.usage.cpu.max(usage.cpu);
        self.usage.memory = self.usage.memory.max(usage.memory);
    }

    fn is_mostly_stack(&self) -> bool {
        self.process.stack().is_some_and(|stack| stack > self.limits.memory / 2)
    }

    /// Returns the result, and kills any orphans. Call it only when every process of the job has
    /// ended, since it would kill the other side of a dialogue too.
    pub fn finish(self, output: u64) -> Run {
        let exit = self.exit.expect("it has ended");
        let usage = Usage { output, ..self.usage };
        os::kill_orphans();
        // On macOS a descendant can escape, and hold the pipe open for ever.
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
