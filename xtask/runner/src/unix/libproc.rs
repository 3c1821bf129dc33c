//! Reads the state of a running process on macOS. `procfs` has the same interface.

use crate::limits::Usage;
use rustix::process::Pid;
use std::time::Duration;

/// Mach's unit of time lasts `numerator / denominator` nanoseconds.
#[derive(Debug)]
#[repr(C)]
struct Timebase {
    numerator: u32,
    denominator: u32,
}

unsafe extern "C" {
    /// Declared here because libc has deprecated its own declaration.
    safe fn mach_timebase_info(timebase: &mut Timebase) -> libc::c_int;
}

/// Returns the CPU time and the resident memory of the running processes in the process's group.
pub fn usage(pid: Pid) -> Usage {
    let tasks: Vec<_> = list_pids(libc::proc_listpgrppids, pid).map(task_info).collect();
    let mut timebase = Timebase { numerator: 1, denominator: 1 };
    mach_timebase_info(&mut timebase);
    let units = tasks.iter().map(|task| task.pti_total_user + task.pti_total_system).sum();
    let cpu = Duration::from_nanos(units) * timebase.numerator / timebase.denominator;
    let memory = tasks.iter().map(|task| task.pti_resident_size).sum();
    Usage { cpu, memory, ..Usage::default() }
}

/// Returns whether any thread in the process's group is running, or is waiting only for a CPU.
pub fn is_awake(pid: Pid) -> bool {
    list_pids(libc::proc_listpgrppids, pid).any(|member| task_info(member).pti_numrunning > 0)
}

/// Returns `None`, since macOS does not report the size of a stack.
pub fn stack(_: Pid) -> Option<u64> {
    None
}

/// Returns the launcher's child processes.
pub fn children() -> impl Iterator<Item = Pid> {
    list_pids(libc::proc_listchildpids, rustix::process::getpid())
}

type ListFn = unsafe extern "C" fn(libc::pid_t, *mut libc::c_void, libc::c_int) -> libc::c_int;

/// Returns the first 64 processes that `list` gives for `pid`.
fn list_pids(list: ListFn, pid: Pid) -> impl Iterator<Item = Pid> {
    let mut pids: [libc::pid_t; 64] = [0; _];
    let out = pids.as_mut_ptr().cast();
    let size = size_of_val(&pids) as libc::c_int;
    // SAFETY: the pointer is to a live local of that size.
    unsafe { list(pid.as_raw_pid(), out, size) };
    pids.into_iter().filter_map(Pid::from_raw)
}

/// Returns the process's counters, which are all zero once it has exited.
fn task_info(pid: Pid) -> libc::proc_taskinfo {
    // SAFETY: the structure is plain integers, and the pointer is to a live local of that size.
    unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        let out = (&raw mut task).cast();
        let size = size_of_val(&task) as libc::c_int;
        libc::proc_pidinfo(pid.as_raw_pid(), libc::PROC_PIDTASKINFO, 0, out, size);
        task
    }
}
