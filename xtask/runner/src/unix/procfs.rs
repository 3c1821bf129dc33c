//! Reads the state of a running process from `/proc`. `libproc` has the same interface.
//!
//! Without `/proc`, a process seems to use nothing, and the wall-clock limit stops a runaway.

use crate::limits::Usage;
use rustix::process::Pid;
use std::fs;
use std::path::Path;
use std::time::Duration;

/// This holds the fields of `/proc/PID/stat` after the name. It is empty if the file is missing.
#[derive(Debug)]
struct Stat(String);

pub fn usage(pid: Pid) -> Usage {
    let stat = Stat::of(pid);
    Usage { cpu: stat.cpu(), memory: stat.memory(), ..Usage::default() }
}

/// Returns whether any thread of the process or its descendants is running, or is waiting only for
/// a CPU or a disk.
pub fn is_awake(pid: Pid) -> bool {
    let mut pids = vec![pid.as_raw_pid().to_string()];
    while let Some(pid) = pids.pop() {
        for thread in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
            if Stat::read(&thread.path()).is_awake() {
                return true;
            }
            let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            pids.extend(children.split_whitespace().map(String::from));
        }
    }
    false
}

pub fn stack(pid: Pid) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{}/status", pid.as_raw_pid())).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmStk:"))?;
    Some(line.trim_end_matches("kB").trim().parse::<u64>().ok()? * 1024)
}

/// Returns the launcher's child processes.
pub fn children() -> impl Iterator<Item = Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = entries.filter_map(|it| Pid::from_raw(it.file_name().to_str()?.parse().ok()?));
    pids.filter(|&pid| Stat::of(pid).parent() == u64::from(std::process::id()))
}

impl Stat {
    fn of(pid: Pid) -> Self {
        Self::read(format!("/proc/{}", pid.as_raw_pid()).as_ref())
    }

    fn read(folder: &Path) -> Self {
        Self::parse(&fs::read(folder.join("stat")).unwrap_or_default())
    }

    /// Skips to the last `)`, since the program's name may hold any bytes, even spaces and `)`.
    fn parse(line: &[u8]) -> Self {
        Self(String::from_utf8_lossy(line).rsplit(')').next().unwrap_or("").into())
    }

    fn is_awake(&self) -> bool {
        matches!(self.0.split_whitespace().next(), Some("R" | "D"))
    }

    /// Returns a numeric field, or 0 if it is missing. Fields are numbered as in proc(5), where the
    /// one after the name is the third.
    fn field(&self, number: usize) -> u64 {
        self.0.split_whitespace().nth(number - 3).and_then(|field| field.parse().ok()).unwrap_or(0)
    }

    fn parent(&self) -> u64 {
        self.field(4)
    }

    /// Returns the user and system time of the process, and of the children that it has waited for.
    fn cpu(&self) -> Duration {
        let ticks = (14..=17).map(|number| self.field(number)).sum();
        Duration::from_secs(ticks) / rustix::param::clock_ticks_per_second() as u32
    }

    fn memory(&self) -> u64 {
        self.field(24) * rustix::param::page_size() as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// These are fields 4 to 25 of a line.
    const NUMBERS: &[u8] = b"77 5 6 0 -1 9 10 11 12 13 100 20 3 1 20 0 1 0 22 23 640 25\n";

    #[test]
    fn the_fields_are_found_whatever_the_programs_name() {
        for name in [&b"main"[..], b"a b", b"a) R 1 (b", b"\xe4\xb8"] {
            let stat = Stat::parse(&[b"42 (", name, b") S ", NUMBERS].concat());
            let tick = Duration::from_secs(1) / rustix::param::clock_ticks_per_second() as u32;
            assert_eq!(stat.parent(), 77);
            assert_eq!(stat.cpu(), 124 * tick);
            assert_eq!(stat.memory(), 640 * rustix::param::page_size() as u64);
            assert!(!stat.is_awake());
        }
    }

    #[test]
    fn running_and_waiting_for_a_disk_are_awake() {
        for (state, is_awake) in [("R", true), ("D", true), ("S", false), ("Z", false)] {
            let line = format!("42 (main) {state} 77");
            assert_eq!(Stat::parse(line.as_bytes()).is_awake(), is_awake, "{state}");
        }
    }

    #[test]
    fn a_process_that_is_gone_uses_nothing() {
        let stat = Stat::parse(b"");
        assert_eq!((stat.cpu(), stat.memory(), stat.is_awake()), (Duration::ZERO, 0, false));
    }
}
