//! Runs programs in parallel, with one runner for each thread.

use crate::parallel::parallel_for_each;
use crate::runner::{JobSender, Runner};
use anyhow::Result;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::thread;

/// A pool has at most this many runners, since each holds files open and macOS allows only 256.
const MAX_JOBS: usize = 64;

/// A pool holds at least one runner.
#[derive(Debug)]
pub struct Pool(Vec<Runner>);

/// A stopper lets another thread stop a pool for good.
#[derive(Debug)]
pub struct Stopper(Vec<JobSender>);

impl Stopper {
    /// Kills the pool's programs, and makes every later run fail.
    pub fn stop(&self) {
        self.0.iter().for_each(JobSender::close);
    }
}

impl Pool {
    /// Returns the number of CPU cores, which is the usual size of a pool.
    pub fn cores() -> NonZeroUsize {
        thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
    }

    pub fn new(jobs: NonZeroUsize) -> Result<Self> {
        (0..jobs.get().min(MAX_JOBS)).map(|_| Runner::new()).collect::<Result<_>>().map(Self)
    }

    /// Returns a runner for work that is not parallel.
    pub fn runner(&mut self) -> &mut Runner {
        &mut self.0[0]
    }

    pub fn stopper(&self) -> Stopper {
        Stopper(self.0.iter().map(|runner| runner.jobs.clone()).collect())
    }

    /// Does `work` on every task in parallel, and returns the results in the tasks' order.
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

    /// Calls [`parallel_for_each`] with the pool's runners as the workers.
    pub fn each<Task, Output: Send, Stop>(
        &mut self,
        tasks: impl Iterator<Item = Task> + Send,
        work: impl Fn(&mut Runner, Task) -> Result<Output> + Sync,
        consume: impl FnMut(Output) -> ControlFlow<Stop>,
    ) -> Result<Option<Stop>> {
        parallel_for_each(&mut self.0, tasks, work, consume)
    }
}
