//! Starts, measures and kills processes on Unix. `windows` has the same interface.

#[cfg(target_os = "linux")]
pub mod landlock;
#[cfg(target_os = "linux")]
pub mod seccomp;
#[cfg_attr(target_os = "macos", path = "libproc.rs")]
#[cfg_attr(not(target_os = "macos"), path = "procfs.rs")]
mod system;

use crate::limits::{Limit, Limits, MachineLimit, Usage};
use crate::run::Exit;
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{ChildStderr, Command, ExitStatus};
use std::time::Duration;

/// `ru_maxrss` counts in units of this many bytes.
const RSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

/// A child process. To be killed, it must lead a process group of its own.
#[derive(Debug)]
pub struct Process {
    pid: Pid,
    /// On Linux, this pidfd becomes readable when the process exits.
    exited: Option<OwnedFd>,
}

/// Returns the command that runs `script` in the system's shell.
pub fn shell(script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", script]);
    command
}

/// Returns this process's stdout as a file.
pub fn stdout() -> io::Result<File> {
    Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
}

/// Makes the calling thread, and the processes that it starts, give way to other work. It cannot be
/// undone, so the thread must run no solver. Only Linux has a priority for each thread.
pub fn lower_thread_priority() {
    // This halves its share of a core. A larger step would starve it on a busy machine.
    #[cfg(target_os = "linux")]
    process::nice(3).ok();
}

/// Makes the launcher the parent of any descendant whose own parent dies, so that [`kill_orphans`]
/// finds it. Only Linux can do this.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    process::set_child_subreaper(Some(process::getpid())).ok();
}

/// Kills and reaps all the launcher's children, and then the children that it adopts from them.
pub fn kill_orphans() {
    // The wait fails once we have no children.
    while let Ok(reaped) = process::wait(WaitOptions::NOHANG) {
        if reaped.is_some() {
            continue;
        }
        for child in system::children() {
            process::kill_process(child, Signal::KILL).ok();
        }
    }
}

/// Returns this machine's hard limits that are lower than `limits`.
pub fn machine_limits_below(limits: &Limits) -> Vec<MachineLimit> {
    let milliseconds = limits.time.as_millis() as u64;
    let hard_limit = |resource| process::getrlimit(resource).maximum.unwrap_or(u64::MAX);
    let (stack, stack_setting) = if cfg!(target_os = "macos") {
        (Limits::MAX_LINKED_STACK, "ld -stack_size")
    } else {
        (hard_limit(Resource::Stack), "ulimit -Hs")
    };
    [
        (Limit::Stack, stack, limits.stack, stack_setting),
        (Limit::Memory, hard_limit(Resource::Data), limits.memory, "ulimit -Hd"),
        (Limit::Memory, hard_limit(Resource::As), limits.memory, "ulimit -Hv"),
        (Limit::Output, hard_limit(Resource::Fsize), limits.output, "ulimit -Hf"),
        (Limit::Time, hard_limit(Resource::Cpu).saturating_mul(1000), milliseconds, "ulimit -Ht"),
    ]
    .into_iter()
    .map(|(limit, granted, wanted, setting)| MachineLimit { limit, granted, wanted, setting })
    .filter(|limit| limit.granted < limit.wanted)
    .collect()
}

/// Sleeps for `timeout`. On Linux it returns as soon as one of the processes exits.
pub fn wait_for_any(processes: &[&Process], timeout: Duration) {
    let exits = processes.iter().filter_map(|process| process.exited.as_ref());
    let mut exits: Vec<PollFd> = exits.map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
    rustix::event::poll(&mut exits, Timespec::try_from(timeout).ok().as_ref()).ok();
}

impl Process {
    /// Starts the command under the limits, and returns it with its stderr if that is piped.
    pub fn spawn(mut command: Command, limits: Limits) -> io::Result<(Self, Option<ChildStderr>)> {
        // SAFETY: `set_resource_limits` makes only system calls, and neither allocates nor locks.
        let mut child =
            unsafe { command.pre_exec(move || set_resource_limits(&limits)) }.spawn()?;
        let pid = Pid::from_child(&child);
        #[cfg(target_os = "linux")]
        let exited = process::pidfd_open(pid, process::PidfdFlags::empty()).ok();
        #[cfg(not(target_os = "linux"))]
        let exited = None;
        Ok((Self { pid, exited }, child.stderr.take()))
    }

    /// Returns the exit and the final usage, or `None` if the process is still running. Once it has
    /// exited, the rest of its group is killed, and their time counts as its own.
    pub fn try_wait(&mut self) -> io::Result<Option<(Exit, Usage)>> {
        let Some((exit, mut usage)) = reap(self.pid.as_raw_pid(), libc::WNOHANG)? else {
            return Ok(None);
        };
        self.kill();
        while let Ok(Some((_, orphan))) = reap(-self.pid.as_raw_pid(), 0) {
            usage.cpu += orphan.cpu;
            usage.memory = usage.memory.max(orphan.memory);
        }
        Ok(Some((exit, usage)))
    }

    /// Returns the CPU time and the resident memory of the running process and its descendants.
    pub fn usage(&self) -> Usage {
        system::usage(self.pid)
    }

    /// Returns whether the process or a descendant is working, rather than sleeping or waiting for
    /// input.
    pub fn is_awake(&self) -> bool {
        system::is_awake(self.pid)
    }

    /// Returns whether the process or a descendant is in a `sleep`, and so not waiting for input.
    #[cfg(target_os = "linux")]
    pub fn is_in_timed_sleep(&self) -> bool {
        system::is_in_timed_sleep(self.pid)
    }

    /// Returns the size in bytes of the main thread's stack, or `None` if the system does not
    /// report it.
    pub fn stack(&self) -> Option<u64> {
        system::stack(self.pid)
    }

    /// Kills the process and the rest of its group.
    pub fn kill(&mut self) {
        process::kill_process_group(self.pid, Signal::KILL).ok();
    }
}

/// Waits for the child `target`, or for any child in the group `-target`. It calls libc, because
/// only `wait4` gives one child's own usage and rustix does not have it.
fn reap(target: libc::pid_t, options: libc::c_int) -> io::Result<Option<(Exit, Usage)>> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, and the pointers are to live locals.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(target, &mut status, options, &mut usage), usage)
    };
    match pid {
        ..0 => return Err(io::Error::last_os_error()),
        0 => return Ok(None),
        _ => {}
    }
    let status = ExitStatus::from_raw(status);
    let exit = status.code().map_or(Exit::Signal(status.signal().unwrap_or(0)), Exit::Status);
    let time = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
    let cpu = time(usage.ru_utime) + time(usage.ru_stime);
    let memory = usage.ru_maxrss as u64 * RSS_UNIT;
    Ok(Some((exit, Usage { cpu, memory, ..Usage::default() })))
}

/// Sets the child's soft limits, as far as the hard ones allow. It runs between fork and exec.
fn set_resource_limits(limits: &Limits) -> io::Result<()> {
    let caps = [
        (Resource::Stack, limits.stack),
        (Resource::Data, limits.reservable()),
        (Resource::Fsize, limits.output + 1),
        (Resource::Core, 0),
        (Resource::As, u64::MAX),
        (Resource::Cpu, u64::MAX),
    ];
    for (resource, cap) in caps {
        let maximum = process::getrlimit(resource).maximum;
        let current = if cap < maximum.unwrap_or(u64::MAX) { Some(cap) } else { maximum };
        // If the system refuses, polling still enforces the limits on time, memory and output.
        process::setrlimit(resource, Rlimit { current, maximum }).ok();
    }
    // This ends the child even if the launcher is killed.
    #[cfg(target_os = "linux")]
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    Ok(())
}
