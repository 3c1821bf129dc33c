//! The results of a run: printed, recorded for JSON and JUnit, and summed up as a status.

use super::case::CaseReport;
use super::evidence::Evidence;
use super::excerpt::visible;
use super::results::{CaseRecord, RunResults};
use super::status::Status;
use super::terminal::{Detail, Terminal};
use super::words::{self, count};
use crate::build::CompileError;
use crate::judge::Verdict;
use crate::workspace::{Case, Fault, Problem, SourceSize};
use console::style;
use std::time::Duration;
use xtask_runner::Usage;

/// With more problems than this, a passing one gets one line.
const SCREEN_OF_PROBLEMS: usize = 10;
/// With more cases than this, so does a problem that passes `test`.
const FEW_CASES: usize = 5;

#[derive(Debug)]
pub enum Event<'a> {
    Selected {
        problems: usize,
        unsolved: usize,
    },
    /// A problem whose table cannot be read has only a name.
    Fault {
        problem: &'a str,
        fault: &'a Fault,
    },
    /// Each of the cases counts as CE.
    CompileError {
        problem: &'a Problem,
        error: &'a CompileError,
        cases: &'a [Case],
    },
    /// This only records it. Its report is printed first, since that may search for the wrong test.
    Case {
        problem: &'a Problem,
        report: &'a CaseReport,
    },
    /// The size is that of main.rs, if that was the solver.
    Finished {
        problem: &'a Problem,
        size: Option<SourceSize>,
    },
    Summary {
        elapsed: Duration,
    },
}

pub struct Reporter<'a> {
    pub terminal: &'a mut Terminal,
    pub results: RunResults,
    /// The worst so far. Each event counts by itself.
    pub status: Status,
    pub has_compile_error: bool,
    /// Whether there are so many problems that one which passes gets a single line.
    is_compact: bool,
}

impl<'a> Reporter<'a> {
    pub fn new(terminal: &'a mut Terminal) -> Self {
        Self {
            terminal,
            results: RunResults::default(),
            status: Status::Passed,
            has_compile_error: false,
            is_compact: false,
        }
    }

    pub fn report(&mut self, event: Event) {
        match event {
            Event::Selected { problems, unsolved } => {
                self.is_compact =
                    problems > SCREEN_OF_PROBLEMS && self.terminal.detail == Detail::Excerpts;
                self.results.unsolved = unsolved;
            }
            Event::Fault { problem, fault } => {
                self.terminal.fault(&fault.message);
                self.results.add_fault(problem, fault.message.clone());
                self.status.worsen(if fault.is_in_set_up {
                    Status::SetUpIsWrong
                } else {
                    Status::Failed
                });
            }
            Event::CompileError { problem, error, cases } => {
                self.has_compile_error = true;
                let verdict = Verdict::CompileError;
                let evidence = Evidence::of_compile_error(self.terminal.detail, error);
                self.terminal.verdict(verdict, problem.relative(&problem.main_rs));
                evidence.print(self.terminal);
                for case in cases {
                    self.results.add_case(
                        &problem.name,
                        &case.name,
                        verdict,
                        Usage::default(),
                        evidence.to_string(),
                    );
                }
                self.status.worsen(Status::Failed);
            }
            Event::Case { problem, report } => {
                let CaseReport { name, verdict, usage, .. } = report;
                self.results.add_case(&problem.name, name, *verdict, *usage, report.evidence());
                self.status.worsen(Status::of(*verdict));
            }
            Event::Finished { problem, size } => self.finish(problem, size),
            Event::Summary { elapsed } => self.summary(elapsed),
        }
    }

    pub fn fault(&mut self, problem: &str, fault: &Fault) {
        self.report(Event::Fault { problem, fault });
    }

    /// Prints the line above a problem's results.
    pub fn heading(&mut self, Problem { name, config, profile, .. }: &Problem) {
        if self.is_compact {
            self.terminal.hold();
        }
        let title = visible(&config.title);
        let mut line = format!("{}: {title}, judged as {}", style(name).bold(), profile.name);
        if let Some(edition) = profile.other_edition {
            line += &format!(" in edition {edition}");
        }
        if let Some(file) = &config.input_file {
            line += &format!(", reading {file}");
        }
        if let Some(file) = &config.output_file {
            line += &format!(", writing {file}");
        }
        self.terminal.say(line);
    }

    /// Keeps back the rows of many cases, unless one of them fails.
    pub fn hold_if_many(&mut self, cases: &[Case]) {
        if cases.len() > FEW_CASES && self.terminal.detail == Detail::Debugging {
            self.terminal.hold();
        }
    }

    /// Shows how close a problem came to its limits. After a save, only over half of one is worth a line.
    fn finish(&mut self, problem: &Problem, size: Option<SourceSize>) {
        let cases = self.results.cases_of(&problem.name);
        let is_brief = self.terminal.detail == Detail::Debugging;
        if self.terminal.drop_held() {
            one_line(self.terminal, problem, cases);
            if !is_brief {
                return;
            }
        }
        let limits = problem.limits();
        let ran = || cases.iter().filter(|case| case.verdict != Verdict::CompileError);
        if let Some(case) = ran().max_by_key(|case| case.usage.cpu)
            && (!is_brief || case.usage.cpu > limits.time / 2)
        {
            self.terminal.quiet("slowest", words::time_margin(problem, case.usage.cpu, &case.name));
        }
        if let Some(case) = ran().max_by_key(|case| case.usage.memory)
            && case.usage.memory > if is_brief { limits.memory / 2 } else { 0 }
        {
            self.terminal
                .quiet("largest", words::memory_margin(problem, case.usage.memory, &case.name));
        }
        if let Some(size) = size
            && !is_brief
        {
            self.terminal.quiet("source", size);
        }
    }

    fn summary(&mut self, elapsed: Duration) {
        let totals = self.results.totals();
        let failed = totals.failed - totals.new;
        let mut text = format!("{} passed, {failed} failed", totals.passed);
        if totals.new > 0 {
            text += &format!(", {} new", totals.new);
        }
        if totals.ran > 0 {
            text += &format!(", {} ran unjudged", totals.ran);
        }
        if self.results.unsolved > 0 {
            text += &format!(", {} unsolved and not run", self.results.unsolved);
        }
        if totals.faults > 0 {
            text += &format!(", {}", count(totals.faults, "other fault"));
        }
        text += &format!(", in {:.2} s", elapsed.as_secs_f64());
        if self.terminal.detail != Detail::Debugging {
            self.terminal.say("─".repeat(60));
        }
        if failed + totals.faults > 0 {
            self.terminal.bad("Summary", text);
        } else if totals.new > 0 {
            self.terminal.warn("Summary", text);
        } else {
            self.terminal.good("Summary", text);
        }
    }
}

fn one_line(terminal: &mut Terminal, problem: &Problem, cases: &[CaseRecord]) {
    let is_judged = cases.iter().all(|case| case.verdict == Verdict::Accepted);
    let cpu = cases.iter().map(|case| case.usage.cpu).max().unwrap_or_default();
    let memory = cases.iter().map(|case| case.usage.memory).max().unwrap_or_default();
    let usage = words::usage_columns(cpu, memory);
    let text = format!("{usage}  {}, {}", problem.name, count(cases.len(), "case"));
    terminal.verdict(if is_judged { Verdict::Accepted } else { Verdict::Ran }, text);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::{Failure, Outcome, Panic};
    use crate::report::Rerun;
    use crate::testing;
    use xtask_runner::Exit;

    /// Returns the report on a problem with one case, in a run of so many problems.
    fn report_on(outcome: &Outcome, problems: usize, detail: Detail) -> String {
        let problem = &testing::problem("default");
        let case = Case { name: "a".into(), input: "a.in".into(), golden: None };
        let rerun = Rerun { command: "verify", args: Vec::new() };
        let report = &CaseReport::new(problem, &case, outcome, detail, &rerun);
        testing::screen(|terminal| {
            terminal.detail = detail;
            let mut reporter = Reporter::new(terminal);
            reporter.report(Event::Selected { problems, unsolved: 0 });
            reporter.heading(problem);
            report.print_verdict(reporter.terminal);
            report.print_evidence(reporter.terminal);
            reporter.report(Event::Case { problem, report });
            reporter.report(Event::Finished { problem, size: None });
        })
    }

    fn passing(input: &str) -> Outcome {
        Outcome { verdict: Verdict::Accepted, ..testing::outcome(input, "1", "1") }
    }

    #[test]
    fn among_many_problems_a_passing_one_takes_one_line() {
        let heading = "p: Title, judged as default\n";
        assert!(report_on(&passing(""), 10, Detail::Excerpts).starts_with(heading));
        let line = "       AC    0.0 ms         -  p, 1 case\n";
        assert_eq!(report_on(&passing(""), 11, Detail::Excerpts), line);
        let failing = report_on(&testing::outcome("", "2", "1"), 11, Detail::Excerpts);
        assert!(failing.starts_with(heading) && failing.contains("- 2"), "{failing}");
    }

    #[test]
    fn after_a_save_only_a_close_margin_is_shown() {
        for (milliseconds, detail, is_shown) in [
            (500, Detail::Debugging, false),
            (501, Detail::Debugging, true),
            (1, Detail::Excerpts, true),
        ] {
            let mut outcome = passing("");
            outcome.run.usage.cpu = Duration::from_millis(milliseconds);
            assert_eq!(report_on(&outcome, 1, detail).contains("slowest"), is_shown);
        }
    }

    #[test]
    fn a_crash_shows_what_was_printed_and_its_panic_once() {
        let mut outcome = testing::outcome("", "", "step 1");
        outcome.failure = Some(Failure::Crash(Exit::Status(101)));
        outcome.panic = Some(Panic {
            message: "boom".into(),
            place: Some((2, "f();".into())),
            in_library: None,
        });
        for (more, times) in [("", 1), ("  left: 1\n", 2)] {
            outcome.run.stderr =
                format!("mine\n\nthread 'main' panicked at main.rs:2:1:\nboom\n{more}note: run\n");
            let report = report_on(&outcome, 1, Detail::Debugging);
            assert!(
                report.contains("output until then:\n        │   step 1")
                    && report.contains("mine")
            );
            assert_eq!(report.matches("boom").count(), times, "{report}");
        }
    }

    #[test]
    fn a_case_with_no_answer_is_new_in_the_summary_and_failed_in_the_json() {
        let screen = testing::screen(|terminal| {
            let mut reporter = Reporter::new(terminal);
            reporter.results.add_case("p", "a", Verdict::New, Usage::default(), String::new());
            reporter.report(Event::Summary { elapsed: Duration::ZERO });
            assert!(reporter.results.json().contains("\"failed\":1"));
        });
        assert!(screen.contains("0 passed, 0 failed, 1 new"), "{screen}");
    }

    #[test]
    fn only_verbose_shows_a_passing_case_or_a_long_text() {
        let lines: String = (1..100).map(|number| format!("line {number}\n")).collect();
        let mut failing = testing::outcome(&lines, "other", &lines);
        failing.run.stderr = lines.clone();
        for (outcome, detail, times) in [
            (&passing(&lines), Detail::Debugging, 0),
            (&passing(&lines), Detail::Whole, 1),
            (&failing, Detail::Excerpts, 0),
            // A few lines of stderr are somebody's debugging.
            (&failing, Detail::Debugging, 1),
            (&failing, Detail::Whole, 3),
        ] {
            let report = report_on(outcome, 1, detail);
            assert_eq!(report.matches("line 50\n").count(), times, "{detail:?}: {report}");
        }
    }

    #[test]
    fn a_flood_of_stderr_is_cut_unless_verbose() {
        for (lines, detail, is_whole) in [
            (1000, Detail::Debugging, true),
            (1001, Detail::Debugging, false),
            (1001, Detail::Whole, true),
        ] {
            let mut outcome = testing::outcome("", "2", "1");
            outcome.run.stderr = (1..=lines).map(|number| format!("<{number}>\n")).collect();
            let report = report_on(&outcome, 1, detail);
            assert!(report.contains("<1>") && report.contains(&format!("<{lines}>")));
            assert_eq!(report.contains("<500>"), is_whole, "{lines} {detail:?}");
        }
    }

    #[test]
    fn a_fault_counts_in_the_summary_and_the_status() {
        for (fault, status) in [
            (Fault::new("it broke"), Status::Failed),
            (Fault::in_set_up("it broke"), Status::SetUpIsWrong),
        ] {
            let screen = testing::screen(|terminal| {
                let mut reporter = Reporter::new(terminal);
                reporter.report(Event::Selected { problems: 1, unsolved: 2 });
                reporter.fault("p", &fault);
                reporter.report(Event::Summary { elapsed: Duration::from_millis(1500) });
                assert_eq!(reporter.status, status);
            });
            let summary = "0 passed, 0 failed, 2 unsolved and not run, 1 other fault, in 1.50 s\n";
            assert!(
                screen.starts_with("    FAULT it broke\n") && screen.ends_with(summary),
                "{screen}"
            );
        }
    }
}
