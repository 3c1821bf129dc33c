//! Describes what a program may use, and decides whether it used more.

use crate::program::ProgramKind;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::time::Duration;

/// The limits on one run. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time. The wall-clock limit is derived from it, by [`wall`](Self::wall).
    pub time: Duration,
    pub memory: u64,
    pub stack: u64,
    pub output: u64,
}

/// What a program has used. Sizes are in bytes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// The peak of resident memory, or 0 where the system does not report it.
    pub memory: u64,
    pub output: u64,
}

/// A judge's limit that is more than this machine lets any program have.
#[derive(Clone, Copy, Debug)]
pub struct MachineLimit {
    pub limit: Limit,
    /// Like `wanted`, in bytes, or in milliseconds for time.
    pub granted: u64,
    pub wanted: u64,
    /// The command or flag behind the machine's own limit.
    pub setting: &'static str,
}

/// A limit that a program can exceed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Limit {
    Time,
    /// Elapsed time, which includes sleeping and waiting.
    Wall,
    Memory,
    /// The memory limit, when it was mostly the stack that filled it.
    Stack,
    Output,
}

impl Limits {
    /// A helper may print at least this much.
    const HELPER_OUTPUT: u64 = 64 << 20;
    /// A linker is never asked for a larger stack than this. Apple's refuses more than 512 MB on
    /// Arm, and elsewhere the size is kept within 32 bits.
    pub const MAX_LINKED_STACK: u64 = if cfg!(all(target_os = "macos", target_arch = "aarch64")) {
        512 << 20
    } else {
        4095 << 20
    };

    /// Returns how much memory a program may reserve. Memory counts towards the limit only once it
    /// is touched, as on a judge, so this leaves room for a thread with a huge stack and still
    /// stops a runaway allocation.
    pub fn reservable(&self) -> u64 {
        self.memory + (2 << 30)
    }

    /// Returns the wall-clock limit. It is generous, because a busy machine stretches elapsed time.
    pub fn wall(&self) -> Duration {
        2 * self.time + Duration::from_secs(1)
    }

    /// Returns the limits for a build of the solver, given the judge's.
    pub fn for_build(self, kind: ProgramKind) -> Self {
        match kind {
            // It may never end. What it cannot finish soon is left to the judge's build, which
            // is ready by then. Its frames are large, so its stack may take all the memory.
            ProgramKind::FirstBuild => {
                Self { time: self.time / 8, stack: self.stack.max(self.memory), ..self }
            }
            // It gets only inputs on which the judge's build has ended within its limits.
            ProgramKind::Checked => {
                let stack = 4 * self.stack;
                let time = (3 * self.time).max(Duration::from_secs(1));
                Self { time, memory: self.memory + stack, stack, ..self }
            }
            ProgramKind::Submission | ProgramKind::Helper | ProgramKind::User => self,
        }
    }

    /// Returns the limits for a helper, such as a checker, which gets far more than the solver.
    pub fn for_helper(self) -> Self {
        Self {
            time: (3 * self.time).max(Duration::from_secs(2)),
            memory: self.memory.max(2 << 30),
            stack: self.stack.max(256 << 20),
            output: self.output.max(Self::HELPER_OUTPUT),
        }
    }

    /// Returns the limit that `usage` exceeds, or `None` if it is within all of them. If it exceeds
    /// several, the order is memory, output, CPU time, wall-clock time.
    pub fn exceeded_by(&self, usage: &Usage) -> Option<Limit> {
        if usage.memory > self.memory {
            Some(Limit::Memory)
        } else if usage.output > self.output {
            Some(Limit::Output)
        } else if usage.cpu > self.time {
            Some(Limit::Time)
        } else if usage.wall > self.wall() {
            Some(Limit::Wall)
        } else {
            None
        }
    }
}

impl fmt::Display for MachineLimit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (what, unit, scale) = match self.limit {
            Limit::Time | Limit::Wall => ("time", "ms", 1.0),
            Limit::Memory => ("memory", "MB", f64::from(1 << 20)),
            Limit::Stack => ("stack", "MB", f64::from(1 << 20)),
            Limit::Output => ("output", "MB", f64::from(1 << 20)),
        };
        let [granted, wanted] = [self.granted, self.wanted].map(|amount| amount as f64 / scale);
        write!(f, "this machine cannot grant the judge's {wanted:.0} {unit} of {what}, ")?;
        write!(f, "only {granted:.0} {unit} (`{}`)", self.setting)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MB: u64 = 1 << 20;

    fn limits(milliseconds: u64, memory: u64, stack: u64, output: u64) -> Limits {
        let time = Duration::from_millis(milliseconds);
        Limits { time, memory: memory * MB, stack: stack * MB, output: output * MB }
    }

    #[test]
    fn a_limit_may_be_reached_but_not_passed() {
        for (cpu, wall, memory, output, exceeded) in [
            (1000, 3000, 64 * MB, MB, None),
            (1001, 0, 0, 0, Some(Limit::Time)),
            (0, 3001, 0, 0, Some(Limit::Wall)),
            (0, 0, 64 * MB + 1, 0, Some(Limit::Memory)),
            (0, 0, 0, MB + 1, Some(Limit::Output)),
            // These exceed several limits at once.
            (1001, 3001, 0, 0, Some(Limit::Time)),
            (1001, 3001, 0, MB + 1, Some(Limit::Output)),
            (1001, 3001, 64 * MB + 1, MB + 1, Some(Limit::Memory)),
        ] {
            let cpu = Duration::from_millis(cpu);
            let usage = Usage { cpu, wall: Duration::from_millis(wall), memory, output };
            assert_eq!(limits(1000, 64, 8, 1).exceeded_by(&usage), exceeded, "{usage:?}");
        }
    }

    #[test]
    fn checked_builds_and_helpers_get_more_than_the_solver() {
        for solver in [limits(100, 64, 8, 1), limits(2000, 4096, 512, 128)] {
            for other in [solver.for_build(ProgramKind::Checked), solver.for_helper()] {
                assert!(other.time >= 2 * solver.time && other.time >= Duration::from_secs(1));
                assert!(other.memory >= solver.memory && other.stack >= solver.stack);
                assert!(other.output >= solver.output);
            }
            // Its larger stack must not eat into the memory that the solver has.
            let checked = solver.for_build(ProgramKind::Checked);
            assert!(
                checked.stack > solver.stack && checked.memory - checked.stack >= solver.memory
            );
        }
    }

    #[test]
    fn a_thread_with_a_stack_of_a_gigabyte_may_be_started() {
        assert!(limits(1000, 64, 8, 1).reservable() > (64 + 1024) * MB);
    }

    #[test]
    fn a_machine_limit_is_shown_in_its_own_unit() {
        for (limit, granted, wanted, amounts) in [
            (Limit::Stack, 8 * MB, 256 * MB, "256 MB of stack, only 8 MB"),
            (Limit::Time, 1000, 2500, "2500 ms of time, only 1000 ms"),
        ] {
            let text = MachineLimit { limit, granted, wanted, setting: "ulimit" }.to_string();
            assert!(text.contains(amounts), "{text}");
        }
    }
}
