//! The judge's verdict on a problem's cases, and the snapshots that it proposes.

use super::admit::{Admission, admit};
use super::prepare::Solver;
use super::status::{Status, tell_fault};
use crate::judge::cases::{self, CaseResult};
use crate::judge::panics::PanicFinder;
use crate::judge::proposals::{Proposal, Proposals};
use crate::judge::{Judge, Pool, Verdict};
use crate::report::{Detail, ProblemEvent, Reporter, Rerun, VerifyEvent};
use crate::workspace::Problem;
use crate::workspace::cases::Listing;
use anyhow::Result;
use xtask_runner::{Program, Runner};

#[derive(Debug)]
pub struct CaseRun<'a> {
    pub judge: &'a Judge<'a>,
    pub listing: &'a Listing,
    pub rerun: &'a Rerun,
    /// Whether it tries another judge, compiler or program. A trial leaves the snapshots alone.
    pub is_trial: bool,
    /// If this is given, each failure is searched for a panic.
    pub panics: Option<PanicFinder<'a>>,
}

/// Tells which problem is next, and what is wrong with it before anything runs.
pub fn announce(problem: &Problem, listing: &Listing, reporter: &mut Reporter) -> Status {
    reporter.tell(ProblemEvent::Started(problem));
    for limit in xtask_runner::machine_limits_below(&problem.limits()) {
        reporter.tell(ProblemEvent::MachineLimit(limit));
    }
    let faults = listing.faults.iter().map(|fault| tell_fault(reporter, &problem.name, fault));
    faults.max().unwrap_or(Status::Passed)
}

impl CaseRun<'_> {
    pub fn verify(
        &self,
        solver: &Solver,
        pool: &mut Pool,
        reporter: &mut Reporter,
    ) -> Result<Status> {
        let status = match admit(self.judge, solver, &self.listing.cases, reporter) {
            Admission::Admitted(program, status) => status.max(self.run(program, pool, reporter)?),
            Admission::CompileError => {
                if !self.is_trial {
                    self.listing.withdraw_pending()?;
                }
                Status::Failed
            }
            Admission::Fault => Status::Failed,
        };
        let problem = self.judge.problem;
        let size =
            solver.source.as_ref().map(|source| problem.profile.source_limit.measure(source));
        reporter.tell(VerifyEvent::Finished(problem, size));
        Ok(status)
    }

    fn run(&self, solver: &Program, pool: &mut Pool, reporter: &mut Reporter) -> Result<Status> {
        let problem = self.judge.problem;
        let mut status = Status::Passed;
        let mut proposals = Proposals::default();
        let shows_all = reporter.detail() == Detail::Whole;
        let work = |runner: &mut Runner, case| {
            let mut result = cases::run(self.judge, runner, solver, case)?;
            if let CaseResult::Judged(judged) = &mut result {
                if let Some(panics) = self.panics {
                    panics.explain(runner, &mut judged.outcome)?;
                }
                if judged.outcome.verdict.passes() && !shows_all {
                    judged.outcome.forget_texts();
                } else {
                    judged.set_input_aside();
                }
            }
            Ok(result)
        };
        pool.run(self.listing.cases.iter(), work, |results| {
            for result in results {
                match result? {
                    CaseResult::Fault(fault) => {
                        status.worsen(tell_fault(reporter, &problem.name, &fault))
                    }
                    CaseResult::Judged(mut judged) => {
                        judged.restore_input()?;
                        reporter.tell(VerifyEvent::Case(problem, &judged, self.rerun));
                        status.worsen(match judged.outcome.verdict {
                            verdict if verdict.passes() => Status::Passed,
                            Verdict::New => Status::Unanswered,
                            _ => Status::Failed,
                        });
                        if !self.is_trial {
                            proposals.add(judged)?;
                        }
                    }
                }
            }
            Ok(())
        })?;
        proposals.settle(self.judge, pool, solver, &self.listing.others, |proposal| {
            if let Proposal::Contradicted { .. } = proposal {
                status.worsen(Status::Failed);
            }
            reporter.tell(VerifyEvent::Proposal(problem, proposal));
        })?;
        Ok(status)
    }
}
