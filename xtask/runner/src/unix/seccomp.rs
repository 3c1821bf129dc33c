//! Keeps a program from starting a thread.
//!
//! Judges set `RLIMIT_NPROC` for that, which does not hold for root. This filter gives the same error.

use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, sock_filter, sock_fprog};
use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

pub fn forbid_threads(command: &mut Command) {
    let statement = |code: u32, k| sock_filter { code: code as u16, jt: 0, jf: 0, k };
    // The number of the system call is the first word of what a filter is given.
    let mut filter = vec![statement(BPF_LD | BPF_W | BPF_ABS, 0)];
    for call in [libc::SYS_clone, libc::SYS_clone3] {
        // If it is another call, the next statement is skipped.
        filter.push(sock_filter { jf: 1, ..statement(BPF_JMP | BPF_JEQ | BPF_K, call as u32) });
        filter.push(statement(BPF_RET | BPF_K, libc::SECCOMP_RET_ERRNO | libc::EAGAIN as u32));
    }
    filter.push(statement(BPF_RET | BPF_K, libc::SECCOMP_RET_ALLOW));
    // SAFETY: this runs between fork and exec, and makes only system calls, on a live filter.
    unsafe {
        command.pre_exec(move || {
            let program = sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
            let has_failed = libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0
                || libc::prctl(libc::PR_SET_SECCOMP, libc::SECCOMP_MODE_FILTER, &program) != 0;
            if has_failed { Err(io::Error::last_os_error()) } else { Ok(()) }
        })
    };
}
