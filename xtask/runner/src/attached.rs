//! Runs a program on the caller's own streams, unconfined, and with no limit but its stack.

use crate::command;
use crate::job::Job;
use crate::limited_process::POLL_INTERVAL;
use crate::limits::{Limits, Usage};
use crate::os::{self, Process};
use crate::run::Exit;
use anyhow::{Context, Result};
use std::path::Path;

/// No machine has this many bytes of memory or of disk.
const UNLIMITED: u64 = 1 << 50;

/// Runs the job's program in `folder`, and waits for it. It stays in the caller's process group, so
/// it can read the terminal, and Ctrl-C ends them both.
pub fn run_attached(job: &Job, folder: &Path) -> Result<(Exit, Usage)> {
    let limits = Limits { memory: UNLIMITED, output: UNLIMITED, ..job.limits };
    let mut command = command::unconfined(job);
    command.current_dir(folder);
    let (mut process, _) =
        Process::spawn(command, limits).with_context(|| format!("cannot run `{}`", job.program))?;
    loop {
        if let Some(end) = process.try_wait()? {
            return Ok(end);
        }
        os::wait_for_any(&[&process], POLL_INTERVAL);
    }
}
