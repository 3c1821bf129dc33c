//! A problem's cases on a build with overflow checks and debug assertions.

use crate::build::Build;
use crate::commands::verify::Verdicts;
use crate::judge::proposals::is_candidate;
use crate::judge::{CaseResult, Outcome, Pool, Verdict};
use crate::report::words::count;
use crate::report::{CaseReport, Detail, Event, Evidence, Reporter, visible};
use crate::workspace::Case;
use anyhow::Result;
use xtask_runner::Runner;

#[derive(Debug)]
struct CheckedCase {
    report: CaseReport,
    /// Whether it shows the solver to be wrong.
    has_failed: bool,
    /// Whether it ran out of time, memory or stack. This build needs more of those than the judge's.
    is_skipped: bool,
    /// Its stderr, and any output that nothing judges.
    printed: Evidence,
}

/// Runs the cases, and tells whether none failed. If one did, these results are the report. If not,
/// only what they printed is shown, since the judge's verdicts follow, and any faults with them.
pub fn passes(
    verdicts: &Verdicts,
    build: &Build,
    pool: &mut Pool,
    reporter: &mut Reporter,
) -> Result<bool> {
    let Some(solver) = verdicts.runnable(build, reporter)? else { return Ok(false) };
    let Verdicts { judge, listing, .. } = *verdicts;
    let detail = reporter.terminal.detail;
    let summarise = |runner: &mut Runner, case, outcome| {
        CheckedCase::new(verdicts, detail, runner, case, outcome)
    };
    let mut cases = Vec::new();
    judge.run_cases(pool, solver, &listing.cases, summarise, |results| {
        for result in results {
            if let CaseResult::Judged(case) = result? {
                cases.push(case);
            }
        }
        Ok(())
    })?;

    let passes = !cases.iter().any(|case| case.has_failed);
    let text = format!("{}, with overflow checks and debug assertions", count(cases.len(), "case"));
    if !passes {
        reporter.terminal.warn("Checked", text);
        listing.withdraw_pending()?;
    } else if !cases.is_empty() {
        reporter.terminal.good("Checked", text);
    }
    for CheckedCase { report, is_skipped, printed, .. } in &cases {
        let name = visible(&report.name);
        if *is_skipped {
            let text = format!("{name}: with checks on, it needs too much time or memory");
            reporter.terminal.warn("Skipped", text);
            printed.print(reporter.terminal);
            continue;
        }
        if !passes {
            reporter.report(Event::Case { problem: judge.problem, report });
        }
        let is_reported_as_failed = !passes && !report.verdict.passes();
        let is_shown_anyway = is_reported_as_failed || detail == Detail::Whole;
        if !is_shown_anyway && !printed.is_empty() {
            reporter.terminal.quiet("case", name);
            printed.print(reporter.terminal);
        }
    }
    Ok(passes)
}

impl CheckedCase {
    fn new(
        verdicts: &Verdicts,
        detail: Detail,
        runner: &mut Runner,
        case: &Case,
        mut outcome: Outcome,
    ) -> Result<Self> {
        let is_skipped = outcome.may_pass_with_higher_limits();
        // An output that is new, or differs from a snapshot, goes on to the judge's run, which may
        // propose it.
        let goes_on = outcome.verdict.passes() || is_skipped || is_candidate(case, &outcome);
        let has_failed = !goes_on;
        if has_failed
            && outcome.verdict == Verdict::RuntimeError
            && let Some(panics) = verdicts.panics
        {
            panics.explain(runner, &mut outcome)?;
        }
        let mut printed = Evidence::new(detail);
        if outcome.verdict == Verdict::Ran {
            printed.text("output", &outcome.run.stdout);
        }
        printed.stderr(&outcome.run.stderr);
        let report =
            CaseReport::new(verdicts.judge.problem, case, &outcome, detail, &verdicts.rerun);
        Ok(Self { report, has_failed, is_skipped, printed })
    }
}
