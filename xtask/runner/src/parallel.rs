//! Does work in parallel, and delivers the results in order.

use anyhow::Result;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};
use std::thread;

/// Has the workers do the `work` on each task, and gives the results to `take` in the tasks' order,
/// until it breaks. What `take` sees does not depend on the number of workers.
pub fn parallel_for_each<Worker: Send, Task, Done: Send, Last>(
    workers: &mut [Worker],
    tasks: impl Iterator<Item = Task> + Send,
    work: impl Fn(&mut Worker, Task) -> Result<Done> + Sync,
    mut take: impl FnMut(Done) -> ControlFlow<Last>,
) -> Result<Option<Last>> {
    let tasks = Mutex::new(tasks.enumerate());
    let next_task = || tasks.lock().ok()?.next();
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for worker in workers {
            let (sender, work) = (sender.clone(), &work);
            scope.spawn(move || {
                while let Some((index, task)) = next_task() {
                    if sender.send((index, work(worker, task))).is_err() {
                        break;
                    }
                }
            });
        }
        drop(sender);
        let (mut early, mut next) = (BTreeMap::new(), 0);
        for (index, result) in results {
            early.insert(index, result);
            while let Some(result) = early.remove(&next) {
                next += 1;
                if let ControlFlow::Break(last) = take(result?) {
                    return Ok(Some(last));
                }
            }
        }
        Ok(None)
    })
}
