//! What `run` says around the solver's own output.

use super::reporter::{Event, Reporter};
use super::words::{megabytes, milliseconds};
use crate::build::BuildMode;
use crate::judge::Failure;
use crate::workspace::Problem;
use xtask_runner::Usage;

#[derive(Debug)]
pub enum RunEvent<'a> {
    Started(&'a Problem, BuildMode),
    /// The solver wrote this to its named output file.
    Output(&'a [u8]),
    Ended(Usage, Option<&'a Failure>),
}

impl Event for RunEvent<'_> {
    fn show(self, Reporter { terminal, .. }: &mut Reporter) {
        match self {
            Self::Started(Problem { name, config, .. }, mode) => {
                let build = match mode {
                    BuildMode::Submission => "as its judge builds it",
                    _ => "with overflow checks and debug assertions",
                };
                terminal.good("Running", format_args!("{name}, {build}"));
                if let Some(file) = &config.input_file {
                    let text = format!("stdin to its end, as {}", file.as_str());
                    terminal.quiet("Reading", text);
                }
            }
            Self::Output(bytes) => terminal.data(bytes),
            Self::Ended(usage, failure) => {
                let used = format!("{}, {}", milliseconds(usage.cpu), megabytes(usage.memory));
                match failure {
                    Some(failure) => terminal.bad("Failed", format_args!("{used}: it {failure}")),
                    None => terminal.good("Finished", used),
                }
            }
        }
    }
}
