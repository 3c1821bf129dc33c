//! The one receiver of every event.

use super::machine::RunResults;
use super::terminal::{Detail, Terminal};
use anyhow::Result;

pub trait Event {
    fn show(self, reporter: &mut Reporter);
}

#[derive(Debug, Default)]
pub struct Reporter {
    pub(super) terminal: Terminal,
    /// The verdicts and faults so far.
    pub(super) record: RunResults,
    /// Whether there are so many problems that one which passes gets a single line.
    pub(super) is_crowded: bool,
}

impl Reporter {
    pub fn tell(&mut self, event: impl Event) {
        event.show(self);
    }

    /// Sends all that is for people to stderr, to keep stdout for JSON or source code.
    pub fn reserve_stdout(&mut self) {
        self.terminal.reserve_stdout();
    }

    pub fn set_detail(&mut self, detail: Detail) {
        self.terminal.detail = detail;
    }

    pub fn detail(&self) -> Detail {
        self.terminal.detail
    }

    /// Forgets the results so far, for another run of the same command.
    pub fn restart(&mut self) {
        self.record = RunResults::default();
    }

    pub fn error(&mut self, error: &anyhow::Error) {
        self.terminal.error(error);
    }

    pub fn print_json(&mut self) {
        self.terminal.data(self.record.json());
    }

    pub fn junit(&self) -> Result<Vec<u8>> {
        Ok(self.record.junit()?)
    }

    /// Fails if some of the report could not be written.
    pub fn finish(&mut self) -> Result<()> {
        self.terminal.finish()
    }
}
