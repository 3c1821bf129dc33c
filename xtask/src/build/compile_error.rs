//! Why the judge would say CE.

use super::diagnostics::{Diagnostic, Diagnostics};
use super::source::Source;
use crate::workspace::Problem;
use camino::Utf8Path;

#[derive(Clone, Debug, Default)]
pub struct CompileError {
    /// What the compiler said, if it was the one that refused.
    pub messages: String,
    /// Whether a library is wrong, and not only the user's own lines.
    pub is_in_library: bool,
    /// The parts of paths at which the compiler found nothing.
    pub(super) unresolved: Vec<String>,
    /// Our own words, a line each.
    pub notes: Vec<String>,
}

impl CompileError {
    /// Returns one line of it.
    pub fn summary(&self) -> String {
        let messages = console::strip_ansi_codes(&self.messages);
        let error = messages.lines().find(|line| line.starts_with("error"));
        error.or(self.notes.first().map(String::as_str)).unwrap_or("an error").into()
    }

    /// Tells whether it may come of a crate that is missing. A broken library hides all other errors.
    pub(super) fn may_be_for_lack_of(&self, krate: &str) -> bool {
        self.is_in_library || self.unresolved.iter().any(|name| name == krate)
    }

    pub(super) fn for_included_file(file: &Utf8Path) -> Self {
        let note = format!("main.rs includes {file}, and a judge gets only main.rs: paste it in");
        Self { notes: vec![note], ..Self::default() }
    }

    pub(super) fn from_cargo(messages: String) -> Self {
        Self { messages, is_in_library: true, ..Self::default() }
    }

    pub(super) fn from_rustc(problem: &Problem, source: &Source, diagnostics: Diagnostics) -> Self {
        let Diagnostics { text, errors, .. } = diagnostics;
        let mut spans = errors.iter().filter_map(Diagnostic::primary_span);
        let is_in_library = spans.any(|span| source.origin(span).is_some());
        let messages = if source.has_new_block() {
            errors.iter().map(|error| render(problem, source, error)).collect()
        } else {
            text
        };
        let unresolved = errors.iter().filter_map(|error| unresolved_name(source, error)).collect();
        Self { messages, is_in_library, unresolved, notes: Vec::new() }
    }
}

fn unresolved_name(source: &Source, error: &Diagnostic) -> Option<String> {
    if !error.is_from("E0432") && !error.is_from("E0433") {
        return None;
    }
    let span = error.primary_span()?;
    Some(source.text.get(span.byte_start..span.byte_end)?.into())
}

/// Shows an error as rustc does, unless that would cite lines of a block which is in no file.
fn render(problem: &Problem, source: &Source, error: &Diagnostic) -> String {
    match error.primary_span() {
        Some(span) if error.all_spans().any(|span| source.origin(span).is_some()) => {
            format!("{}\n --> {}\n\n", error.headline(), source.place(problem, span))
        }
        _ => error.rendered.clone(),
    }
}
