//! The compilers that are running, so that another thread can stop them.

use anyhow::{Context, Result, ensure};
use std::collections::HashMap;
use std::io::Read;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard};

#[derive(Debug, Default)]
pub struct Processes(Mutex<State>);

#[derive(Debug, Default)]
struct State {
    running: HashMap<u32, Child>,
    is_stopped: bool,
}

impl Processes {
    /// Runs a compiler to its end, and returns its status and its messages.
    pub fn run(&self, command: &mut Command) -> Result<(ExitStatus, String)> {
        let mut state = self.state();
        ensure!(!state.is_stopped, "the build was stopped");
        let child =
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
        let mut child =
            child.with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let id = child.id();
        let mut stderr = child.stderr.take().expect("it is piped");
        state.running.insert(id, child);
        drop(state);

        let mut messages = Vec::new();
        stderr.read_to_end(&mut messages)?;
        let mut child = self.state().running.remove(&id).expect("only this call removes it");
        let status = child.wait()?;
        ensure!(!self.state().is_stopped, "the build was stopped");
        Ok((status, String::from_utf8_lossy(&messages).into()))
    }

    /// Kills the compilers that are running, and makes every later one fail.
    pub fn stop(&self) {
        self.state().is_stopped = true;
        self.kill_running();
    }

    /// Kills the compilers that are running. They fail with whatever they had said.
    pub fn kill_running(&self) {
        for child in self.state().running.values_mut() {
            child.kill().ok();
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().expect("no build panics")
    }
}
