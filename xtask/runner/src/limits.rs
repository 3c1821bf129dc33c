//! Describes what a program may use, and decides whether it used more.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::time::Duration;

/// Sizes are in bytes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// Of the processor, where the system reports it.
    pub time: Duration,
    pub memory: u64,
    pub stack: u64,
    pub output: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// The peak, or 0 where the system does not report it.
    pub memory: u64,
    pub output: u64,
}

/// A limit that is more than this machine lets any program have.
#[derive(Clone, Copy, Debug)]
pub struct MachineLimit {
    pub limit: Limit,
    /// In bytes, or for time in milliseconds.
    pub granted: u64,
    pub wanted: u64,
    /// The shell command that shows the machine's own limit.
    pub setting: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Limit {
    Time,
    /// Sleeping and waiting count here.
    Wall,
    Memory,
    /// The memory limit too, if it was the stack that filled it.
    Stack,
    Output,
}

impl Limits {
    pub const OUTPUT: u64 = 64 << 20;
    /// The most that a linker is asked for. Apple's refuses more than 512 MB on Arm, and elsewhere
    /// the size is kept within 32 bits.
    pub const MAX_LINKED_STACK: u64 = if cfg!(all(target_os = "macos", target_arch = "aarch64")) {
        512 << 20
    } else {
        4095 << 20
    };

    /// Memory counts once it is touched, as on a judge. This much may be reserved, which leaves room
    /// for a thread with a huge stack and still stops a runaway.
    pub fn reservable(&self) -> u64 {
        self.memory + (2 << 30)
    }

    /// Generous, because a busy machine stretches wall time.
    pub fn wall(&self) -> Duration {
        2 * self.time + Duration::from_secs(1)
    }

    /// Checks cost time, and unoptimised code has larger frames.
    pub fn for_checks(self) -> Self {
        let stack = 4 * self.stack;
        Self {
            time: (2 * self.time).max(Duration::from_secs(1)),
            memory: self.memory + stack,
            stack,
            ..self
        }
    }

    /// Far more room than the solver gets.
    pub fn for_helper(self) -> Self {
        Self {
            time: (3 * self.time).max(Duration::from_secs(2)),
            memory: self.memory.max(2 << 30),
            stack: self.stack.max(256 << 20),
            output: self.output.max(Self::OUTPUT),
        }
    }

    pub fn exceeded_by(&self, usage: &Usage) -> Option<Limit> {
        let checks = [
            (usage.memory > self.memory, Limit::Memory),
            (usage.output > self.output, Limit::Output),
            (usage.cpu > self.time, Limit::Time),
            (usage.wall > self.wall(), Limit::Wall),
        ];
        checks.into_iter().find_map(|(over, limit)| over.then_some(limit))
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
