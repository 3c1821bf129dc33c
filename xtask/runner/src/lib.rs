//! Runs a program under a judge's limits, on Linux, macOS and Windows.
//!
//! The caller describes a [`Job`] and gives it to a [`Runner`], which passes it to its own
//! [`launcher`] process. The launcher starts the program, enforces the [`Limits`], and replies with
//! a [`Run`]. A run says what happened; the verdict is left to the caller.
//!
//! | Part | Modules |
//! |---|---|
//! | What to run | `job`, `program`, `parse`, `shell`, `file_name`, `limits` |
//! | What happened | `run` |
//! | In the caller's process | `pool`, `parallel`, `runner`, `io_dir`, `interrupt`, `attached` |
//! | In the launcher's process | `launcher`, `command`, `work_dir`, `limited_process`, `stderr` |
//! | In the launcher, for an interactive problem | `interaction`, `pipe`, `transcript` |
//! | System calls, known to the rest as `os` | `unix`, `windows` |
//!
//! All of xtask's `unsafe` code is in `unix`, `windows` and `interrupt`.

mod attached;
mod command;
mod file_name;
mod interaction;
pub mod interrupt;
mod io_dir;
mod job;
pub mod launcher;
mod limited_process;
mod limits;
mod parallel;
mod parse;
mod pipe;
mod pool;
mod program;
mod run;
mod runner;
mod shell;
mod stderr;
mod transcript;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;
mod work_dir;

#[cfg(unix)]
use unix as os;
#[cfg(windows)]
use windows as os;

pub use attached::run_attached;
pub use file_name::{FileName, is_device};
pub use io_dir::IoDir;
pub use job::{Connection, InteractorJob, Job, NamedFiles};
pub use limits::{Limit, Limits, MachineLimit, Usage};
pub use os::{lower_thread_priority, machine_limits_below};
pub use parallel::parallel_for_each;
pub use parse::parse_program;
pub use pool::{Pool, Stopper};
pub use program::{CommandLine, Program, ProgramKind};
pub use run::{Dialogue, Exit, Interaction, Run, Speaker, Stall};
pub use runner::{Runner, with_shared_cpu};
pub use shell::Shell;
