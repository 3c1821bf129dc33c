//! A problem's cases on the first build, which can show a failure before the judge's build is ready.

use crate::judge::multitest::TestFinder;
use crate::judge::panics::{self, PanicFinder};
use crate::judge::proposals::is_candidate;
use crate::judge::{CaseResult, Outcome, Pool, Verdict, hints};
use crate::report::words::count;
use crate::report::{CaseReport, Detail, Event, Evidence, Reporter, Rerun, Terminal, visible};
use crate::workspace::{Case, Fault, Problem};
use anyhow::Result;
use xtask_runner::{Program, Runner};

#[derive(Debug, Default)]
pub struct FirstRun<'a> {
    /// The first case that failed.
    pub failure: Option<FirstFailure<'a>>,
    /// The reports that have been printed: none, or if a case failed, those of all that it could finish.
    reports: Vec<CaseReport>,
    faults: Vec<Fault>,
    /// The digests of the inputs on which it ended with no panic.
    pub clean_inputs: Vec<u64>,
}

#[derive(Debug)]
pub struct FirstFailure<'a> {
    pub case: &'a Case,
    pub has_panicked: bool,
    /// What to say if it is an overflow, and the judge's build shows that to be harmless.
    pub overflow_hint: Option<String>,
}

#[derive(Debug)]
struct FirstResult<'a> {
    case: &'a Case,
    /// `None` if it needs more time, memory or stack than this build gets.
    report: Option<CaseReport>,
    failure: Option<FirstFailure<'a>>,
    clean_input: Option<u64>,
    /// Its stderr, and any output that nothing judges.
    printed: Evidence,
}

impl<'a> FirstRun<'a> {
    /// Runs the cases. From the first failure on, their results are the report. If none fails, only
    /// what they printed is shown, since the judge's verdicts follow, and any faults with them.
    pub fn run(
        solver: &Program,
        panics: PanicFinder,
        cases: &'a [Case],
        pool: &mut Pool,
        terminal: &mut Terminal,
    ) -> Result<Self> {
        let detail = terminal.detail;
        let summarise = |runner: &mut Runner, case, outcome| {
            FirstResult::new(panics, detail, runner, case, outcome)
        };
        let mut run = Self::default();
        let mut finder = TestFinder::new(panics.judge, solver);
        let mut waiting = Vec::new();
        panics.judge.run_cases(pool, solver, cases, summarise, |results| {
            for result in results {
                let mut result = match result? {
                    CaseResult::Judged(result) => result,
                    CaseResult::Fault(fault) => {
                        run.faults.push(fault);
                        continue;
                    }
                };
                run.clean_inputs.extend(result.clean_input);
                if run.failure.is_none() && result.failure.is_some() {
                    run.failure = result.failure.take();
                    let cases = count(cases.len(), "case");
                    terminal.warn(
                        "Checked",
                        format_args!("{cases}, with overflow checks and debug assertions"),
                    );
                }
                waiting.push(result);
                if run.failure.is_some() {
                    run.reports.extend(
                        waiting.drain(..).filter_map(|result| result.print(&mut finder, terminal)),
                    );
                }
            }
            Ok(())
        })?;
        if detail != Detail::Whole {
            for result in waiting {
                result.show_printed(terminal);
            }
        }
        Ok(run)
    }

    /// Makes these results the problem's, since no run of the judge's build follows.
    pub fn record(&self, problem: &Problem, reporter: &mut Reporter) {
        for report in &self.reports {
            reporter.report(Event::Case { problem, report });
        }
        for fault in &self.faults {
            reporter.fault(&problem.name, fault);
        }
    }
}

impl<'a> FirstResult<'a> {
    fn new(
        panics: PanicFinder,
        detail: Detail,
        runner: &mut Runner,
        case: &'a Case,
        mut outcome: Outcome,
    ) -> Result<Self> {
        let mut printed = Evidence::new(detail);
        if outcome.verdict == Verdict::Ran {
            printed.text("output", &outcome.run.stdout);
        }
        printed.stderr(&outcome.run.stderr);
        if outcome.may_pass_with_higher_limits() {
            return Ok(Self { case, report: None, failure: None, clean_input: None, printed });
        }
        let mut clean_input = None;
        let has_panicked = panics::has_panicked(&outcome);
        if has_panicked {
            panics.check(runner, &mut outcome)?;
        } else if outcome.failure.is_none() {
            clean_input = Some(xtask_text::digest(&outcome.input));
        }
        // An output that is new, or differs from a snapshot, goes on to the judge's run, which may
        // propose it.
        let mut failure = None;
        if !outcome.verdict.passes() && !is_candidate(case, &outcome) {
            let overflow_hint = outcome.panic.as_ref().and_then(hints::for_overflow);
            failure = Some(FirstFailure { case, has_panicked, overflow_hint });
        }
        let report = CaseReport::new(panics.judge.problem, case, &outcome, detail, &Rerun::TEST);
        let report = Some(report.with_tests(panics.judge, &outcome));
        Ok(Self { case, report, failure, clean_input, printed })
    }

    /// Prints it as a part of the report, and returns what counts for the summary.
    fn print(mut self, finder: &mut TestFinder, terminal: &mut Terminal) -> Option<CaseReport> {
        let Some(report) = &mut self.report else {
            let name = visible(&self.case.name);
            terminal.quiet("later", format_args!("{name} is run optimised, once the others pass"));
            return None;
        };
        report.print(finder, terminal);
        if report.verdict.passes() && terminal.detail != Detail::Whole {
            self.printed.print(terminal);
        }
        self.report
    }

    fn show_printed(&self, terminal: &mut Terminal) {
        if !self.printed.is_empty() {
            terminal.quiet("case", visible(&self.case.name));
            self.printed.print(terminal);
        }
    }
}
