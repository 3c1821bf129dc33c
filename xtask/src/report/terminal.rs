//! The standard streams, and the look of a row.

use super::progress::RunCounter;
use anyhow::{Context, Result};
use console::{Key, Style, Term, style};
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

/// How much of a text is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Detail {
    #[default]
    Excerpts,
    /// The compiler's messages and all but a flood of stderr are shown whole, and the rest in excerpts.
    Debugging,
    Whole,
}

#[derive(Debug, Default)]
pub struct Terminal {
    is_stdout_reserved: bool,
    /// The first failure to write to stdout.
    write_error: Option<io::Error>,
    progress: Option<RunCounter>,
    /// Lines that are shown only if something bad follows them.
    held: Option<String>,
    pub detail: Detail,
}

impl Terminal {
    pub fn good(&mut self, label: &str, text: impl Display) {
        self.row(&Style::new().green().bold(), label, text);
    }

    pub fn warn(&mut self, label: &str, text: impl Display) {
        self.row(&Style::new().yellow().bold(), label, text);
    }

    pub fn bad(&mut self, label: &str, text: impl Display) {
        self.release();
        self.row(&Style::new().red().bold(), label, text);
    }

    pub fn quiet(&mut self, label: &str, text: impl Display) {
        self.row(&Style::new().dim(), label, text);
    }

    fn row(&mut self, style_of_label: &Style, label: &str, text: impl Display) {
        self.say(format_args!("{:>9} {text}", style_of_label.apply_to(label)));
    }

    /// Prints one line for people.
    pub fn say(&mut self, line: impl Display) {
        let line = format!("{line}\n");
        if let Some(held) = &mut self.held {
            return held.push_str(&line);
        }
        if let Some(progress) = &self.progress {
            progress.clear();
        }
        self.write(&line);
    }

    /// Keeps back the lines from here on, until something bad is printed.
    pub fn hold(&mut self) {
        self.held = Some(String::new());
    }

    pub fn release(&mut self) {
        if let Some(held) = self.held.take() {
            self.write(&held);
        }
    }

    /// Drops the lines that are kept back, and tells whether there were any.
    pub fn drop_held(&mut self) -> bool {
        self.held.take().is_some()
    }

    fn write(&mut self, text: &str) {
        if self.is_stdout_reserved {
            io::stderr().write_all(text.as_bytes()).ok();
        } else {
            self.data(text);
        }
    }

    /// Prints to stdout. A reader that has gone away, as `head` does, has lost nothing that it wanted.
    pub fn data(&mut self, bytes: impl AsRef<[u8]>) {
        let written = io::stdout().write_all(bytes.as_ref()).and_then(|()| io::stdout().flush());
        if let Err(error) = written
            && error.kind() != ErrorKind::BrokenPipe
        {
            self.write_error.get_or_insert(error);
        }
    }

    pub fn error(&mut self, error: &anyhow::Error) {
        self.end_progress();
        writeln!(io::stderr(), "{} {error:#}", style("error:").for_stderr().red().bold()).ok();
    }

    pub fn reserve_stdout(&mut self) {
        self.is_stdout_reserved = true;
        console::set_colors_enabled(console::colors_enabled_stderr());
    }

    pub fn finish(&mut self) -> Result<()> {
        match self.write_error.take() {
            Some(error) => Err(error).context("cannot write to stdout"),
            None => Ok(()),
        }
    }

    pub fn start_progress(&mut self, total: usize) {
        self.progress = RunCounter::on_terminal(total);
    }

    pub fn advance_progress(&mut self) {
        if let Some(progress) = &mut self.progress {
            progress.advance();
        }
    }

    pub fn end_progress(&mut self) {
        self.progress = None;
    }

    /// Waits for one of the keys. Escape and Ctrl-D are `q`.
    pub fn ask(&mut self, prompt: &str, keys: &str) -> io::Result<char> {
        self.say(style(prompt).bold());
        loop {
            match Term::stdout().read_key()? {
                Key::Char(key) if keys.contains(key.to_ascii_lowercase()) => {
                    return Ok(key.to_ascii_lowercase());
                }
                Key::Escape | Key::Char('\x04') => return Ok('q'),
                _ => {}
            }
        }
    }
}
