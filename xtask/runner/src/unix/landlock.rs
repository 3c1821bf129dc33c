//! Linux's Landlock, by its three system calls: <https://docs.kernel.org/userspace-api/landlock.html>.
//!
//! The `landlock` crate would add a second version of `syn` to the first build.

use rustix::fs::{Mode, OFlags};
use std::ffi::CString;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::{io, ptr};

const ASK_VERSION: u32 = 1;
const PATH_RULE: u32 = 1;

const WRITE_FILE: u64 = 1 << 1;
/// The nine rights to remove and to make the entries of a folder.
const CHANGE_FOLDER: u64 = 0x1ff << 4;
/// To move a file between folders, since version 2.
const REFER: u64 = 1 << 13;
/// Since version 3.
const TRUNCATE: u64 = 1 << 14;
/// To bind and to connect, since version 4.
const TCP: u64 = 0b11;

/// The rights that are denied unless a rule gives them.
#[repr(C)]
struct Ruleset {
    files: u64,
    network: u64,
}

/// Gives rights to a file, or to all that is under a folder.
#[repr(C, packed)]
struct PathRule {
    rights: u64,
    fd: RawFd,
}

/// Returns the kernel's version of Landlock, or 0 if it has none.
pub fn version() -> u32 {
    // SAFETY: with this flag the call takes no ruleset.
    let version = unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, ptr::null::<Ruleset>(), 0, ASK_VERSION)
    };
    version.try_into().unwrap_or(0)
}

/// Lets the command write only under these folders, to its own streams, and to `/dev/null` and
/// `/dev/shm`. It may use no TCP.
pub fn restrict<'a>(command: &mut Command, folders: impl Iterator<Item = &'a Path>) {
    let ruleset = match version() {
        0 => return,
        1 => Ruleset { files: WRITE_FILE | CHANGE_FOLDER, network: 0 },
        2 => Ruleset { files: WRITE_FILE | CHANGE_FOLDER | REFER, network: 0 },
        3 => Ruleset { files: WRITE_FILE | CHANGE_FOLDER | REFER | TRUNCATE, network: 0 },
        _ => Ruleset { files: WRITE_FILE | CHANGE_FOLDER | REFER | TRUNCATE, network: TCP },
    };
    let file_rights = ruleset.files & (WRITE_FILE | TRUNCATE);
    let mut rules = vec![(c"/dev/shm".to_owned(), ruleset.files)];
    for folder in folders {
        let path = CString::new(folder.as_os_str().as_bytes()).expect("no path holds a NUL");
        rules.push((path, ruleset.files));
    }
    // A program may open its streams again by name, as with `freopen("/dev/stdout", …)`.
    for file in [c"/dev/null", c"/proc/self/fd/1", c"/proc/self/fd/2"] {
        rules.push((file.to_owned(), file_rights));
    }
    // SAFETY: `enter` makes only system calls, and neither allocates nor locks.
    unsafe { command.pre_exec(move || enter(&ruleset, &rules)) };
}

/// Restricts the calling process for good. It runs between fork and exec.
fn enter(ruleset: &Ruleset, rules: &[(CString, u64)]) -> io::Result<()> {
    // SAFETY: each pointer is to a live value of the layout that the kernel expects, and the new
    // descriptor has no other owner.
    unsafe {
        let fd = libc::syscall(libc::SYS_landlock_create_ruleset, ruleset, size_of::<Ruleset>(), 0);
        let ruleset = OwnedFd::from_raw_fd(check(fd)?);
        for (path, rights) in rules {
            // A machine may lack `/dev/shm`, and a pipe neither takes a rule nor needs one.
            if let Ok(file) = rustix::fs::open(path.as_c_str(), OFlags::PATH, Mode::empty()) {
                let rule = PathRule { rights: *rights, fd: file.as_raw_fd() };
                libc::syscall(
                    libc::SYS_landlock_add_rule,
                    ruleset.as_raw_fd(),
                    PATH_RULE,
                    &rule,
                    0,
                );
            }
        }
        check(libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0).into())?;
        check(libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0))?;
    }
    Ok(())
}

fn check(result: libc::c_long) -> io::Result<RawFd> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result as RawFd) }
}
