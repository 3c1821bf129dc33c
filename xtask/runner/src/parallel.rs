//! Does work in parallel, and delivers the results in order.

use anyhow::Result;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};
use std::thread;

/// Does `work` on each task, with one thread for each worker, and passes the results to `consume`
/// in the tasks' order. What `consume` sees does not depend on the number of workers.
///
/// It stops at the first error, or when `consume` breaks. Returns the value that `consume` broke
/// with, or `None` if it consumed every result.
pub fn parallel_for_each<Worker: Send, Task, Output: Send, Stop>(
    workers: &mut [Worker],
    tasks: impl Iterator<Item = Task> + Send,
    work: impl Fn(&mut Worker, Task) -> Result<Output> + Sync,
    mut consume: impl FnMut(Output) -> ControlFlow<Stop>,
) -> Result<Option<Stop>> {
    let tasks = Mutex::new(tasks.enumerate());
    let next_task = || tasks.lock().ok()?.next();
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for worker in workers {
            let sender = sender.clone();
            let work = &work;
            scope.spawn(move || {
                while let Some((index, task)) = next_task() {
                    if sender.send((index, work(worker, task))).is_err() {
                        break;
                    }
                }
            });
        }
        drop(sender);
        // A result waits here until all earlier ones have been delivered.
        let mut pending = BTreeMap::new();
        let mut next = 0;
        for (index, result) in results {
            pending.insert(index, result);
            while let Some(result) = pending.remove(&next) {
                next += 1;
                if let ControlFlow::Break(value) = consume(result?) {
                    return Ok(Some(value));
                }
            }
        }
        Ok(None)
    })
}
