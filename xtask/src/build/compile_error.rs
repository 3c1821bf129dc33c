//! Why the judge would say CE, with what its compiler cannot know from main.rs alone.

use super::builder::Builder;
use super::dependencies::Dependencies;
use super::diagnostics::{Diagnostic, Diagnostics};
use super::source;
use crate::workspace::{Problem, SourceSize};
use camino::Utf8Path;
use xtask_bundler::HandWritten;

#[derive(Debug, Default)]
pub struct CompileError {
    /// All that the compiler said, if it was the one that refused.
    pub messages: String,
    pub first_error: String,
    /// Whether one of the compiler's errors is in a library's code.
    pub is_in_library: bool,
    /// Our own words, a line each.
    pub notes: Vec<String>,
}

impl CompileError {
    /// Returns the error for a file that is over its judge's limit, or `None` if it fits.
    pub fn if_too_long(problem: &Problem, source: &str) -> Option<Self> {
        let measured @ SourceSize { size, limit, unit } = problem.measure(source);
        if measured.fits() {
            return None;
        }
        let mut notes = vec![format!("main.rs has {size} {unit}, and the judge takes {limit}")];
        let block = HandWritten::of(source).map_or("", |parts| parts.block());
        if block.contains("pub mod io_util") && block.contains("pub struct Io") {
            let hint =
                "hint: `Io` takes much of that; `io_util::run` with its `Scanner` is half the size";
            notes.push(hint.into());
        }
        Some(Self { notes, ..Self::default() })
    }

    pub(super) fn for_included_file(file: &Utf8Path) -> Self {
        let note = format!("main.rs includes {file}, and a judge gets only main.rs");
        Self { notes: vec![note], ..Self::default() }
    }

    pub(super) fn from_compiler(
        builder: &Builder,
        problem: &Problem,
        source: &str,
        diagnostics: Diagnostics,
    ) -> Self {
        let name = &problem.name;
        let mismatches = Dependencies::of(builder, problem).mismatches_in(problem, source);
        let mut notes: Vec<String> = mismatches.iter().map(ToString::to_string).collect();

        let mut lines = diagnostics.errors.iter().filter_map(Diagnostic::line_in_main_rs);
        let block = xtask_bundler::generated_lines(source);
        let is_in_library = lines.any(|line| block.contains(&line));
        if is_in_library {
            notes.push(format!(
                "hint: an error is in a library; `cargo check -p {name}` shows it in its own file"
            ));
        }
        let dependencies = &builder.workspace.package(problem).dependencies;
        for library in source::libraries_named(builder.workspace, source) {
            let library = &library.name;
            if dependencies.iter().all(|dependency| *library != dependency.name) {
                notes.push(format!(
                    "hint: the manifest lacks the library {library}; run `cargo add {library} -p {name}`"
                ));
            }
        }
        let first_error = diagnostics.errors.first().map_or("an error", |error| &error.message);
        Self { first_error: first_error.into(), messages: diagnostics.text, is_in_library, notes }
    }
}
