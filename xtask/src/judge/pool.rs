//! Runs programs in parallel, with one runner for each thread.

use super::parallel::{InOrder, in_order};
use anyhow::Result;
use std::num::NonZeroUsize;
use std::thread;
use xtask_runner::{CancelToken, Runner};

/// Each runner holds files open, and macOS allows only 256.
const MAX_JOBS: usize = 64;

/// One runner or more.
#[derive(Debug)]
pub struct Pool(Vec<Runner>);

impl Pool {
    pub fn cores() -> NonZeroUsize {
        thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
    }

    /// Starts a runner for each core.
    pub fn new(cancel: &CancelToken) -> Result<Self> {
        Self::with_jobs(Self::cores(), cancel)
    }

    pub fn with_jobs(jobs: NonZeroUsize, cancel: &CancelToken) -> Result<Self> {
        let runners = (0..jobs.get().min(MAX_JOBS)).map(|_| Runner::new(cancel));
        Ok(Self(runners.collect::<Result<_>>()?))
    }

    pub fn runners(&mut self) -> &mut [Runner] {
        &mut self.0
    }

    /// Returns a runner for work that is not parallel.
    pub fn runner(&mut self) -> &mut Runner {
        &mut self.0[0]
    }

    /// Calls [`in_order`] with the runners as the workers.
    pub fn run<Task, Output: Send, End>(
        &mut self,
        tasks: impl Iterator<Item = Task> + Send,
        work: impl Fn(&mut Runner, Task) -> Result<Output> + Sync,
        consume: impl FnOnce(InOrder<Result<Output>>) -> Result<End>,
    ) -> Result<End> {
        in_order(&mut self.0, tasks, work, consume)
    }
}
