//! What macOS tells of a running process. `procfs` has the same interface.

use crate::limits::Usage;
use rustix::process::Pid;
use std::time::Duration;

/// The length of Mach's unit of time, as a fraction of nanoseconds.
#[derive(Debug)]
#[repr(C)]
struct Timebase {
    numerator: u32,
    denominator: u32,
}

unsafe extern "C" {
    /// libc's is deprecated, in favour of another crate.
    safe fn mach_timebase_info(timebase: &mut Timebase) -> libc::c_int;
}

pub fn usage(pid: Pid) -> Usage {
    let task = task_info(pid);
    let mut timebase = Timebase { numerator: 1, denominator: 1 };
    mach_timebase_info(&mut timebase);
    let units = task.pti_total_user + task.pti_total_system;
    let cpu = Duration::from_nanos(units) * timebase.numerator / timebase.denominator;
    Usage { cpu, memory: task.pti_resident_size, ..Usage::default() }
}

/// Whether any thread in its group is running, or waiting only for a processor.
pub fn is_awake(pid: Pid) -> bool {
    list_pids(libc::proc_listpgrppids, pid).any(|member| task_info(member).pti_numrunning > 0)
}

/// macOS does not tell.
pub fn stack(_: Pid) -> Option<u64> {
    None
}

pub fn children() -> impl Iterator<Item = Pid> {
    list_pids(libc::proc_listchildpids, rustix::process::getpid())
}

type ListFn = unsafe extern "C" fn(libc::pid_t, *mut libc::c_void, libc::c_int) -> libc::c_int;

/// The first 64 processes that `list` gives for this one.
fn list_pids(list: ListFn, pid: Pid) -> impl Iterator<Item = Pid> {
    let mut pids: [libc::pid_t; 64] = [0; _];
    let out = pids.as_mut_ptr().cast();
    let size = size_of_val(&pids) as libc::c_int;
    // SAFETY: the pointer is to a live local of that size.
    unsafe { list(pid.as_raw_pid(), out, size) };
    pids.into_iter().filter_map(Pid::from_raw)
}

/// All zeros, once the process has exited.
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
