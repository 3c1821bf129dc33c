//! What rustc says of a program, read from its JSON.

use crate::workspace::{Profile, without_flags};
use serde::Deserialize;

pub const AS_JSON: &str = "--error-format=json";
pub const IN_COLOUR: &str = "--json=diagnostic-rendered-ansi";

#[derive(Debug, Default)]
pub struct Diagnostics {
    /// All of them, as rustc would have printed them.
    pub text: String,
    /// The errors that point at code, which the linker's do not.
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug, Deserialize)]
pub struct Diagnostic {
    pub message: String,
    level: String,
    code: Option<Code>,
    spans: Vec<Span>,
    rendered: String,
}

/// The name of a lint, or the number of an error.
#[derive(Debug, Deserialize)]
struct Code {
    code: String,
}

#[derive(Debug, Deserialize)]
struct Span {
    file_name: String,
    line_start: usize,
    byte_start: usize,
    byte_end: usize,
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
            if diagnostic.level == "error" && !diagnostic.spans.is_empty() {
                diagnostics.errors.push(diagnostic);
            } else if diagnostic.level == "warning" {
                diagnostics.warnings.push(diagnostic);
            }
        }
        diagnostics
    }
}

impl Diagnostic {
    pub fn is_from(&self, lint: &str) -> bool {
        self.code.as_ref().is_some_and(|code| code.code == lint)
    }

    /// Returns the code that it points at, given the text of its file.
    pub fn code_in<'a>(&self, text: &'a str) -> Option<&'a str> {
        let span = self.primary_span()?;
        text.get(span.byte_start..span.byte_end)
    }

    /// Returns the line that it points at, if that is in main.rs.
    pub fn line_in_main_rs(&self) -> Option<usize> {
        let span = self.primary_span()?;
        span.file_name.ends_with("main.rs").then_some(span.line_start)
    }

    fn primary_span(&self) -> Option<&Span> {
        self.spans.iter().find(|span| span.is_primary)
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

    #[test]
    fn only_an_error_in_code_has_a_line_and_all_text_is_kept() {
        let diagnostic = |level, file: Option<&str>, line: usize| {
            let span =
                file.map(|file| json!({"file_name": file, "line_start": line, "byte_start": 0, "byte_end": 0, "is_primary": true}));
            let rendered = format!("{level} {line}\n");
            json!({"message": "", "level": level, "spans": span.as_slice(), "rendered": rendered})
        };
        let stderr = format!(
            "{}\n{}\nplain\n{}\n{}\n",
            diagnostic("warning", Some("main.rs"), 3),
            diagnostic("error", Some("src/main.rs"), 17),
            diagnostic("error", Some("/rustc/macros.rs"), 5),
            diagnostic("error", None, 0),
        );
        let diagnostics = Diagnostics::parse(&stderr);
        assert_eq!(diagnostics.text, "warning 3\nerror 17\nplain\nerror 5\nerror 0\n");
        let lines: Vec<_> = diagnostics.errors.iter().map(Diagnostic::line_in_main_rs).collect();
        assert_eq!(lines, [Some(17), None]);
    }
}
