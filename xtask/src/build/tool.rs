//! Running a compiler or another tool to its end.

use anyhow::{Context, Result, ensure};
use std::process::Command;

/// Returns what a tool prints on stdout. If it fails, the error holds its messages.
pub fn run(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output();
    let output =
        output.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    ensure!(output.status.success(), "\n{}", String::from_utf8_lossy(&output.stderr).trim_end());
    Ok(output.stdout)
}
