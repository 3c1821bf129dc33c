//! Whether a run ended well, and if not, why.

use super::outcome::{Failure, Outcome};
use xtask_runner::{Exit, Job, Limit, Limits, ProgramKind, Run};

/// Makes a solver's outcome, as far as that does not depend on what it printed.
pub fn outcome_from_exit(
    job: &Job,
    run: Run,
    input: Vec<u8>,
    expected: Option<Vec<u8>>,
) -> Outcome {
    let mut failure = of(&run, &job.limits);
    // Where the linker sets the stack, a program that we did not link has one of its own.
    let has_own_stack =
        job.program.kind == ProgramKind::User && cfg!(any(windows, target_os = "macos"));
    if has_own_stack && matches!(failure, Some(Failure::Stack(_))) {
        failure = Some(Failure::Crash(run.exit));
    }
    Outcome::new(input, expected, run, failure)
}

/// Tells how a run went wrong, or returns `None` if it ended well.
pub fn of(run: &Run, limits: &Limits) -> Option<Failure> {
    if let Some(limit) = run.exceeded {
        return Some(over_limit(limit, run, limits));
    }
    if run.exit == Exit::Status(0) {
        return run.missing_file.clone().map(Failure::MissingFile);
    }
    if allocation_failed(&run.stderr) {
        return Some(Failure::Allocation);
    }
    Some(match stack_overflow(&run.stderr) {
        Some(line) if line.contains("thread 'main'") => Failure::Stack(limits.stack),
        Some(_) => Failure::ThreadStack,
        None => Failure::Crash(run.exit),
    })
}

/// Tells whether a helper's work died in a thread, as in one for a large stack, whose result `main`
/// then ignored. Its status says nothing of that.
pub fn has_dead_thread(run: &Run) -> bool {
    let is_panic = |line: &str| line.starts_with("thread '") && line.contains(" panicked at ");
    run.stderr.lines().any(|line| is_panic(line) && !line.starts_with("thread 'main'"))
}

fn over_limit(limit: Limit, run: &Run, limits: &Limits) -> Failure {
    match limit {
        Limit::Time => Failure::Time(limits.time),
        Limit::Wall if run.is_deadlock() => Failure::Deadlock(limits.wall()),
        Limit::Wall => Failure::Wall(limits.wall()),
        Limit::Memory if stack_overflow(&run.stderr).is_none() => Failure::Memory(limits.memory),
        Limit::Memory | Limit::Stack => Failure::StackMemory(limits.memory),
        Limit::Output => Failure::Output(limits.output),
    }
}

/// Tells whether Rust, C++ or Python ended for lack of memory. Only their last words show it, since
/// a stack overflow aborts with the same signal.
fn allocation_failed(stderr: &str) -> bool {
    let signs = ["memory allocation of", "std::bad_alloc", "MemoryError"];
    stderr.lines().rev().take(2).any(|line| signs.iter().any(|sign| line.contains(sign)))
}

/// Finds the line in which Rust reports a stack overflow.
fn stack_overflow(stderr: &str) -> Option<&str> {
    stderr.lines().rev().take(3).find(|line| line.ends_with("has overflowed its stack"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;
    use xtask_runner::Usage;

    #[test]
    fn a_limit_comes_first_and_then_the_last_words() {
        let limits = Limits { time: Duration::from_secs(1), memory: 256, stack: 8, output: 64 };
        let abort = Exit::Signal(6);
        let overflow = "thread 'main' (7) has overflowed its stack\nfatal runtime error";
        for (exceeded, exit, stderr, failure) in [
            (None, Exit::Status(0), "memory allocation of 8 bytes failed", None),
            (None, Exit::Status(3), "", Some(Failure::Crash(Exit::Status(3)))),
            (Some(Limit::Time), Exit::Status(0), "", Some(Failure::Time(limits.time))),
            (Some(Limit::Wall), abort, "", Some(Failure::Wall(Duration::from_secs(3)))),
            (Some(Limit::Output), abort, overflow, Some(Failure::Output(64))),
            (Some(Limit::Memory), abort, "", Some(Failure::Memory(256))),
            (Some(Limit::Memory), abort, overflow, Some(Failure::StackMemory(256))),
            (None, abort, overflow, Some(Failure::Stack(8))),
            (
                None,
                abort,
                "thread '<unknown>' has overflowed its stack",
                Some(Failure::ThreadStack),
            ),
            (None, abort, "  what():  std::bad_alloc", Some(Failure::Allocation)),
            (None, abort, "MemoryError\nis\nlong past", Some(Failure::Crash(abort))),
        ] {
            let run = Run {
                exit,
                usage: Usage::default(),
                exceeded,
                stdout: Vec::new(),
                interaction: None,
                missing_file: None,
                stderr: stderr.into(),
            };
            assert_eq!(of(&run, &limits), failure, "{exceeded:?} {stderr}");
        }
    }
}
