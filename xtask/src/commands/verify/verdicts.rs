//! The judge's verdict on a problem's cases, and the snapshots that follow. `test` ends with it too.

use crate::build::{Build, NewerStd};
use crate::judge::multitest::TestFinder;
use crate::judge::panics::PanicFinder;
use crate::judge::proposals::{self, FailedCase, Proposal};
use crate::judge::{CaseResult, Judge, Outcome, OutputCheck, Pool};
use crate::report::{CaseReport, Event, Evidence, Reporter, Rerun, Status, Terminal, visible};
use crate::workspace::cases::Listing;
use crate::workspace::{Problem, files, layout};
use anyhow::Result;
use xtask_runner::{Program, Runner};

#[derive(Debug)]
pub struct Verdicts<'a> {
    pub judge: &'a Judge<'a>,
    pub listing: &'a Listing,
    pub rerun: Rerun,
    /// This is given only if the solver is the submission, since no other says what a snapshot
    /// should be. The run then replaces or removes the pending snapshots.
    pub panics: Option<PanicFinder<'a>>,
    /// Whether every case is searched for a panic, and not just one that is to be proposed.
    pub checks_every_case: bool,
}

/// Tells which problem is next, and what is wrong with it before anything runs.
pub fn announce(problem: &Problem, listing: &Listing, reporter: &mut Reporter) {
    reporter.heading(problem);
    for limit in xtask_runner::machine_limits_below(&problem.limits()) {
        reporter.terminal.warn("Warning", limit);
    }
    for fault in &listing.faults {
        reporter.fault(&problem.name, fault);
    }
}

impl Verdicts<'_> {
    /// Returns the program to run, or reports all that stands in its way.
    fn runnable<'b>(
        &self,
        build: &'b Build,
        reporter: &mut Reporter,
    ) -> Result<Option<&'b Program>> {
        let problem = self.judge.problem;
        let missing_interactor = self.judge.missing_interactor();
        if let Some(fault) = &missing_interactor {
            reporter.fault(&problem.name, fault);
        }
        match build {
            Build::Ready(_) if missing_interactor.is_some() => Ok(None),
            Build::Ready(compiled) => Ok(Some(&compiled.program)),
            Build::Failed(error) => {
                reporter.report(Event::CompileError { problem, error, cases: &self.listing.cases });
                if self.panics.is_some() {
                    self.listing.withdraw_pending()?;
                }
                Ok(None)
            }
        }
    }

    pub fn run_and_report(
        &self,
        build: &Build,
        pool: &mut Pool,
        reporter: &mut Reporter,
    ) -> Result<()> {
        let Some(solver) = self.runnable(build, reporter)? else { return Ok(()) };
        let Self { judge, listing, .. } = *self;
        let problem = judge.problem;
        if let Build::Ready(compiled) = build
            && let NewerStd::NoClippy = compiled.newer_std
        {
            reporter.terminal.warn_once(NewerStd::NO_CLIPPY);
        }
        let detail = reporter.terminal.detail;
        let summarise = |runner: &mut Runner, case, mut outcome: Outcome| {
            if self.checks_every_case
                && let Some(panics) = self.panics
            {
                panics.check(runner, &mut outcome)?;
            }
            let report = CaseReport::new(problem, case, &outcome, detail, &self.rerun)
                .with_tests(judge, &outcome);
            Ok((case, report, FailedCase::of(case, outcome)))
        };
        let mut finder = TestFinder::new(judge, solver);
        let mut failed_cases = Vec::new();
        judge.run_cases(pool, solver, &listing.cases, summarise, |results| {
            for result in results {
                match result? {
                    CaseResult::Fault(fault) => reporter.fault(&problem.name, &fault),
                    CaseResult::Judged((case, mut report, failed)) => {
                        report.print(&mut finder, reporter.terminal);
                        reporter.report(Event::Case { problem, report: &report });
                        if self.panics.is_some() {
                            // It stood for an earlier run.
                            files::remove(&layout::pending(case))?;
                            failed_cases.extend(failed);
                        }
                    }
                }
            }
            Ok(())
        })?;
        let Some(panics) = self.panics else { return Ok(()) };
        for proposal in proposals::propose(panics, pool, solver, &failed_cases, &listing.others)? {
            if let Proposal::Refused { .. } = proposal {
                reporter.status.worsen(Status::Failed);
            }
            print_proposal(problem, proposal, reporter.terminal);
        }
        Ok(())
    }
}

fn print_proposal(problem: &Problem, proposal: Proposal, terminal: &mut Terminal) {
    let text = match proposal {
        Proposal::Written { case, check } => {
            format!(
                "{}: snapshot proposed ({}): cargo xtask review",
                case.name,
                check.description()
            )
        }
        Proposal::Refused { case, output, check } => {
            let why = match check {
                OutputCheck::Contradicts(_) => "the reference contradicts the solver".into(),
                _ => format!("none is proposed, since {}", check.description()),
            };
            terminal.bad("Snapshot", visible(format!("{}: {why}", case.name)));
            Evidence::new(terminal.detail).against_output(&output, &check, problem).print(terminal);
            return;
        }
        Proposal::WouldLoseWhitespace(case) => format!(
            "{}: a snapshot would change the whitespace at the end of this output, a CRLF, or \
             bytes that are not UTF-8; if it is right, save it as .ans",
            case.name
        ),
        Proposal::Withheld(case) => {
            format!("no snapshot is proposed, since the solver fails the case `{}`", case.name)
        }
        Proposal::InCi => "no snapshot is proposed in CI".into(),
    };
    terminal.warn("Snapshot", visible(text));
}
