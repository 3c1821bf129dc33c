//! Which of a solver's outputs are proposed as snapshots.
//!
//! A solver that has failed one vouched case is wrong, so it proposes nothing. A case is vouched if
//! it has an official answer, a snapshot whose description names a source, or an answer from the
//! reference. The reference outranks a snapshot, and a snapshot of an input since edited says nothing.

use super::cases::{CaseResult, JudgedCase};
use super::evaluate::Judge;
use crate::model::{Case, Golden, Outcome, Program, ReferenceCheck, Snapshot, Verdict};
use crate::workspace::{cases, files, layout};
use anyhow::Result;
use std::ops::ControlFlow;
use xtask_runner::{Pool, Runner};

/// What one run of the solver has shown so far.
#[derive(Debug, Default)]
pub struct Proposals<'a> {
    /// Outputs that are new, or differ from their snapshots.
    candidates: Vec<JudgedCase<'a>>,
    /// Failures that no golden vouches for, though the reference may.
    crashes: Vec<JudgedCase<'a>>,
    /// A vouched case that the solver failed.
    failed: Option<String>,
}

#[derive(Debug)]
pub enum Proposal<'a> {
    Written(&'a Case, ReferenceCheck),
    /// The reference gave this other answer.
    Contradicted(&'a JudgedCase<'a>, Vec<u8>),
    /// A snapshot would lose whitespace that the rule minds.
    WouldLoseWhitespace(&'a Case),
    /// The solver failed the vouched case of this name.
    Withheld(&'a str),
    InCi,
}

impl<'a> Proposals<'a> {
    /// Notes a case's result. The case loses its pending snapshot, which stood for an earlier run.
    pub fn add(&mut self, result: JudgedCase<'a>) -> Result<()> {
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
        let checks = self.ask_reference(judge, pool, &mut tell)?;
        if self.failed.is_none() && !self.candidates.is_empty() {
            self.failed =
                first_of(pool, &self.crashes, |runner, it| vouched_failure(judge, runner, it))?;
        }
        if self.failed.is_none() && !self.candidates.is_empty() {
            self.failed = first_of(pool, others, |runner, case| {
                match super::cases::run(judge, runner, solver, case)? {
                    CaseResult::Judged(result) => vouched_failure(judge, runner, &result),
                    CaseResult::Fault(_) => Ok(None),
                }
            })?;
        }
        if let Some(failed) = &self.failed {
            others.iter().try_for_each(|case| files::remove(&layout::pending(case)))?;
            if !self.candidates.is_empty() {
                tell(Proposal::Withheld(failed));
            }
            return Ok(());
        }
        for (result, check) in self.candidates.iter().zip(checks) {
            tell(write(judge, result, check)?);
        }
        Ok(())
    }

    /// Checks each candidate with the reference, up to the first that shows the solver to be wrong.
    fn ask_reference(
        &mut self,
        judge: &Judge,
        pool: &mut Pool,
        tell: &mut impl FnMut(Proposal),
    ) -> Result<Vec<ReferenceCheck>> {
        let mut checks = Vec::new();
        let work = |runner: &mut Runner, result| {
            Ok((result, check_with_reference(judge, runner, result)?))
        };
        let failed = pool.each(self.candidates.iter(), work, |(result, (check, has_failed))| {
            match check {
                ReferenceCheck::Contradicts(answer) => tell(Proposal::Contradicted(result, answer)),
                check => checks.push(check),
            }
            if has_failed {
                ControlFlow::Break(result.case.name.clone())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        self.failed = self.failed.take().or(failed);
        Ok(checks)
    }
}

/// Checks an output that is new or changed, and also tells whether it fails a vouched case.
fn check_with_reference(
    judge: &Judge,
    runner: &mut Runner,
    result: &JudgedCase,
) -> Result<(ReferenceCheck, bool)> {
    let check =
        judge.check_with_reference(runner, &result.outcome.input, &result.outcome.run.stdout)?;
    let has_failed = match check {
        ReferenceCheck::Agrees => false,
        ReferenceCheck::Contradicts(_) | ReferenceCheck::Refused(_) => true,
        ReferenceCheck::Unchecked(_) => is_vouched(result)?,
    };
    Ok((check, has_failed))
}

/// Returns the name of a case if it is vouched for and has failed.
fn vouched_failure(
    judge: &Judge,
    runner: &mut Runner,
    result: &JudgedCase,
) -> Result<Option<String>> {
    let has_failed = if is_candidate(result) {
        check_with_reference(judge, runner, result)?.1
    } else {
        !result.outcome.verdict.passes()
            && (is_vouched(result)?
                || judge.reference.answer(runner, &result.outcome.input)?.text().is_some())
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

/// Tells whether only a snapshot, missing or different, stands between the output and AC.
pub fn is_candidate(JudgedCase { case, outcome }: &JudgedCase) -> bool {
    match (&case.golden, outcome.verdict) {
        (None, verdict) => verdict == Verdict::New,
        (Some(Golden::Snapshot(_)), Verdict::WrongAnswer | Verdict::Presentation) => {
            outcome.failure.is_none() && outcome.run.interaction.is_none()
        }
        _ => false,
    }
}

fn is_vouched(JudgedCase { case, outcome }: &JudgedCase) -> Result<bool> {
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
    result: &JudgedCase<'a>,
    check: ReferenceCheck,
) -> Result<Proposal<'a>> {
    let case = result.case;
    let Outcome { input, run, .. } = &*result.outcome;
    let comparison = judge.problem.comparison();
    let Some(snapshot) = Snapshot::of(input, &run.stdout, comparison, check.description()) else {
        return Ok(Proposal::WouldLoseWhitespace(case));
    };
    cases::write_pending(judge.problem, case, &snapshot)?;
    Ok(Proposal::Written(case, check))
}

/// Tells whether this is a CI run, by insta's rule.
fn is_ci() -> bool {
    match std::env::var("CI") {
        Ok(value) => !["", "0", "false"].contains(&value.as_str()),
        Err(_) => std::env::var_os("TF_BUILD").is_some(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Exit, Failure, Run, Usage};

    #[test]
    fn only_a_missing_or_different_snapshot_makes_a_candidate() {
        let snapshot = || Some(Golden::Snapshot("a.snap".into()));
        for (golden, verdict, failure, expected) in [
            (None, Verdict::New, None, true),
            (None, Verdict::WrongAnswer, None, false),
            (snapshot(), Verdict::WrongAnswer, None, true),
            (snapshot(), Verdict::Presentation, None, true),
            (snapshot(), Verdict::Accepted, None, false),
            (snapshot(), Verdict::WrongAnswer, Some(Failure::NoOutput), false),
            (Some(Golden::Answer("a.ans".into())), Verdict::WrongAnswer, None, false),
        ] {
            let case = Case { name: "a".into(), input: "a.in".into(), golden };
            let run = Run {
                exit: Exit::Status(0),
                usage: Usage::default(),
                exceeded: None,
                stdout: Vec::new(),
                interaction: None,
                missing_file: None,
                stderr: String::new(),
            };
            let outcome =
                Box::new(Outcome { verdict, ..Outcome::new(Vec::new(), None, run, failure) });
            assert_eq!(
                is_candidate(&JudgedCase { case: &case, outcome }),
                expected,
                "{case:?} {verdict:?}"
            );
        }
    }
}
