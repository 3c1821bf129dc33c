//! All that is shown and recorded of one case.

use super::evidence::Evidence;
use super::excerpt::visible;
use super::terminal::{Detail, Terminal};
use super::words::usage_columns;
use crate::judge::{Outcome, Verdict};
use crate::shell::xtask_command;
use crate::workspace::{Case, Problem};
use console::style;
use xtask_runner::Usage;

/// It holds only excerpts, so it is cheap to keep until its turn comes.
#[derive(Debug)]
pub struct CaseReport {
    pub name: String,
    pub verdict: Verdict,
    pub usage: Usage,
    /// One line about a case that passed, such as the first that its checker said.
    remark: Option<String>,
    pub evidence: Evidence,
}

/// How to run a case in the same way again.
#[derive(Debug)]
pub struct Rerun {
    pub command: &'static str,
    /// The flags to repeat, and their values.
    pub args: Vec<String>,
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
        let mut evidence = Evidence::new(detail);
        if !verdict.passes() || detail == Detail::Whole {
            evidence.outcome(outcome, "expected", problem);
        }
        let mut remark = None;
        if !verdict.passes() {
            let words = [rerun.command, &problem.name, "--case", &case.name].into_iter();
            let command = xtask_command(words.chain(rerun.args.iter().map(String::as_str)));
            evidence.note(format_args!("rerun: {command}"));
        } else if let Some(result) = &outcome.checker_result {
            remark = result.message.lines().next().map(visible);
        } else if let Some(expected) = &outcome.expected
            && problem.comparison().forgives_case(expected, &outcome.run.stdout)
        {
            remark = Some("the letter case differs: right if the statement allows any case".into());
        }
        Self { name: case.name.clone(), verdict, usage: outcome.run.usage, remark, evidence }
    }

    pub(super) fn print(&self, terminal: &mut Terminal) {
        let usage = usage_columns(self.usage.cpu, self.usage.memory);
        let mut row = format!("{usage}  {}", visible(&self.name));
        if let Some(remark) = &self.remark {
            row += &format!("  {:.80}", style(remark).dim());
        }
        terminal.verdict(self.verdict, row);
        self.evidence.print(terminal);
    }
}
