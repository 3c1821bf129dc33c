//! Does work in parallel, and delivers the results in order.

use anyhow::Result;
use std::collections::HashMap;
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
    // A result waits here until all earlier ones have been delivered. The channel only says that one
    // has come, since a channel for each type of result is slow to compile.
    let pending = Mutex::new(HashMap::new());
    let pending = || pending.lock().expect("nothing panics under this lock");
    let keep = |index, result| pending().insert(index, result);
    let take = |index| pending().remove(&index);
    thread::scope(|scope| {
        let (sender, arrivals) = mpsc::channel();
        for worker in workers {
            let sender = sender.clone();
            let work = &work;
            scope.spawn(move || {
                while let Some((index, task)) = next_task() {
                    keep(index, work(worker, task));
                    if sender.send(()).is_err() {
                        break;
                    }
                }
            });
        }
        drop(sender);
        let mut next = 0;
        for () in arrivals {
            while let Some(result) = take(next) {
                next += 1;
                if let ControlFlow::Break(value) = consume(result?) {
                    return Ok(Some(value));
                }
            }
        }
        Ok(None)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use anyhow::ensure;
    use std::sync::Barrier;

    #[test]
    fn results_keep_their_order_when_the_first_task_finishes_late() {
        // Task 0 waits for task 3, so the other worker has finished tasks 1 and 2 before it.
        let barrier = Barrier::new(2);
        let work = |_: &mut (), task| {
            if task == 0 || task == 3 {
                barrier.wait();
            }
            Ok(task)
        };
        let mut seen = Vec::new();
        let stop = parallel_for_each(&mut [(); 2], 0..6, work, |task| {
            seen.push(task);
            ControlFlow::<()>::Continue(())
        });
        assert_eq!(stop.unwrap(), None);
        assert_eq!(seen, [0, 1, 2, 3, 4, 5]);
    }

    #[test]
    fn the_first_break_or_error_ends_an_endless_list_of_tasks() {
        for workers in [1, 2, 8] {
            for (break_at, fail_from, expected) in [(3, 4, Ok(Some(3))), (5, 4, Err("task 4"))] {
                let work = |_: &mut (), task: u64| {
                    ensure!(task < fail_from, "task {task}");
                    Ok(task)
                };
                let mut seen = Vec::new();
                let stop = parallel_for_each(&mut vec![(); workers], 0.., work, |task| {
                    seen.push(task);
                    if task == break_at {
                        ControlFlow::Break(task)
                    } else {
                        ControlFlow::Continue(())
                    }
                });
                assert_eq!(stop.map_err(|it| it.to_string()), expected.map_err(String::from));
                assert_eq!(seen, [0, 1, 2, 3]);
            }
        }
    }
}
