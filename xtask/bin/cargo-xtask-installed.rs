//! Lets cargo start the `xtask` that is installed beside this program. The alias `cargo xtask` leads
//! here in a workspace that `xtask init` made.
//!
//! A program named `cargo-xtask` would need no alias, but cargo would then warn in every project
//! that has an alias of that name.

use std::env;
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let own_path = env::current_exe().unwrap_or_default();
    let mut xtask = Command::new(own_path.with_file_name("xtask"));
    // Cargo passes the name of the subcommand first.
    xtask.args(env::args_os().skip(2));
    #[cfg(unix)]
    let error = std::os::unix::process::CommandExt::exec(&mut xtask);
    #[cfg(windows)]
    let error = match xtask.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(2)),
        Err(error) => error,
    };
    eprintln!("error: cannot run {}: {error}", xtask.get_program().display());
    ExitCode::from(2)
}
