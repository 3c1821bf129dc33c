//! Does work in parallel, and delivers the results in order.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::{Mutex, mpsc};
use std::thread;

/// The outputs of some tasks, in the tasks' order. Each comes as soon as it is ready.
pub type InOrder<'a, Output> = &'a mut dyn Iterator<Item = Output>;

/// Does `work` on each task, with one thread for each worker, while `consume` reads the outputs.
/// What it reads does not depend on the number of workers. Once it returns, no more tasks start.
pub fn in_order<Worker: Send, Task, Output: Send, End>(
    workers: &mut [Worker],
    tasks: impl Iterator<Item = Task> + Send,
    work: impl Fn(&mut Worker, Task) -> Output + Sync,
    consume: impl FnOnce(InOrder<Output>) -> End,
) -> End {
    // One worker does not run ahead of `consume`, so that only one thing runs at a time.
    if let [worker] = workers {
        return consume(&mut tasks.map(|task| work(worker, task)));
    }
    let tasks = Mutex::new(tasks.enumerate());
    let next_task = || tasks.lock().ok()?.next();
    // The channel carries only indexes. One for each type of output would be 6% of xtask's code to compile.
    let outputs = Mutex::new(HashMap::new());
    let finished = || outputs.lock().expect("no task runs under this lock");
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for worker in workers {
            let sender = sender.clone();
            let work = &work;
            scope.spawn(move || {
                while let Some((index, task)) = next_task() {
                    let output = work(worker, task);
                    finished().insert(index, output);
                    if sender.send(index).is_err() {
                        break;
                    }
                }
            });
        }
        drop(sender);

        consume(&mut (0..).map_while(|index| {
            while !finished().contains_key(&index) {
                receiver.recv().ok()?;
            }
            finished().remove(&index)
        }))
    })
}

/// Calls [`in_order`] for work that needs nothing but a thread.
pub fn map_in_order<Task, Output: Send>(
    threads: NonZeroUsize,
    tasks: impl Iterator<Item = Task> + Send,
    work: impl Fn(Task) -> Output + Sync,
    consume: impl FnOnce(InOrder<Output>),
) {
    in_order(&mut vec![(); threads.get()], tasks, |(), task| work(task), consume);
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Barrier;

    #[test]
    fn outputs_keep_their_order_when_the_first_task_finishes_late() {
        // Task 0 waits for task 3, so the other worker has finished tasks 1 and 2 before it.
        let barrier = Barrier::new(2);
        let work = |_: &mut (), task| {
            if task == 0 || task == 3 {
                barrier.wait();
            }
            task
        };
        let seen: Vec<u8> = in_order(&mut [(); 2], 0..6, work, |outputs| outputs.collect());
        assert_eq!(seen, [0, 1, 2, 3, 4, 5]);
    }

    #[test]
    fn a_return_ends_an_endless_list_of_tasks() {
        for workers in [1, 2, 8] {
            let work = |_: &mut (), task: u64| task;
            let seen: Vec<u64> =
                in_order(&mut vec![(); workers], 0.., work, |outputs| outputs.take(4).collect());
            assert_eq!(seen, [0, 1, 2, 3]);
        }
    }

    #[test]
    fn one_worker_starts_a_task_only_when_its_output_is_wanted() {
        let log = Mutex::new(String::new());
        let note = |letter| log.lock().unwrap().push(letter);
        in_order(&mut [()], 0..3, |_, _| note('w'), |outputs| outputs.for_each(|()| note('c')));
        assert_eq!(*log.lock().unwrap(), "wcwcwc");
    }
}
