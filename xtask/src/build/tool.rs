//! Running a compiler or another tool to its end.

use anyhow::{Context, Result, ensure};
use std::io::Read;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use xtask_runner::CancelToken;

/// Returns what a tool prints on stdout. If it fails, the error holds its messages.
pub fn run(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output();
    let output =
        output.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    ensure!(output.status.success(), "\n{}", String::from_utf8_lossy(&output.stderr).trim_end());
    Ok(output.stdout)
}

/// Runs a compiler until it ends or is cancelled, and returns its status and its stderr.
pub fn run_until(cancel: &CancelToken, command: &mut Command) -> Result<(ExitStatus, String)> {
    let child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
    let mut child =
        child.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    let mut stderr = child.stderr.take().expect("it is piped");
    let child = Arc::new(Mutex::new(child));
    let weak_child = Arc::downgrade(&child);
    cancel.on_cancel(move || {
        if let Some(child) = weak_child.upgrade() {
            // It may have ended by itself just now.
            child.lock().expect("no build panics").kill().ok();
        }
    });

    let mut messages = Vec::new();
    stderr.read_to_end(&mut messages)?;
    let status = child.lock().expect("no build panics").wait()?;
    ensure!(!cancel.is_cancelled(), "the build was cancelled");
    Ok((status, String::from_utf8_lossy(&messages).into()))
}
