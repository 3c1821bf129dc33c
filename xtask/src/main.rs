//! `cargo xtask`: a local judge for the solutions of this workspace.
//!
//! Each module imports only those above it. `docs/architecture.md` is the map.
//!
//! | Module | Job |
//! |---|---|
//! | [`store`] | The one owner of `target/xtask` |
//! | [`workspace`] | The user's problems, cases and file formats |
//! | [`build`] | A solver or a helper, from source |
//! | [`judge`] | From a solver and an input to an outcome |
//! | [`packages`] | Other tools' formats |
//! | [`report`] | Everything that is printed |
//! | [`pipeline`] | From main.rs to its verdicts, for every command |
//! | [`commands`] | Arguments, and a few calls to the above |

#![forbid(unsafe_code)]
#![warn(clippy::print_stdout, clippy::print_stderr)]

mod build;
mod commands;
mod judge;
mod packages;
mod pipeline;
mod report;
mod shell;
mod store;
mod workspace;

use camino::Utf8PathBuf;
use clap::Parser;
use pipeline::Status;
use report::Reporter;
use std::process::ExitCode;

/// A local judge for the solutions of this workspace.
///
/// Exit status: 0 all is well, 1 a check failed, 2 the call or the set-up is wrong.
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask", version)]
enum Command {
    /// Bundle a problem, run its cases with checks on, and then verify it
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
    /// Start problems from the Competitive Companion browser extension
    #[command(after_help = "Example: cargo xtask listen --port 10043")]
    Listen(commands::listen::Args),
    /// Add a judge's test data from a folder or a zip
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
    let mut reporter = Reporter::default();
    let result = dispatch(Command::parse(), &mut reporter);
    let result = result.and_then(|status| reporter.finish().map(|()| status));
    let status = result.unwrap_or_else(|error| {
        reporter.error(&error);
        Status::SetUpIsWrong
    });
    ExitCode::from(status.exit_code())
}

fn dispatch(command: Command, reporter: &mut Reporter) -> anyhow::Result<Status> {
    match command {
        Command::Test(args) => commands::test::run(&args, reporter),
        Command::Submit(args) => commands::submit::run(&args, reporter),
        Command::Run(args) => commands::run::run(&args, reporter),
        Command::Verify(args) => commands::verify::run(&args, reporter),
        Command::Review(args) => commands::review::run(&args, reporter),
        Command::Bundle(args) => commands::bundle::run(&args, reporter),
        Command::Stress(args) => commands::stress::run(&args, reporter),
        Command::New(args) => commands::new::run(&args, reporter),
        Command::Add(args) => commands::add::run(&args, reporter),
        Command::Listen(args) => commands::listen::run(&args, reporter),
        Command::Import(args) => commands::import::run(&args, reporter),
        Command::Mark(args) => commands::mark::run(&args, reporter),
        Command::Init(args) => commands::init::run(&args, reporter),
        Command::Upgrade => commands::upgrade::run(reporter),
        Command::Launcher { io_dir } => {
            xtask_runner::launcher::serve(&io_dir).map(|()| Status::Passed)
        }
    }
}
