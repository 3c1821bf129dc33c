//! What is shown about one case. It is cut to size as it is gathered, so it is cheap to keep.

use super::terminal::{Detail, Terminal};
use super::{excerpt, hints};
use crate::build::CompileError;
use crate::judge::{CheckerResult, Outcome, Panic};
use crate::workspace::{Problem, SourceSize};
use console::Style;
use std::fmt::{self, Display};
use xtask_runner::{Dialogue, Speaker};
use xtask_text::{Comparison, Rule};

const BACKTRACE_ADVICE: &str =
    "note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace\n";
/// How much of a dialogue's end is shown.
const DIALOGUE_LINES: usize = 20;
/// A longer stderr, as from an endless loop, would push the verdict off the screen.
const DEBUGGING_LINES: usize = 1000;

#[derive(Debug)]
pub struct Evidence {
    detail: Detail,
    lines: Vec<(Style, String)>,
}

impl Evidence {
    pub fn new(terminal: &Terminal) -> Self {
        Self { detail: terminal.detail, lines: Vec::new() }
    }

    pub fn note(&mut self, text: impl Display) -> &mut Self {
        self.lines.push((Style::new(), excerpt::visible(text.to_string())));
        self
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn text(&mut self, title: &str, bytes: &[u8]) -> &mut Self {
        match self.detail {
            Detail::Excerpts | Detail::Debugging => self.section(title, excerpt::preview(bytes)),
            Detail::Whole => self.section(title, excerpt::whole(bytes)),
        }
    }

    pub fn stderr(&mut self, text: &str) -> &mut Self {
        // A solver is given no such variable, so the advice would not work.
        let text = &text.trim_start_matches('\n').replace(BACKTRACE_ADVICE, "");
        match self.detail {
            _ if text.is_empty() => self,
            Detail::Debugging if text.lines().count() <= DEBUGGING_LINES => {
                self.section("stderr", excerpt::whole(text.as_bytes()))
            }
            _ => self.text("stderr", text.as_bytes()),
        }
    }

    /// Adds a compiler's messages, which may be in colour.
    pub fn compiler(&mut self, messages: &str) -> &mut Self {
        if self.detail == Detail::Excerpts {
            return self.text("compiler", messages.as_bytes());
        }
        for line in messages.trim_end().lines() {
            let line = if console::colors_enabled() {
                line.into()
            } else {
                console::strip_ansi_codes(line).into()
            };
            self.lines.push((Style::new(), line));
        }
        self
    }

    fn section(&mut self, title: &str, lines: Vec<String>) -> &mut Self {
        self.lines.push((Style::new().bold(), format!("{title}:")));
        self.lines.extend(lines.iter().map(|line| (Style::new(), format!("  {line}"))));
        self
    }

    /// Adds the difference between two texts, whose names are `sides`.
    pub fn diff(
        &mut self,
        sides: [&str; 2],
        old: &[u8],
        new: &[u8],
        comparison: Comparison,
    ) -> &mut Self {
        self.lines.push((Style::new().bold(), format!("diff (- {}, + {}):", sides[0], sides[1])));
        for line in excerpt::diff(old, new, comparison) {
            let style = match line.as_bytes()[0] {
                b'-' => Style::new().green(),
                b'+' => Style::new().red(),
                _ => Style::new().dim(),
            };
            self.lines.push((style, format!("  {line}")));
        }
        self
    }

    /// Adds the input, and what went wrong on it. `golden` names the answer that was expected.
    pub fn outcome(&mut self, outcome: &Outcome, golden: &str, problem: &Problem) -> &mut Self {
        let output = &outcome.run.stdout;
        let comparison = problem.comparison();
        self.text("input", &outcome.input);
        let interaction = outcome.run.interaction.as_ref();
        if let Some(interaction) = interaction {
            self.dialogue(&interaction.dialogue);
        }
        match (&outcome.failure, &outcome.checker_result, &outcome.expected) {
            (Some(failure), ..) => self.note(format_args!("it {failure}")),
            _ if interaction.is_some() => self,
            (None, None, Some(expected))
                if comparison.rule != Rule::None && self.detail != Detail::Whole =>
            {
                self.diff([golden, "output"], expected, output, comparison)
            }
            (None, None, Some(expected)) if !outcome.verdict.passes() => self
                .text("output", output)
                .text(golden, expected)
                .diff([golden, "output"], expected, output, comparison),
            (None, _, Some(expected)) => self.text("output", output).text(golden, expected),
            (None, _, None) => self.text("output", output),
        };
        if self.detail == Detail::Whole && outcome.failure.is_some() {
            self.text("output", output);
        }
        if let Some(checker_result) = &outcome.checker_result {
            self.checker_result(checker_result);
        }
        self.stderr(&outcome.run.stderr);
        if let Some(panic) = &outcome.panic {
            self.panic(panic, problem);
        }
        if let Some(hint) = outcome.hint {
            for line in format!("hint: {}", hints::hint(problem, hint)).lines() {
                self.note(line);
            }
        }
        self
    }

    pub fn panic(&mut self, Panic { message, line, code }: &Panic, problem: &Problem) -> &mut Self {
        let place = format!("{}:{line}", problem.relative(&problem.main_rs));
        let text = excerpt::visible(format!("with checks on, it panics at {place}: {message}"));
        self.lines.push((Style::new().yellow().bold(), text));
        self.note(format_args!("  {code}"))
    }

    fn dialogue(&mut self, dialogue: &Dialogue) -> &mut Self {
        let mut lines = Vec::new();
        for (speaker, turn) in &dialogue.turns {
            let mark = if *speaker == Speaker::Solver { '>' } else { '<' };
            lines.extend(turn.lines().map(|line| format!("{mark} {line}\n")));
        }
        let shown = if self.detail == Detail::Whole { lines.len() } else { DIALOGUE_LINES };
        let earlier = lines.len().saturating_sub(shown);
        let gap = if earlier > 0 || dialogue.is_truncated { "…\n" } else { "" };
        let text = format!("{gap}{}", lines[earlier..].concat());
        self.text("dialogue (> solver, < interactor)", text.as_bytes())
    }

    pub fn checker_result(
        &mut self,
        CheckerResult { role, message, failure, .. }: &CheckerResult,
    ) -> &mut Self {
        if let Some(failure) = failure {
            self.note(format_args!("the {role} {failure}"));
        }
        match message.lines().count() {
            0 => self,
            1 => self.note(format_args!("{role}: {}", excerpt::preview(message.as_bytes())[0])),
            _ => self.text(&role.to_string(), message.as_bytes()),
        }
    }

    pub fn compile_error(&mut self, error: &CompileError) -> &mut Self {
        match error {
            CompileError::Messages(messages, _) => self.compiler(messages),
            CompileError::ReadsAnotherFile(file) => {
                self.note(format_args!("main.rs includes {file}, and a judge gets only main.rs"))
            }
            CompileError::TooLong(SourceSize { size, limit, unit }, _) => {
                self.note(format_args!("main.rs has {size} {unit}, and the judge takes {limit}"))
            }
        };
        if let CompileError::Messages(_, causes) | CompileError::TooLong(_, causes) = error {
            for cause in causes {
                self.note(hints::cause(cause));
            }
        }
        self
    }

    pub fn print(&self, terminal: &mut Terminal) {
        for (look, line) in &self.lines {
            terminal.quiet("│", look.apply_to(line));
        }
    }
}

impl Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.lines.iter().try_for_each(|(_, line)| writeln!(f, "{line}"))
    }
}
