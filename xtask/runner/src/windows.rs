//! Starts, measures and kills processes on Windows. `unix` has the same interface.
//!
//! A program runs in a job object of its own, with all that it starts. Windows kills a job object's
//! processes when its last handle closes, so they end however the launcher does. The size of the
//! stack is set by the linker, not here.

use crate::limits::{Limits, MachineLimit, Usage};
use crate::run::Exit;
use std::cell::Cell;
use std::fs::File;
use std::os::windows::io::{AsHandle, AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, ChildStderr, Command};
use std::time::{Duration, Instant};
use std::{io, mem, ptr, thread};
use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_JOB_MEMORY, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_SUSPENDED, GetCurrentProcess, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION,
    WaitForMultipleObjects,
};
use windows_sys::Win32::System::WindowsProgramming::QueryProcessCycleTime;
use windows_sys::core::BOOL;

/// At most this many of a program's processes are measured.
const MAX_MEMBERS: usize = 64;
/// Killed processes get this long to release their files.
const KILL_TIMEOUT: Duration = Duration::from_secs(1);

#[link(name = "ntdll")]
unsafe extern "system" {
    /// Resumes a suspended process. `ResumeThread` would need a handle that `std` does not expose.
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

#[derive(Debug)]
pub struct Process {
    child: Child,
    job: JobObject,
    /// The number of CPU cycles that its processes had used at the last poll.
    cycles: Cell<u64>,
}

#[derive(Debug)]
struct JobObject(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for more than one process.
#[derive(Debug)]
#[repr(C)]
struct ProcessIdList {
    assigned: u32,
    listed: u32,
    ids: [usize; MAX_MEMBERS],
}

/// Returns the command that runs `script` in `cmd`. The script is passed raw, because `cmd` does
/// not follow the rules by which `Command` quotes arguments.
pub fn shell(script: &str) -> Command {
    let mut command = Command::new("cmd");
    command.raw_arg(format!("/d /s /c \"{script}\""));
    command
}

/// Returns this process's stdout as a file.
pub fn stdout() -> io::Result<File> {
    Ok(io::stdout().as_handle().try_clone_to_owned()?.into())
}

/// Does nothing, since a process does not inherit a thread's priority on Windows.
pub fn lower_thread_priority() {}

/// Puts the launcher in a job object, so that a child ends with it even before it has its own.
pub fn adopt_orphans() {
    if let Ok(job) = JobObject::new(None) {
        // SAFETY: the call takes nothing.
        job.add(unsafe { GetCurrentProcess() }).ok();
        mem::forget(job);
    }
}

/// Does nothing, since no process can leave its job object.
pub fn kill_orphans() {}

/// Returns no limits, since a program inherits none on Windows.
pub fn machine_limits_below(_: &Limits) -> Vec<MachineLimit> {
    Vec::new()
}

/// Sleeps for `timeout`, or until one of the processes exits.
pub fn wait_for_any(processes: &[&Process], timeout: Duration) {
    let handles: Vec<HANDLE> =
        processes.iter().map(|process| process.child.as_raw_handle()).collect();
    let count = handles.len() as u32;
    let milliseconds = timeout.as_millis() as u32;
    // SAFETY: there are `count` handles, and they are open.
    unsafe { WaitForMultipleObjects(count, handles.as_ptr(), false.into(), milliseconds) };
}

impl Process {
    /// Starts the command under the limits, and returns it with its stderr if that is piped. It
    /// starts suspended, so that it can do nothing outside its job object.
    pub fn spawn(mut command: Command, limits: Limits) -> io::Result<(Self, Option<ChildStderr>)> {
        let job = JobObject::new(Some(limits.reservable()))?;
        let mut child = command.creation_flags(CREATE_SUSPENDED).spawn()?;
        let handle = child.as_raw_handle();
        // SAFETY: the handle is open.
        let resume = || match unsafe { NtResumeProcess(handle) } {
            0.. => Ok(()),
            status => Err(io::Error::other(format!("it cannot be resumed ({status:#X})"))),
        };
        if let Err(error) = job.add(handle).and_then(|()| resume()) {
            child.kill().ok();
            return Err(error);
        }
        let stderr = child.stderr.take();
        Ok((Self { child, job, cycles: Cell::new(0) }, stderr))
    }

    /// Returns the exit and the final usage, or `None` if the process is still running. Once it has
    /// exited, its descendants are killed.
    pub fn try_wait(&mut self) -> io::Result<Option<(Exit, Usage)>> {
        let Some(code) = self.child.try_wait()?.and_then(|status| status.code()) else {
            return Ok(None);
        };
        let usage = self.usage();
        self.kill();
        Ok(Some((Exit::on_windows(code), usage)))
    }

    /// Returns the CPU time so far, and the memory that its processes hold together or that one of
    /// them has held, whichever is more.
    pub fn usage(&self) -> Usage {
        let members: Vec<_> = self.job.members().iter().map(memory_counters).collect();
        // Once it has exited, it is no longer among the members.
        let own = memory_counters(&self.child).PeakWorkingSetSize;
        let largest = members.iter().map(|member| member.PeakWorkingSetSize).fold(own, usize::max);
        let memory = largest.max(members.iter().map(|member| member.WorkingSetSize).sum()) as u64;
        Usage { cpu: self.job.cpu(), memory, ..Usage::default() }
    }

    /// Returns whether it has run since the last call. It counts cycles, because CPU time moves in
    /// steps of 16 ms.
    pub fn is_awake(&self) -> bool {
        let cycles = self.job.members().iter().map(cycles).sum();
        self.cycles.replace(cycles) != cycles
    }

    /// Returns `None`, since Windows does not report the size of a stack.
    pub fn stack(&self) -> Option<u64> {
        None
    }

    /// Kills the process and its descendants. It waits for them, because their working directory
    /// cannot be removed until they are gone.
    pub fn kill(&mut self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.handle(), 1) };
        let start = Instant::now();
        while self.job.accounting().ActiveProcesses > 0 && start.elapsed() < KILL_TIMEOUT {
            thread::sleep(Duration::from_micros(200));
        }
    }
}

impl JobObject {
    /// Creates a job object whose processes may allocate `memory` bytes between them, and open no
    /// dialog when they crash.
    fn new(memory: Option<u64>) -> io::Result<Self> {
        // SAFETY: both arguments are optional, and the handle is new or null.
        let handle =
            unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
        let job = Self(handle.try_into().map_err(|_| io::Error::last_os_error())?);

        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        if let Some(memory) = memory {
            limits.BasicLimitInformation.LimitFlags |= JOB_OBJECT_LIMIT_JOB_MEMORY;
            limits.JobMemoryLimit = memory.try_into().unwrap_or(usize::MAX);
        }
        let class = JobObjectExtendedLimitInformation;
        let size = size_of_val(&limits) as u32;
        // SAFETY: the pointer is to a live local of that class and size.
        check(unsafe {
            SetInformationJobObject(job.handle(), class, (&raw const limits).cast(), size)
        })?;
        Ok(job)
    }

    fn handle(&self) -> HANDLE {
        self.0.as_raw_handle()
    }

    fn add(&self, process: HANDLE) -> io::Result<()> {
        // SAFETY: the call takes only handles, and checks them.
        check(unsafe { AssignProcessToJobObject(self.handle(), process) })
    }

    /// Returns the user and kernel time of its processes, including those that have exited.
    fn cpu(&self) -> Duration {
        let accounting = self.accounting();
        Duration::from_nanos(100 * (accounting.TotalUserTime + accounting.TotalKernelTime) as u64)
    }

    fn accounting(&self) -> JOBOBJECT_BASIC_ACCOUNTING_INFORMATION {
        let mut accounting = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let class = JobObjectBasicAccountingInformation;
        let size = size_of_val(&accounting) as u32;
        let out = (&raw mut accounting).cast();
        // SAFETY: the pointer is to a live local of that class and size.
        unsafe { QueryInformationJobObject(self.handle(), class, out, size, ptr::null_mut()) };
        accounting
    }

    /// Returns the processes that are still running.
    fn members(&self) -> Vec<OwnedHandle> {
        let mut members = ProcessIdList { assigned: 0, listed: 0, ids: [0; MAX_MEMBERS] };
        let class = JobObjectBasicProcessIdList;
        let size = size_of_val(&members) as u32;
        let out = (&raw mut members).cast();
        // SAFETY: the pointer is to a live local of that class and size.
        unsafe { QueryInformationJobObject(self.handle(), class, out, size, ptr::null_mut()) };
        members
            .ids
            .iter()
            .take(members.listed as usize)
            .filter_map(|&id| open_process(id as u32))
            .collect()
    }
}

fn open_process(id: u32) -> Option<OwnedHandle> {
    let access = PROCESS_QUERY_LIMITED_INFORMATION;
    // SAFETY: the handle is new or null.
    unsafe { HandleOrNull::from_raw_handle(OpenProcess(access, false.into(), id)) }.try_into().ok()
}

/// Returns the sizes of the process's working set, which are 0 if Windows does not report them.
fn memory_counters(process: &impl AsRawHandle) -> PROCESS_MEMORY_COUNTERS {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the pointer is to a live local of that size.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    counters
}

fn cycles(process: &OwnedHandle) -> u64 {
    let mut cycles = 0;
    // SAFETY: the pointer is to a live local.
    unsafe { QueryProcessCycleTime(process.as_raw_handle(), &mut cycles) };
    cycles
}

fn check(succeeded: BOOL) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
