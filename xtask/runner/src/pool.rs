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

    pub fn map<Task, Done: Send>(
        &mut self,
        tasks: impl Iterator<Item = Task> + Send,
        work: impl Fn(&mut Runner, Task) -> Result<Done> + Sync,
    ) -> Result<Vec<Done>> {
        let mut all = Vec::new();
        self.each(tasks, work, |done| {
            all.push(done);
            ControlFlow::<()>::Continue(())
        })?;
        Ok(all)
    }

    /// [`in_order`], with a runner for each job.
    pub fn each<Task, Done: Send, Last>(
        &mut self,
        tasks: impl Iterator<Item = Task> + Send,
        work: impl Fn(&mut Runner, Task) -> Result<Done> + Sync,
        take: impl FnMut(Done) -> ControlFlow<Last>,
    ) -> Result<Option<Last>> {
        parallel_for_each(&mut self.0, tasks, work, take)
    }
}
