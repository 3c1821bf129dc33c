//! One problem's part in `verify`, which is also how `test` ends.

use super::{Status, tell_fault};
use crate::build::{Builder, Prepared};
use crate::judge::Judge;
use crate::judge::proposals::Proposals;
use crate::model::{Fault, Limits, Problem, Program, ProgramKind};
use crate::report::{ProblemEvent, Reporter, Rerun, VerifyEvent};
use crate::workspace::cases::{self, Listing};
use anyhow::Result;
use std::ops::ControlFlow;
use xtask_runner::{Pool, Runner};

pub struct Options<'a> {
    /// Chooses among the cases.
    pub case: Option<&'a str>,
    /// In the place of main.rs.
    pub program: Option<&'a Program>,
    pub rerun: Rerun,
    pub is_verbose: bool,
}

/// A problem with its programs built.
pub struct Plan<'a> {
    options: &'a Options<'a>,
    problem: &'a Problem,
    listing: Listing,
    programs: Result<(Judge<'a>, Prepared)>,
}

impl<'a> Plan<'a> {
    /// Nothing, if the options leave the problem no case.
    pub fn new(options: &'a Options, builder: &'a Builder, problem: &'a Problem) -> Option<Self> {
        let listing = cases::choose(problem, options.case)?;
        let build = || {
            let mut judge = Judge::new(builder, problem)?;
            if options.is_verbose {
                judge.keep_stderr(Limits::OUTPUT as usize / 2);
            }
            Ok((judge, builder.prepare(problem, options.program)?))
        };
        Some(Self { options, problem, listing, programs: build() })
    }

    pub fn run(self, pool: &mut Pool, reporter: &mut Reporter) -> Status {
        let Self { options, problem, listing, programs } = self;
        let status = announce(problem, &listing, reporter);
        let result = programs.and_then(|(judge, prepared)| {
            Cases { judge: &judge, listing: &listing, rerun: &options.rerun, traced: None }
                .judge(prepared, pool, reporter)
        });
        status
            .max(result.unwrap_or_else(|it| tell_fault(reporter, &problem.name, &Fault::SetUp(it))))
    }
}

/// Tells which problem is next, and what is wrong with it before anything runs.
pub fn announce(problem: &Problem, listing: &Listing, reporter: &mut Reporter) -> Status {
    reporter.tell(ProblemEvent::Started(problem));
    for machine_limit in xtask_runner::machine_limits_below(&problem.limits()) {
        reporter.tell(ProblemEvent::MachineLimit(machine_limit));
    }
    let faults = listing.faults.iter().map(|fault| tell_fault(reporter, &problem.name, fault));
    faults.max().unwrap_or(Status::Passed)
}

pub struct Cases<'a> {
    pub judge: &'a Judge<'a>,
    pub listing: &'a Listing,
    pub rerun: &'a Rerun,
    /// The solver's source, if a failure is to be searched for a panic.
    pub traced: Option<&'a str>,
}

impl Cases<'_> {
    pub fn judge(
        &self,
        prepared: Prepared,
        pool: &mut Pool,
        reporter: &mut Reporter,
    ) -> Result<Status> {
        let problem = self.judge.problem;
        let mut status = Status::Passed;
        if let Some(fault) = &prepared.fault {
            status.worsen(tell_fault(reporter, &problem.name, fault));
        }
        if let Some(fault) = self.judge.obstacle() {
            return Ok(status.max(tell_fault(reporter, &problem.name, &fault)));
        }
        match prepared.solver {
            Ok(solver) => status.worsen(self.run(&solver, pool, reporter)?),
            // The errors may well follow from the block.
            Err(_) if matches!(prepared.fault, Some(Fault::StaleBlock { .. })) => {}
            Err(error) => {
                reporter.tell(ProblemEvent::CompileError(problem, &error, &self.listing.cases));
                self.listing.withdraw_pending()?;
                status.worsen(Status::Failed);
            }
        }
        let size = prepared.source.map(|source| problem.profile.source_limit.measure(&source));
        reporter.tell(VerifyEvent::Finished(problem, size));
        Ok(status)
    }

    fn run(&self, solver: &Program, pool: &mut Pool, reporter: &mut Reporter) -> Result<Status> {
        let (judge, problem) = (self.judge, self.judge.problem);
        let (mut status, mut proposals) = (Status::Passed, Proposals::default());
        let may_propose = solver.kind == ProgramKind::Submission;
        let work = |runner: &mut Runner, case| {
            let mut result = judge.case(runner, solver, case)?;
            if let (Ok(result), Some(source)) = (&mut result, self.traced) {
                judge.find_panic(runner, source, &mut result.outcome)?;
            }
            Ok(result)
        };
        let error = pool.each(self.listing.cases.iter(), work, |result| {
            match result {
                Err(fault) => status.worsen(tell_fault(reporter, &problem.name, &fault)),
                Ok(result) => {
                    reporter.tell(VerifyEvent::Case(problem, &result, self.rerun));
                    if !result.outcome.verdict.passes() {
                        status.worsen(Status::Failed);
                    }
                    if may_propose && let Err(error) = proposals.add(result) {
                        return ControlFlow::Break(error);
                    }
                }
            }
            ControlFlow::Continue(())
        })?;
        error.map_or(Ok(()), Err)?;
        proposals.settle(judge, pool, solver, &self.listing.others, |proposal| {
            reporter.tell(VerifyEvent::Proposal(problem, proposal));
        })?;
        Ok(status)
    }
}
