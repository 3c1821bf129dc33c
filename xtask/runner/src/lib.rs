//! Runs a program under a judge's limits, on Linux, macOS and Windows.
//!
//! The caller describes a [`Job`] and gives it to a [`Runner`], which passes it to its own
//! [`launcher`] process. The launcher starts the program, enforces the [`Limits`], and replies with
//! a [`Run`]. A run says what happened; the verdict is left to the caller.
//!
//! | Part | Modules |
//! |---|---|
//! | What to run | `job`, `program`, `limits` |
//! | What happened | `run` |
//! | In the caller's process | `runner`, `cancel`, `io_dir`, `interrupt`, `attached` |
//! | In the launcher's process | `launcher`, `command`, `confinement`, `limited_process`, `stderr` |
//! | In the launcher, for an interactive problem | `interaction`, `pipe`, `transcript` |
//! | System calls, known to the rest as `os` | `unix`, `windows` |
//!
//! All of xtask's `unsafe` code is in `unix`, `windows` and `interrupt`.

mod attached;
mod cancel;
mod command;
pub mod confinement;
mod interaction;
pub mod interrupt;
mod io_dir;
mod job;
pub mod launcher;
mod limited_process;
mod limits;
mod pipe;
mod program;
mod run;
mod runner;
mod stderr;
mod transcript;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use unix as os;
#[cfg(windows)]
use windows as os;

pub use attached::run_attached;
pub use cancel::CancelToken;
pub use io_dir::IoDir;
pub use job::{Connection, InteractorJob, Job, NamedFiles};
pub use limits::{Limit, Limits, MachineLimit, Usage};
pub use os::{lower_thread_priority, machine_limits_below};
pub use program::{CommandLine, Program, ProgramKind};
pub use run::{Dialogue, Exit, Interaction, Run, Speaker};
pub use runner::{Runner, own_executable, with_shared_cpu};
pub use stderr::count_stderr_lines;
