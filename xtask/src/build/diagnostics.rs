//! What rustc says of a program, read from its JSON.

use crate::workspace::{Profile, without_flags};
use serde::{Deserialize, Serialize};

pub const AS_JSON: &str = "--error-format=json";
pub const IN_COLOUR: &str = "--json=diagnostic-rendered-ansi";

/// The errors that the source causes, though they point at no code and have no number. Most are
/// the linkers' words for a function that is missing, or a `static` that is too large.
const UNPLACED_SOURCE_ERRORS: [&str; 7] = [
    "undefined reference",
    "undefined symbol",
    "Undefined symbols",
    "unresolved external",
    "relocation",
    "too big for the",
    "depth limit",
];

#[derive(Debug, Default)]
pub struct Diagnostics {
    /// All of them, as rustc would have printed them.
    pub text: String,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug, Deserialize)]
pub struct Diagnostic {
    pub message: String,
    level: String,
    code: Option<Code>,
    spans: Vec<Span>,
    children: Vec<Note>,
    pub rendered: String,
}

/// The name of a lint, or the number of an error.
#[derive(Debug, Deserialize)]
struct Code {
    code: String,
}

#[derive(Debug, Deserialize)]
struct Note {
    spans: Vec<Span>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Span {
    pub file_name: String,
    pub line_start: usize,
    pub byte_start: usize,
    pub byte_end: usize,
    is_primary: bool,
}

impl Diagnostics {
    pub fn parse(stderr: &str) -> Self {
        let mut diagnostics = Self::default();
        for line in stderr.lines() {
            // A crash of the compiler and a word from rustup are plain text.
            let Ok(diagnostic) = serde_json::from_str::<Diagnostic>(line) else {
                diagnostics.text += &format!("{line}\n");
                continue;
            };
            diagnostics.text += &diagnostic.rendered;
            if diagnostic.level == "error" {
                diagnostics.errors.push(diagnostic);
            } else if diagnostic.level == "warning" {
                diagnostics.warnings.push(diagnostic);
            }
        }
        diagnostics
    }

    pub fn plain_text(&self) -> String {
        console::strip_ansi_codes(&self.text).into()
    }

    pub fn points_at_code(&self) -> bool {
        self.errors.iter().any(|error| !error.spans.is_empty())
    }

    /// Tells whether the source is wrong. Any other failure is the machine's or the flags', such as
    /// a full disk, a linker that was killed, or a `std` that is not installed.
    pub fn blames_source(&self) -> bool {
        let is_from_source = |error: &Diagnostic| {
            error.code.is_some() && !error.is_from("E0463")
                || UNPLACED_SOURCE_ERRORS.iter().any(|words| error.rendered.contains(words))
        };
        self.points_at_code() || self.errors.iter().any(is_from_source)
    }
}

impl Diagnostic {
    pub fn is_from(&self, lint: &str) -> bool {
        self.code.as_ref().is_some_and(|code| code.code == lint)
    }

    /// Returns its first line, such as `error[E0308]: mismatched types`.
    pub fn headline(&self) -> &str {
        self.rendered.lines().next().unwrap_or_default()
    }

    pub fn primary_span(&self) -> Option<&Span> {
        self.spans.iter().find(|span| span.is_primary)
    }

    /// Lists the code that it shows, with that of its notes.
    pub fn all_spans(&self) -> impl Iterator<Item = &Span> {
        self.spans.iter().chain(self.children.iter().flat_map(|note| &note.spans))
    }
}

/// Lists a judge's flags, but for its choice of how messages look, which rustc would refuse beside ours.
pub fn judge_flags(judge: &Profile) -> Vec<String> {
    without_flags(&judge.rustc, &["--color", "--error-format"])
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn error(text: &str, code: Option<&str>, line: Option<usize>) -> String {
        let span = line.map(|line| {
            json!({"file_name": "main.rs", "line_start": line, "byte_start": 0, "byte_end": 0, "is_primary": true})
        });
        let code = code.map(|code| json!({"code": code}));
        let error = json!({
            "message": text, "level": "error", "code": code, "spans": span.as_slice(),
            "children": [], "rendered": format!("{text}\n"),
        });
        format!("{error}\n")
    }

    #[test]
    fn only_an_error_that_the_source_causes_is_blamed_on_it() {
        let aborting = error("aborting due to 1 previous error", None, None);
        for (stderr, is_blamed) in [
            (error("expected `;`", None, Some(3)), true),
            (error("overflow evaluating the requirement", Some("E0275"), None), true),
            (error("linking with `cc` failed: undefined symbol: nope", None, None), true),
            (
                error(
                    "linking with `cc` failed: relocation R_X86_64_PC32 out of range",
                    None,
                    None,
                ),
                true,
            ),
            (error("linking with `cc` failed: ld terminated with signal 25", None, None), false),
            (error("could not write output: No space left on device", None, None), false),
            (error("linker `cc` not found", None, None), false),
            (error("can't find crate for `std`", Some("E0463"), None), false),
            ("LLVM ERROR: out of memory\n".into(), false),
        ] {
            let diagnostics = Diagnostics::parse(&format!("{stderr}{aborting}"));
            assert_eq!(diagnostics.blames_source(), is_blamed, "{stderr}");
            assert_eq!(diagnostics.text.lines().count(), 2);
        }
    }
}
