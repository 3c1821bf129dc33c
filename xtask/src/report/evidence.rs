//! What is shown about one case. It is cut to size as it is gathered, so it is cheap to keep.

use super::terminal::{Detail, Terminal};
use super::{diff, excerpt};
use crate::build::CompileError;
use crate::judge::multitest::{Mismatch, WrongTest};
use crate::judge::{CheckerResult, Outcome, OutputCheck, Panic, hints};
use crate::workspace::Problem;
use console::Style;
use std::fmt::{self, Display};
use xtask_runner::{Dialogue, Speaker};
use xtask_text::Comparison;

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
    pub fn new(detail: Detail) -> Self {
        Self { detail, lines: Vec::new() }
    }

    pub fn of_compile_error(detail: Detail, error: &CompileError) -> Self {
        let mut evidence = Self::new(detail);
        if !error.messages.is_empty() {
            evidence.compiler(&error.messages);
        }
        for note in &error.notes {
            evidence.note(note);
        }
        evidence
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
        if text.is_empty() {
            return self;
        }
        self.written_on_stderr("stderr", text)
    }

    fn written_on_stderr(&mut self, title: &str, text: &str) -> &mut Self {
        let is_whole = match self.detail {
            Detail::Excerpts => false,
            Detail::Debugging => text.lines().count() <= DEBUGGING_LINES,
            Detail::Whole => true,
        };
        if is_whole {
            self.section(title, text.lines().map(excerpt::as_meant).collect())
        } else {
            self.section(title, excerpt::preview_of_stderr(text))
        }
    }

    /// Adds a compiler's messages, which may be in colour.
    pub fn compiler(&mut self, messages: &str) -> &mut Self {
        if self.detail == Detail::Excerpts {
            return self.text("compiler", console::strip_ansi_codes(messages).as_bytes());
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
        for (style, row) in diff::rows(old, new, comparison) {
            self.lines.push((style, format!("  {row}")));
        }
        self
    }

    /// Adds the input and the output. `golden` names the answer that was expected.
    pub fn texts(&mut self, outcome: &Outcome, golden: &str, problem: &Problem) -> &mut Self {
        self.text("input", &outcome.input);
        if let Some(interaction) = &outcome.run.interaction {
            self.dialogue(&interaction.dialogue)
        } else if outcome.failure.is_none() {
            self.output(outcome, golden, problem.comparison())
        } else if outcome.run.stdout.is_empty() {
            self
        } else {
            self.text("output until then", &outcome.run.stdout)
        }
    }

    /// Shows one test of a case in the place of the whole, which only `--verbose` keeps.
    pub fn narrow_to(&mut self, test: &WrongTest) -> &mut Self {
        if self.detail != Detail::Whole {
            self.lines.clear();
        }
        self.text(&format!("test {} of {}", test.number, test.count), test.input.as_bytes());
        if let Some(Mismatch { expected, output, comparison }) = &test.mismatch {
            self.lines.extend(diff::rows(expected.as_bytes(), output.as_bytes(), *comparison));
        }
        if let Some(remark) = test.remark {
            self.note(remark);
        }
        self
    }

    /// Adds what is known of an outcome beside its texts.
    pub fn causes(&mut self, outcome: &Outcome, problem: &Problem) -> &mut Self {
        let before_panic =
            outcome.panic.as_ref().and_then(|panic| panic.strip_from(&outcome.run.stderr));
        if let Some(failure) = &outcome.failure
            && before_panic.is_none()
        {
            self.note(format_args!("it {failure}"));
        }
        if let Some(checker_result) = &outcome.checker_result {
            self.checker_result(checker_result, problem);
        }
        self.stderr(before_panic.unwrap_or(&outcome.run.stderr));
        if let Some(panic) = &outcome.panic {
            self.panic(panic, problem);
        }
        self.hint(outcome.hint.as_deref())
    }

    pub fn hint(&mut self, hint: Option<&str>) -> &mut Self {
        if let Some(hint) = hint {
            for line in format!("hint: {hint}").lines() {
                self.note(line);
            }
        }
        self
    }

    /// Adds the output of a solver that ended well: as a diff if a comparison judged it, or else
    /// beside the answer. `--verbose` shows both.
    fn output(&mut self, outcome: &Outcome, golden: &str, comparison: Comparison) -> &mut Self {
        let output = &outcome.run.stdout;
        let Some(expected) = &outcome.expected else { return self.text("output", output) };
        let shows_diff = outcome.checker_result.is_none() && !outcome.verdict.passes();
        if !shows_diff || self.detail == Detail::Whole {
            self.text("output", output).text(golden, expected);
        }
        if shows_diff {
            self.diff([golden, "output"], expected, output, comparison);
        }
        self
    }

    /// Adds what keeps an output from becoming a golden, if anything does.
    pub fn against_output(
        &mut self,
        output: &[u8],
        check: &OutputCheck,
        problem: &Problem,
    ) -> &mut Self {
        match check {
            OutputCheck::Contradicts(answer) => {
                self.diff(["reference", "output"], answer, output, problem.comparison())
            }
            OutputCheck::Refused(result) => self.checker_result(result, problem),
            OutputCheck::Panics(panic) => {
                self.panic(panic, problem).hint(hints::for_overflow(panic).as_deref())
            }
            OutputCheck::MayBeGarbled(hazard) => self.note(hazard.replace('\n', "; ")),
            OutputCheck::Agrees | OutputCheck::Unchecked(_) => self,
        }
    }

    fn panic(
        &mut self,
        Panic { message, place, in_library }: &Panic,
        problem: &Problem,
    ) -> &mut Self {
        let main_rs = problem.relative(&problem.main_rs);
        let own = place.as_ref().map(|(line, _)| format!("{main_rs}:{line}"));
        let places = Vec::from_iter(in_library.iter().cloned().chain(own)).join(", called from ");
        let at = if places.is_empty() { places } else { format!(" at {places}") };
        let text = format!("with checks on, it panics{at}: {message}");
        self.lines.push((Style::new().yellow().bold(), excerpt::visible(text)));
        if let Some((_, code)) = place {
            self.note(format_args!("  {code}"));
        }
        self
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

    fn checker_result(
        &mut self,
        CheckerResult { role, message, failure, unrated_score, .. }: &CheckerResult,
        problem: &Problem,
    ) -> &mut Self {
        if let Some(failure) = failure {
            self.note(format_args!("the {role} {failure}"));
        }
        if message.lines().count() > 1 {
            self.written_on_stderr(role.name(), message);
        } else if !message.is_empty() {
            self.note(format_args!("{role}: {}", excerpt::preview(message.as_bytes())[0]));
        }
        if let Some(score) = unrated_score {
            self.hint(Some(&hints::for_score(problem, *role, *score)));
        }
        self
    }

    pub fn print(&self, terminal: &mut Terminal) {
        for (look, line) in &self.lines {
            terminal.more(look.apply_to(line));
        }
    }
}

impl Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.lines
            .iter()
            .try_for_each(|(_, line)| writeln!(f, "{}", console::strip_ansi_codes(line)))
    }
}
