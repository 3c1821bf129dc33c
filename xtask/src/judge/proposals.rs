//! Which of a solver's outputs are proposed as snapshots.
//!
//! A solver that has failed one vouched case is wrong, so it proposes nothing. A case is vouched if
//! it has an official answer, a snapshot whose description names a source, or an answer from the
//! reference. The reference outranks a snapshot, and a snapshot of an input since edited says nothing.

use super::cases::{CaseResult, JudgedCase, read_input_again};
use super::evaluate::Judge;
use super::pool::Pool;
use super::{ReferenceCheck, Verdict};
use crate::workspace::{Case, Golden, Snapshot, cases, files, layout};
use anyhow::Result;
use xtask_runner::{Program, Runner};

/// The cases that one run of the solver has failed so far.
#[derive(Debug, Default)]
pub struct Proposals<'a> {
    /// Those that may not be the solver's fault, as they have no official answer.
    open: Vec<Failed<'a>>,
    /// A vouched case that the solver failed.
    vouched: Option<&'a Case>,
}

/// A case that did not pass. Its input may be large, so that is read again when it is needed.
#[derive(Debug)]
struct Failed<'a> {
    case: &'a Case,
    input_digest: u64,
    /// The output, if only a snapshot stands between it and AC.
    candidate: Option<Vec<u8>>,
}

/// What the reference and the golden say of a failed case.
#[derive(Debug)]
struct Examined {
    is_vouched: bool,
    /// This is `None` if there is no candidate.
    check: Option<ReferenceCheck>,
}

#[derive(Debug)]
pub enum Proposal<'a> {
    Written(&'a Case, ReferenceCheck),
    Contradicted {
        case: &'a Case,
        output: &'a [u8],
        answer: Vec<u8>,
    },
    /// A snapshot would lose whitespace that the rule minds.
    WouldLoseWhitespace(&'a Case),
    /// The solver failed this vouched case.
    Withheld(&'a Case),
    InCi,
}

impl<'a> Proposals<'a> {
    /// Notes a case's result. The case loses its pending snapshot, which stood for an earlier run.
    pub fn add(&mut self, judged: JudgedCase<'a>) -> Result<()> {
        let case = judged.case;
        files::remove(&layout::pending(case))?;
        match case.golden {
            _ if judged.outcome.verdict.passes() => {}
            Some(Golden::Answer(_)) => self.vouched = self.vouched.or(Some(case)),
            _ => self.open.push(Failed::new(judged)),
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
        others: &'a [Case],
        mut tell: impl FnMut(Proposal),
    ) -> Result<()> {
        let has_candidate = self.open.iter().any(|it| it.candidate.is_some());
        if is_ci() {
            if has_candidate {
                tell(Proposal::InCi);
            }
            return Ok(());
        }
        if !has_candidate && !others.iter().any(|case| layout::pending(case).exists()) {
            return Ok(());
        }
        self.open.sort_by_key(|it| it.candidate.is_none());
        let mut candidates = Vec::new();
        let work = |runner: &mut Runner, failed| Ok((failed, examine(judge, runner, failed)?));
        let found = pool.run(self.open.iter(), work, |results| {
            for result in results {
                let (failed, examined) = result?;
                let case = failed.case;
                match (&failed.candidate, examined.check) {
                    (Some(output), Some(ReferenceCheck::Contradicts(answer))) => {
                        tell(Proposal::Contradicted { case, output, answer })
                    }
                    (Some(output), Some(check)) => candidates.push((failed, output, check)),
                    _ => {}
                }
                if examined.is_vouched {
                    return Ok(Some(case));
                }
            }
            Ok(None)
        })?;
        let mut vouched = self.vouched.or(found);
        if vouched.is_none() && has_candidate {
            vouched = first_vouched_failure(judge, pool, solver, others)?;
        }
        if let Some(vouched) = vouched {
            others.iter().try_for_each(|case| files::remove(&layout::pending(case)))?;
            if has_candidate {
                tell(Proposal::Withheld(vouched));
            }
            return Ok(());
        }
        for (failed, output, check) in candidates {
            tell(write(judge, failed, output, check)?);
        }
        Ok(())
    }
}

impl<'a> Failed<'a> {
    fn new(judged: JudgedCase<'a>) -> Self {
        let input_digest = xtask_text::digest(&judged.outcome.input);
        let candidate = is_candidate(&judged).then_some(judged.outcome.run.stdout);
        Self { case: judged.case, input_digest, candidate }
    }
}

fn examine(judge: &Judge, runner: &mut Runner, failed: &Failed) -> Result<Examined> {
    let case = failed.case;
    let input = read_input_again(case, failed.input_digest)?;
    let Some(output) = &failed.candidate else {
        let is_vouched = has_vouched_golden(judge, runner, case, &input)?
            || judge.answer(runner, &input)?.text().is_some();
        return Ok(Examined { is_vouched, check: None });
    };
    let check = judge.check_with_reference(runner, &input, output)?;
    let is_vouched = match check {
        ReferenceCheck::Agrees => false,
        ReferenceCheck::Contradicts(_) | ReferenceCheck::Refused(_) => true,
        ReferenceCheck::Unchecked(_) => has_vouched_golden(judge, runner, case, &input)?,
    };
    Ok(Examined { is_vouched, check: Some(check) })
}

fn has_vouched_golden(
    judge: &Judge,
    runner: &mut Runner,
    case: &Case,
    input: &[u8],
) -> Result<bool> {
    let Some(Golden::Snapshot(path)) = &case.golden else { return Ok(case.golden.is_some()) };
    let snapshot = Snapshot::read(path)?;
    Ok(!snapshot.is_for_other_than(input) && judge.is_vouched(runner, &snapshot)?)
}

/// Runs the solver on these cases, and returns the first vouched one that it fails.
fn first_vouched_failure<'a>(
    judge: &Judge,
    pool: &mut Pool,
    solver: &Program,
    cases: &'a [Case],
) -> Result<Option<&'a Case>> {
    let work = |runner: &mut Runner, case| {
        if let CaseResult::Judged(judged) = super::cases::run(judge, runner, solver, case)?
            && !judged.outcome.verdict.passes()
            && examine(judge, runner, &Failed::new(judged))?.is_vouched
        {
            return Ok(Some(case));
        }
        Ok(None)
    };
    pool.run(cases.iter(), work, |results| results.filter_map(Result::transpose).next().transpose())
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

fn write<'a>(
    judge: &Judge,
    failed: &Failed<'a>,
    output: &[u8],
    check: ReferenceCheck,
) -> Result<Proposal<'a>> {
    let comparison = judge.problem.comparison();
    let snapshot =
        Snapshot::from_output(failed.input_digest, output, comparison, check.description());
    let Some(snapshot) = snapshot else { return Ok(Proposal::WouldLoseWhitespace(failed.case)) };
    cases::write_pending(judge.problem, failed.case, &snapshot)?;
    Ok(Proposal::Written(failed.case, check))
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
    use crate::judge::{Failure, Outcome};
    use xtask_runner::{Exit, Run, Usage};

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
