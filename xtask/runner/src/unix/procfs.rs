//! Reads the state of a running process from `/proc`. `libproc` has the same interface.
//!
//! Without `/proc`, a process seems to use nothing, and the wall-clock limit stops a runaway.

use crate::limits::Usage;
use rustix::process::Pid;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The kernel sets this flag from a process's `fork` until its `exec`.
const PF_FORKNOEXEC: u64 = 0x40;

/// The fields of `/proc/PID/stat` after the name. It is empty if the file is missing.
#[derive(Debug)]
struct Stat(String);

/// Returns the CPU time and the resident memory of the process and its descendants together.
pub fn usage(pid: Pid) -> Usage {
    let stats: Vec<Stat> = family(pid).into_iter().map(Stat::of).collect();
    let largest = stats.iter().map(Stat::memory).max().unwrap_or(0);
    let memory = largest.max(stats.iter().map(Stat::own_memory).sum());
    Usage { cpu: stats.iter().map(Stat::cpu).sum(), memory, ..Usage::default() }
}

/// Returns whether any thread of the process or its descendants is running, or is waiting only for
/// a CPU or a disk.
pub fn is_awake(pid: Pid) -> bool {
    family(pid).into_iter().flat_map(threads).any(|thread| Stat::read(&thread).is_awake())
}

/// Returns whether any thread of the process or its descendants is waiting for a timer.
pub fn is_in_timed_sleep(pid: Pid) -> bool {
    let waits_in = |thread: PathBuf| fs::read_to_string(thread.join("wchan"));
    family(pid)
        .into_iter()
        .flat_map(threads)
        .flat_map(waits_in)
        .any(|call| call.contains("nanosleep"))
}

/// Returns the process, the orphans of its group, and all their descendants. A parent comes before
/// its children, so that the time of one that it has just waited for is not read twice.
fn family(leader: Pid) -> Vec<Pid> {
    let is_orphan =
        |&pid: &Pid| pid != leader && Stat::of(pid).group() == leader.as_raw_pid() as u64;
    let mut members = vec![leader];
    members.extend(children_of(rustix::process::getpid()).into_iter().filter(is_orphan));
    let mut next = 0;
    while let Some(&parent) = members.get(next) {
        members.extend(children_of(parent));
        next += 1;
    }
    members
}

fn children_of(pid: Pid) -> Vec<Pid> {
    let lists = threads(pid).flat_map(|thread| fs::read_to_string(thread.join("children")));
    let list: String = lists.collect();
    list.split_whitespace().filter_map(|child| Pid::from_raw(child.parse().ok()?)).collect()
}

/// Returns the folder of each of the process's threads.
fn threads(pid: Pid) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(format!("/proc/{}/task", pid.as_raw_pid()));
    entries.into_iter().flatten().flatten().map(|entry| entry.path())
}

pub fn stack(pid: Pid) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{}/status", pid.as_raw_pid())).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmStk:"))?;
    Some(line.trim_end_matches("kB").trim().parse::<u64>().ok()? * 1024)
}

/// Returns the launcher's child processes, even on a kernel that has no `children` files.
pub fn children() -> impl Iterator<Item = Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?));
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

    fn group(&self) -> u64 {
        self.field(5)
    }

    /// Returns the user and system time of the process, and of the children that it has waited for.
    fn cpu(&self) -> Duration {
        let ticks = (14..=17).map(|number| self.field(number)).sum();
        Duration::from_secs(ticks) / rustix::param::clock_ticks_per_second() as u32
    }

    fn memory(&self) -> u64 {
        self.field(24) * rustix::param::page_size() as u64
    }

    /// Returns the memory that it does not share with its parent. A forked process is shown with
    /// all its parent's pages, but owns at most one for each page fault that it has had.
    fn own_memory(&self) -> u64 {
        if self.field(9) & PF_FORKNOEXEC == 0 {
            return self.memory();
        }
        self.memory().min(self.field(10) * rustix::param::page_size() as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fields 4 to 25 of a line.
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
    fn a_forked_process_owns_only_the_pages_that_it_has_touched() {
        for (flags, faults, pages) in [(0, 10, 640), (0x40, 10, 10), (0x40, 9999, 640)] {
            let line = format!("42 (a) S 7 5 6 0 -1 {flags} {faults} {}640", "0 ".repeat(13));
            let bytes = pages * rustix::param::page_size() as u64;
            assert_eq!(Stat::parse(line.as_bytes()).own_memory(), bytes, "{line}");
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
