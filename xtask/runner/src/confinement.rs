//! Keeps other people's programs from the user's variables, files and network.
//!
//! A package's checker is a stranger's code, and a solver may be too. The variables are withheld on
//! every system. The rest takes Linux's Landlock.

use std::env;
use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

/// What any program may need in order to start. A solver gets only these.
const ESSENTIAL: &[&str] = if cfg!(windows) { &["PATH", "SystemRoot"] } else { &["PATH"] };
/// What a helper, or its compiler, needs beside those and the locale's `LC_…`.
const FOR_HELPERS: [&str; 31] = [
    "HOME",
    "LANG",
    "LANGUAGE",
    "LD_LIBRARY_PATH",
    "PYTHONHOME",
    "PYTHONPATH",
    "PYTHONUSERBASE",
    // C and C++
    "CC",
    "CXX",
    "COMPILER_PATH",
    "CPATH",
    "CPLUS_INCLUDE_PATH",
    "C_INCLUDE_PATH",
    "GCC_EXEC_PREFIX",
    "LIBRARY_PATH",
    // rustup's `rustc`
    "CARGO_HOME",
    "RUSTUP_HOME",
    "RUSTUP_TOOLCHAIN",
    // macOS
    "DEVELOPER_DIR",
    "DYLD_LIBRARY_PATH",
    "SDKROOT",
    // Windows, and where its linker is
    "APPDATA",
    "INCLUDE",
    "LIB",
    "PATHEXT",
    "ProgramData",
    "ProgramFiles(x86)",
    "TEMP",
    "TMP",
    "USERPROFILE",
    "VCINSTALLDIR",
];

const HINT: &str =
    "hint: xtask lets this program write only in its working folder, and open no TCP connection";

pub(crate) fn keep_only_solver_variables(command: &mut Command) {
    let kept = ESSENTIAL.iter().filter_map(|name| Some((name, env::var_os(name)?)));
    command.env_clear().envs(kept);
}

/// Withholds from a helper, or from its compiler, the variables that it does not need.
pub fn keep_only_helper_variables(command: &mut Command) {
    command.env_clear().envs(env::vars_os().filter(|(name, _)| is_for_helpers(name)));
}

pub fn is_for_helpers(variable: &OsStr) -> bool {
    let is_called =
        |name: &&str| variable == *name || cfg!(windows) && variable.eq_ignore_ascii_case(name);
    ESSENTIAL.iter().chain(&FOR_HELPERS).any(is_called)
        || variable.as_encoded_bytes().starts_with(b"LC_")
}

/// Runs a command in `folder`, and lets it write only there and in `also_writable`.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn confine(command: &mut Command, folder: &Path, also_writable: Option<&Path>) {
    command.current_dir(folder).env("TMPDIR", folder);
    #[cfg(target_os = "linux")]
    crate::unix::landlock::restrict(command, [folder].into_iter().chain(also_writable));
}

/// Words what this system cannot keep a confined program from, or returns `None` if it holds all.
pub fn gap() -> Option<&'static str> {
    match landlock_version() {
        0 => Some("writing your files or opening TCP connections"),
        1 | 2 => Some("emptying your files or opening TCP connections"),
        3 => Some("opening TCP connections"),
        _ => None,
    }
}

/// Adds a hint to a confined program's messages if they tell of a denial.
pub fn with_hint(messages: String) -> String {
    let is_denial = messages.contains("Permission denied") || messages.contains("PermissionDenied");
    if is_denial && landlock_version() > 0 {
        return format!("{}\n{HINT}\n", messages.trim_end());
    }
    messages
}

fn landlock_version() -> u32 {
    #[cfg(target_os = "linux")]
    return crate::unix::landlock::version();
    #[cfg(not(target_os = "linux"))]
    0
}
