//! Runs in parallel, results in order.

use crate::parallel::parallel_for_each;
use crate::runner::{JobSender, Runner};
use anyhow::Result;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::thread;

/// Each job holds three files open, and macOS allows 256.
const MAX_JOBS: usize = 64;

#[derive(Debug)]
pub struct Pool(Vec<Runner>);

/// Lets another thread stop a pool for good: its programs are killed, and every run fails.
#[derive(Debug)]
pub struct Stopper(Vec<JobSender>);

impl Stopper {
    pub fn stop(&self) {
        self.0.iter().for_each(JobSender::close);
    }
}

impl Pool {
    pub fn cores() -> NonZeroUsize {
        thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
    }

    pub fn new(jobs: NonZeroUsize) -> Result<Self> {
        (0..jobs.get().min(MAX_JOBS)).map(|_| Runner::new()).collect::<Result<_>>().map(Self)
    }

    pub fn runner(&mut self) -> &mut Runner {
        &mut self.0[0]
    }

    pub fn stopper(&self) -> Stopper {
        Stopper(self.0.iter().map(|runner| runner.jobs.clone()).collect())
    }

    pub fn map<Task, Output: Send>(
        &mut self,
        tasks: impl Iterator<Item = Task> + Send,
        work: impl Fn(&mut Runner, Task) -> Result<Output> + Sync,
    ) -> Result<Vec<Output>> {
        let mut outputs = Vec::new();
        self.each(tasks, work, |output| {
            outputs.push(output);
            ControlFlow::<()>::Continue(())
        })?;
        Ok(outputs)
    }

    /// [`in_order`], with a runner for each job.
    pub fn each<Task, Output: Send, Stop>(
        &mut self,
        tasks: impl Iterator<Item = Task> + Send,
        work: impl Fn(&mut Runner, Task) -> Result<Output> + Sync,
        consume: impl FnMut(Output) -> ControlFlow<Stop>,
    ) -> Result<Option<Stop>> {
        parallel_for_each(&mut self.0, tasks, work, consume)
    }
}
