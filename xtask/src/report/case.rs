//! All that is shown and recorded of one case.

use super::evidence::Evidence;
use super::excerpt::visible;
use super::terminal::{Detail, Terminal};
use super::words::usage_columns;
use crate::judge::multitest::{Multitest, TestFinder};
use crate::judge::{Judge, Outcome, Verdict};
use crate::shell::xtask_command;
use crate::workspace::{Case, Problem};
use console::style;
use xtask_runner::Usage;

/// It is kept until its turn comes, so it holds only excerpts, and a small failing case to search.
#[derive(Debug)]
pub struct CaseReport {
    pub name: String,
    pub verdict: Verdict,
    pub usage: Usage,
    remark: Option<Remark>,
    /// The input and the output.
    texts: Evidence,
    /// What else is known, and what to do.
    causes: Evidence,
    multitest: Option<Multitest>,
}

/// One line about a case that passed.
#[derive(Debug)]
enum Remark {
    OfChecker(String),
    Caution(&'static str),
}

/// How to run a case in the same way again.
#[derive(Debug)]
pub struct Rerun {
    pub command: &'static str,
    /// The flags to repeat, and their values.
    pub args: Vec<String>,
}

impl Rerun {
    pub const TEST: Self = Self { command: "test", args: Vec::new() };
}

impl CaseReport {
    pub fn new(
        problem: &Problem,
        case: &Case,
        outcome: &Outcome,
        detail: Detail,
        rerun: &Rerun,
    ) -> Self {
        let verdict = outcome.verdict;
        let mut texts = Evidence::new(detail);
        let mut causes = Evidence::new(detail);
        if !verdict.passes() || detail == Detail::Whole {
            texts.texts(outcome, "expected", problem);
            causes.causes(outcome, problem);
        }
        let mut remark = None;
        if !verdict.passes() {
            let words = [rerun.command, &problem.name, "--case", &case.name].into_iter();
            let command = xtask_command(words.chain(rerun.args.iter().map(String::as_str)));
            causes.note(format_args!("rerun: {command}"));
        } else if outcome.is_unchecked {
            remark = Some(Remark::Caution(
                "not checked for overflows: with checks on, it needs too much",
            ));
        } else if let Some(result) = &outcome.checker_result {
            remark = result.message.lines().next().map(|line| Remark::OfChecker(visible(line)));
        } else if let Some(expected) = &outcome.expected
            && problem.comparison().forgives_case(expected, &outcome.run.stdout)
        {
            remark = Some(Remark::Caution(
                "the letter case differs: right if the statement allows any case",
            ));
        }
        let usage = outcome.run.usage;
        Self { name: case.name.clone(), verdict, usage, remark, texts, causes, multitest: None }
    }

    /// Keeps what it takes to name the wrong test, if the case may hold several.
    pub fn with_tests(self, judge: &Judge, outcome: &Outcome) -> Self {
        Self { multitest: Multitest::of(judge, outcome), ..self }
    }

    /// Prints the verdict, and only then looks for the wrong test.
    pub fn print(&mut self, finder: &mut TestFinder, terminal: &mut Terminal) {
        self.print_verdict(terminal);
        if let Some(test) = self.multitest.take().and_then(|case| finder.find(&case)) {
            self.texts.narrow_to(&test);
        }
        self.print_evidence(terminal);
    }

    pub(super) fn print_verdict(&self, terminal: &mut Terminal) {
        let usage = usage_columns(self.usage.cpu, self.usage.memory);
        let mut row = format!("{usage}  {}", visible(&self.name));
        match &self.remark {
            Some(Remark::OfChecker(text)) => row += &format!("  {:.80}", style(text).dim()),
            Some(Remark::Caution(text)) => {
                terminal.release();
                row += &format!("  {}", style(text).yellow());
            }
            None => {}
        }
        terminal.verdict(self.verdict, row);
    }

    pub(super) fn print_evidence(&self, terminal: &mut Terminal) {
        self.texts.print(terminal);
        self.causes.print(terminal);
    }

    pub(super) fn evidence(&self) -> String {
        format!("{}{}", self.texts, self.causes)
    }
}
