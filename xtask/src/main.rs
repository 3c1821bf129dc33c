//! `cargo xtask`: a local judge for the solutions of this workspace.
//!
//! `docs/architecture.md` is the map.

#![forbid(unsafe_code)]
#![warn(clippy::print_stdout, clippy::print_stderr)]

mod block;
mod build;
mod commands;
mod judge;
mod packages;
mod report;
mod shell;
mod store;
#[cfg(test)]
mod testing;
mod workspace;

use camino::Utf8PathBuf;
use clap::Parser;
use report::{Status, Terminal};
use std::io;
use std::process::ExitCode;

/// A local judge for the solutions of this workspace.
///
/// Exit status: 0 all is well, 1 a check failed, 2 the call or the set-up is wrong.
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask", version)]
enum Command {
    /// Run a problem's cases with checks on, and then bundle and verify it
    #[command(after_help = "Example: cargo xtask test b --watch --copy")]
    Test(commands::test::Args),
    /// Test a problem, and if it passes, hand it to the profile's `submit` command
    #[command(after_help = "Example: cargo xtask submit b")]
    Submit(commands::submit::Args),
    /// Run a problem on this terminal's streams, with the judge's stack and no limit
    #[command(after_help = "Example: cargo xtask run b < testdata/cf2999-b/sample-1.in")]
    Run(commands::run::Args),
    /// Compile each main.rs alone, as its judge would, and run it on its cases
    #[command(after_help = "Example: cargo xtask verify gwent --case n7")]
    Verify(commands::verify::Args),
    /// Go through the pending snapshots
    #[command(after_help = "Example: cargo xtask review --accept")]
    Review(commands::review::Args),
    /// Refresh the generated block at the end of each main.rs
    #[command(after_help = "Example: cargo xtask bundle joseph --print")]
    Bundle(commands::bundle::Args),
    /// Compare with the reference on generated inputs, and shrink the first failure
    #[command(after_help = "Example: cargo xtask stress b --alone --size 200000")]
    Stress(commands::stress::Args),
    /// Start a problem, from nothing or from a package
    #[command(after_help = "Example: cargo xtask new joseph --judge pta --time-limit-ms 400")]
    New(commands::new::Args),
    /// Add a case to a problem, or start a helper from a working example
    #[command(after_help = "Example: cargo xtask add b reference generator")]
    Add(commands::add::Args),
    /// Change keys of a problem's table
    #[command(after_help = "Example: cargo xtask set b tolerance=1e-6")]
    Set(commands::set::Args),
    /// Show each problem's status, judge, number of cases and title
    #[command(after_help = "Example: cargo xtask list cf2999")]
    List(commands::list::Args),
    /// Start problems from the Competitive Companion browser extension
    #[command(after_help = "Example: cargo xtask listen --port 10043")]
    Listen(commands::listen::Args),
    /// Add a judge's test data from a folder, a zip or cargo-compete's test file
    #[command(after_help = "Example: cargo xtask import b data.zip")]
    Import(commands::import::Args),
    /// Say that problems are accepted or unsolved, or open them again
    #[command(after_help = "Example: cargo xtask mark accepted cf2999")]
    Mark(commands::mark::Args),
    /// Start a workspace of your own
    #[command(after_help = "Example: xtask init my-solutions")]
    Init(commands::init::Args),
    /// Bring the io-util of such a workspace up to this xtask's
    #[command(after_help = "Example: cargo xtask upgrade")]
    Upgrade,
    #[command(name = xtask_runner::launcher::COMMAND, hide = true)]
    Launcher { io_dir: Utf8PathBuf },
}

fn main() -> ExitCode {
    let mut terminal = Terminal::new(io::stdout(), io::stderr());
    let result = dispatch(Command::parse(), &mut terminal);
    let result = result.and_then(|status| terminal.finish().map(|()| status));
    let status = result.unwrap_or_else(|error| {
        terminal.error(&error);
        Status::SetUpIsWrong
    });
    ExitCode::from(status.exit_code())
}

fn dispatch(command: Command, terminal: &mut Terminal) -> anyhow::Result<Status> {
    match command {
        Command::Test(args) => commands::test::run(&args, terminal),
        Command::Submit(args) => commands::submit::run(&args, terminal),
        Command::Run(args) => commands::run::run(&args, terminal),
        Command::Verify(args) => commands::verify::run(&args, terminal),
        Command::Review(args) => commands::review::run(&args, terminal),
        Command::Bundle(args) => commands::bundle::run(&args, terminal),
        Command::Stress(args) => commands::stress::run(&args, terminal),
        Command::New(args) => commands::new::run(&args, terminal),
        Command::Add(args) => commands::add::run(&args, terminal),
        Command::Set(args) => commands::set::run(&args, terminal),
        Command::List(args) => commands::list::run(&args, terminal),
        Command::Listen(args) => commands::listen::run(&args, terminal),
        Command::Import(args) => commands::import::run(&args, terminal),
        Command::Mark(args) => commands::mark::run(&args, terminal),
        Command::Init(args) => commands::init::run(&args, terminal),
        Command::Upgrade => commands::upgrade::run(terminal),
        Command::Launcher { io_dir } => {
            xtask_runner::launcher::serve(&io_dir).map(|()| Status::Passed)
        }
    }
}
