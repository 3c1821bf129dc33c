//! A problem's cases on a build with overflow checks and debug assertions.

use super::cases::CaseRun;
use crate::judge::cases::{self, CaseResult, JudgedCase};
use crate::judge::proposals::is_candidate;
use crate::judge::{Pool, Verdict};
use crate::report::{Detail, Reporter, TestEvent, VerifyEvent};
use anyhow::Result;
use xtask_runner::{Program, Runner};

/// Runs the cases, and tells whether none failed. If one did, these results are the report. If not,
/// only what they printed is shown, since the judge's verdicts follow, and any faults with them.
pub fn passes(
    run: &CaseRun,
    solver: &Program,
    pool: &mut Pool,
    reporter: &mut Reporter,
) -> Result<bool> {
    let shows_all = reporter.detail() == Detail::Whole;
    let work = |runner: &mut Runner, case| {
        let CaseResult::Judged(mut judged) = cases::run(run.judge, runner, solver, case)? else {
            return Ok(None);
        };
        match (judged.outcome.verdict, run.panics) {
            (Verdict::Accepted, _) if !shows_all => {
                judged.outcome.forget_texts();
                return Ok(Some(judged));
            }
            (Verdict::RuntimeError, Some(panics)) if has_failed(&judged) => {
                panics.explain(runner, &mut judged.outcome)?;
            }
            _ => {}
        }
        judged.set_input_aside();
        Ok(Some(judged))
    };
    let results: Vec<JudgedCase> = pool.run(run.listing.cases.iter(), work, |results| {
        results.filter_map(Result::transpose).collect()
    })?;
    let passes = !results.iter().any(has_failed);
    reporter.tell(TestEvent::Checked { cases: results.len(), passes });
    for mut judged in results {
        if judged.outcome.ran_out_of_room() {
            reporter.tell(TestEvent::Skipped(&judged));
            continue;
        }
        if !passes {
            judged.restore_input()?;
            reporter.tell(VerifyEvent::Case(run.judge.problem, &judged, run.rerun));
        }
        if !shows_all && (passes || judged.outcome.verdict.passes()) {
            reporter.tell(TestEvent::Printed(&judged));
        }
    }
    Ok(passes)
}

/// Tells whether a case shows the solver to be wrong. An output that is new, or differs from a
/// snapshot, goes on to the judge's run, which may propose it.
fn has_failed(judged: &JudgedCase) -> bool {
    let outcome = &judged.outcome;
    !(outcome.verdict.passes() || is_candidate(judged) || outcome.ran_out_of_room())
}
