//! The two streams that xtask prints on, and the look of a row.

use super::excerpt::visible;
use crate::judge::Verdict;
use anyhow::{Context, Result};
use console::{Style, style};
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

/// How much of a text is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    Excerpts,
    /// The compiler's messages and all but a flood of stderr are shown whole, and the rest in excerpts.
    Debugging,
    Whole,
}

pub struct Terminal {
    stdout: Box<dyn Write>,
    stderr: Box<dyn Write>,
    is_stdout_reserved: bool,
    /// The first failure to write to stdout.
    write_error: Option<io::Error>,
    /// Lines that are shown only if something bad follows them.
    held: Option<String>,
    warned: Vec<&'static str>,
    pub detail: Detail,
}

impl Terminal {
    pub fn new(stdout: impl Write + 'static, stderr: impl Write + 'static) -> Self {
        Self {
            stdout: Box::new(stdout),
            stderr: Box::new(stderr),
            is_stdout_reserved: false,
            write_error: None,
            held: None,
            warned: Vec::new(),
            detail: Detail::Excerpts,
        }
    }

    pub fn good(&mut self, label: &str, text: impl Display) {
        self.row(&Style::new().green().bold(), label, &text);
    }

    pub fn warn(&mut self, label: &str, text: impl Display) {
        self.row(&Style::new().yellow().bold(), label, &text);
    }

    /// Prints a warning that holds for the whole command, unless it has been printed already.
    pub fn warn_once(&mut self, text: &'static str) {
        if !self.warned.contains(&text) {
            self.warned.push(text);
            self.release();
            self.warn("Warning", text);
        }
    }

    pub fn bad(&mut self, label: &str, text: impl Display) {
        self.release();
        self.row(&Style::new().red().bold(), label, &text);
    }

    pub fn quiet(&mut self, label: &str, text: impl Display) {
        self.row(&Style::new().dim(), label, &text);
    }

    /// Prints a line that belongs to the row above it.
    pub fn more(&mut self, text: impl Display) {
        self.quiet("│", text);
    }

    pub fn verdict(&mut self, verdict: Verdict, text: impl Display) {
        if !verdict.passes() {
            self.release();
        }
        match verdict {
            Verdict::Accepted => self.good(verdict.code(), text),
            Verdict::New | Verdict::Ran => self.warn(verdict.code(), text),
            _ => self.bad(verdict.code(), text),
        }
    }

    /// Prints a fault's message, which may have several lines.
    pub fn fault(&mut self, message: &str) {
        let mut lines = message.lines();
        self.bad("FAULT", visible(lines.next().unwrap_or("")));
        for line in lines {
            self.more(visible(line));
        }
    }

    fn row(&mut self, style_of_label: &Style, label: &str, text: &dyn Display) {
        self.say(format_args!("{:>9} {text}", style_of_label.apply_to(label)));
    }

    /// Prints one line for people.
    pub fn say(&mut self, line: impl Display) {
        let line = format!("{line}\n");
        match &mut self.held {
            Some(held) => held.push_str(&line),
            None => self.write(&line),
        }
    }

    /// Keeps back the lines from here on, until something bad is printed.
    pub(super) fn hold(&mut self) {
        self.held = Some(String::new());
    }

    pub(super) fn release(&mut self) {
        if let Some(held) = self.held.take() {
            self.write(&held);
        }
    }

    /// Drops the lines that are kept back, and tells whether there were any.
    pub(super) fn drop_held(&mut self) -> bool {
        self.held.take().is_some()
    }

    fn write(&mut self, text: &str) {
        if self.is_stdout_reserved {
            // If stderr fails, there is nowhere left to say so.
            self.stderr.write_all(text.as_bytes()).ok();
        } else {
            self.data(text);
        }
    }

    /// Prints to stdout. A reader that has gone away, as `head` does, has lost nothing that it wanted.
    pub fn data(&mut self, bytes: impl AsRef<[u8]>) {
        let written = self.stdout.write_all(bytes.as_ref()).and_then(|()| self.stdout.flush());
        if let Err(error) = written
            && error.kind() != ErrorKind::BrokenPipe
        {
            self.write_error.get_or_insert(error);
        }
    }

    pub fn error(&mut self, error: &anyhow::Error) {
        writeln!(self.stderr, "{} {error:#}", style("error:").for_stderr().red().bold()).ok();
    }

    /// Sends all that is for people to stderr, to keep stdout for JSON, source code or a solver.
    pub fn reserve_stdout(&mut self) {
        self.is_stdout_reserved = true;
        console::set_colors_enabled(console::colors_enabled_stderr());
    }

    /// Fails if some of stdout could not be written.
    pub fn finish(&mut self) -> Result<()> {
        match self.write_error.take() {
            Some(error) => Err(error).context("cannot write to stdout"),
            None => Ok(()),
        }
    }
}
