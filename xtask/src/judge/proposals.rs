//! Which of a solver's outputs are proposed as snapshots.
//!
//! A solver that has failed one vouched case is wrong, so it proposes nothing. A case is vouched if
//! it has an official answer, a snapshot whose description names a source, or an answer from the
//! reference. The reference outranks a snapshot, and a snapshot of an input since edited says nothing.

use super::{CaseResult, Judge};
use crate::model::{Case, Golden, Outcome, Program, ReferenceCheck, Snapshot, Verdict};
use crate::workspace::{cases, files, layout};
use anyhow::Result;
use std::ops::ControlFlow;
use xtask_runner::{Pool, Runner};

/// What one run of the solver has shown so far.
#[derive(Default)]
pub struct Proposals<'a> {
    /// Outputs that are new, or differ from their snapshots.
    candidates: Vec<CaseResult<'a>>,
    /// Failures that no golden vouches for, though the reference may.
    crashes: Vec<CaseResult<'a>>,
    /// A vouched case that the solver failed.
    failed: Option<String>,
}

pub enum Proposal<'a> {
    Written(&'a Case, ReferenceCheck),
    /// With the reference's answer.
    Contradicted(&'a CaseResult<'a>, Vec<u8>),
    /// A snapshot would lose whitespace that the rule minds.
    Unfaithful(&'a Case),
    /// With the name of the vouched case that the solver failed.
    Withheld(&'a str),
    InCi,
}

impl<'a> Proposals<'a> {
    /// A pending snapshot stands only for the solver's latest run, so the case loses any it has.
    pub fn add(&mut self, result: CaseResult<'a>) -> Result<()> {
        files::remove(&layout::pending(result.case))?;
        if is_candidate(&result) {
            self.candidates.push(result);
        } else if !result.outcome.verdict.passes() && is_vouched(&result)? {
            self.failed.get_or_insert(result.case.name.clone());
        } else if result.outcome.failure.is_some() {
            self.crashes.push(result);
        }
        Ok(())
    }

    /// Writes the snapshots, or tells why not. `others` are the problem's cases that were not run,
    /// since choosing a few cases is no way around the rest.
    pub fn settle(
        mut self,
        judge: &Judge,
        pool: &mut Pool,
        solver: &Program,
        others: &[Case],
        mut tell: impl FnMut(Proposal),
    ) -> Result<()> {
        if is_ci() {
            if !self.candidates.is_empty() {
                tell(Proposal::InCi);
            }
            return Ok(());
        }
        let opinions = self.ask_reference(judge, pool, &mut tell)?;
        if self.failed.is_none() && !self.candidates.is_empty() {
            self.failed = match first_of(pool, &self.crashes, |runner, it| {
                vouched_failure(judge, runner, it)
            })? {
                None => first_of(pool, others, |runner, case| {
                    match judge.case(runner, solver, case)? {
                        Ok(result) => vouched_failure(judge, runner, &result),
                        Err(_) => Ok(None),
                    }
                })?,
                failed => failed,
            };
        }
        if let Some(failed) = &self.failed {
            others.iter().try_for_each(|case| files::remove(&layout::pending(case)))?;
            if !self.candidates.is_empty() {
                tell(Proposal::Withheld(failed));
            }
            return Ok(());
        }
        for (result, opinion) in self.candidates.iter().zip(opinions) {
            tell(write(judge, result, opinion)?);
        }
        Ok(())
    }

    /// Its opinion of each candidate, up to the first that shows the solver to be wrong.
    fn ask_reference(
        &mut self,
        judge: &Judge,
        pool: &mut Pool,
        tell: &mut impl FnMut(Proposal),
    ) -> Result<Vec<ReferenceCheck>> {
        let mut opinions = Vec::new();
        let work = |runner: &mut Runner, result| {
            Ok((result, check_with_reference(judge, runner, result)?))
        };
        let failed =
            pool.each(self.candidates.iter(), work, |(result, (opinion, has_failed))| {
                match opinion {
                    ReferenceCheck::Contradicts(answer) => {
                        tell(Proposal::Contradicted(result, answer))
                    }
                    opinion => opinions.push(opinion),
                }
                if has_failed {
                    ControlFlow::Break(result.case.name.clone())
                } else {
                    ControlFlow::Continue(())
                }
            })?;
        self.failed = self.failed.take().or(failed);
        Ok(opinions)
    }
}

/// The reference's opinion of an output that is new or changed, and whether a vouched case failed.
fn check_with_reference(
    judge: &Judge,
    runner: &mut Runner,
    result: &CaseResult,
) -> Result<(ReferenceCheck, bool)> {
    let opinion = judge.opinion(runner, &result.outcome.input, &result.outcome.run.stdout)?;
    let has_failed = match opinion {
        ReferenceCheck::Agrees => false,
        ReferenceCheck::Contradicts(_) | ReferenceCheck::Refused(_) => true,
        ReferenceCheck::Unchecked(_) => is_vouched(result)?,
    };
    Ok((opinion, has_failed))
}

/// The name of its case, if that is vouched for and failed.
fn vouched_failure(
    judge: &Judge,
    runner: &mut Runner,
    result: &CaseResult,
) -> Result<Option<String>> {
    let has_failed = if is_candidate(result) {
        check_with_reference(judge, runner, result)?.1
    } else {
        !result.outcome.verdict.passes()
            && (is_vouched(result)? || judge.answer(runner, &result.outcome.input)?.is_ok())
    };
    Ok(has_failed.then(|| result.case.name.clone()))
}

fn first_of<T: Sync>(
    pool: &mut Pool,
    items: &[T],
    find: impl Fn(&mut Runner, &T) -> Result<Option<String>> + Sync,
) -> Result<Option<String>> {
    pool.each(items.iter(), find, |found| {
        found.map_or(ControlFlow::Continue(()), ControlFlow::Break)
    })
}

/// Whether only a snapshot, missing or different, stands between the output and AC.
pub fn is_candidate(CaseResult { case, outcome }: &CaseResult) -> bool {
    match (&case.golden, outcome.verdict) {
        (None, verdict) => verdict == Verdict::New,
        (Some(Golden::Snapshot(_)), Verdict::WrongAnswer | Verdict::Presentation) => {
            outcome.failure.is_none() && outcome.run.interaction.is_none()
        }
        _ => false,
    }
}

fn is_vouched(CaseResult { case, outcome }: &CaseResult) -> Result<bool> {
    Ok(match &case.golden {
        Some(Golden::Answer(_)) => true,
        Some(Golden::Snapshot(path)) => {
            let snapshot = Snapshot::read(path)?;
            snapshot.is_vouched() && !snapshot.is_for_other_than(&outcome.input)
        }
        None => false,
    })
}

fn write<'a>(
    judge: &Judge,
    result: &CaseResult<'a>,
    opinion: ReferenceCheck,
) -> Result<Proposal<'a>> {
    let (case, Outcome { input, run, .. }) = (result.case, &result.outcome);
    let comparison = judge.problem.comparison();
    let Some(snapshot) = Snapshot::of(input, &run.stdout, comparison, opinion.to_string()) else {
        return Ok(Proposal::Unfaithful(case));
    };
    cases::write_pending(judge.problem, case, &snapshot)?;
    Ok(Proposal::Written(case, opinion))
}

/// As insta decides it.
fn is_ci() -> bool {
    match std::env::var("CI") {
        Ok(value) => !["", "0", "false"].contains(&value.as_str()),
        Err(_) => std::env::var_os("TF_BUILD").is_some(),
    }
}
