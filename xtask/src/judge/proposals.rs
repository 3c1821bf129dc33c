//! Which of a solver's outputs are proposed as snapshots.
//!
//! A solver that has failed one confirmed case is wrong, so it proposes nothing. A case is confirmed if
//! it has a confirmed golden, or an answer from the reference, which outranks a snapshot. Nor is anything
//! proposed if one of the outputs may not become a golden.

use super::cases::CaseResult;
use super::evaluate::Judge;
use super::outcome::{Outcome, OutputCheck};
use super::panics::PanicFinder;
use super::pool::Pool;
use super::verdict::Verdict;
use crate::workspace::{Case, Golden, Snapshot, cases, files, layout};
use anyhow::{Result, ensure};
use xtask_runner::{Program, Runner};

/// A case that did not pass. Its input may be large, so that is read again when it is needed.
#[derive(Debug)]
pub struct FailedCase<'a> {
    case: &'a Case,
    input_digest: u64,
    /// The output, if only a snapshot stands between it and AC.
    candidate: Option<Vec<u8>>,
    has_panic: bool,
}

/// What the helpers and the golden say of a failed case.
#[derive(Debug)]
enum Examined<'a> {
    /// It shows the solver to be wrong.
    Confirmed,
    /// It has no output to propose, and shows nothing.
    Unconfirmed,
    Candidate {
        output: &'a [u8],
        check: OutputCheck,
    },
}

#[derive(Debug)]
pub enum Proposal<'a> {
    Written {
        case: &'a Case,
        check: OutputCheck,
    },
    /// The check is against this output.
    Refused {
        case: &'a Case,
        output: Vec<u8>,
        check: OutputCheck,
    },
    /// A snapshot would lose whitespace that the rule minds.
    WouldLoseWhitespace(&'a Case),
    /// The solver failed this confirmed case.
    Withheld(&'a Case),
    InCi,
}

impl<'a> FailedCase<'a> {
    /// Returns `None` if the case passed.
    pub fn of(case: &'a Case, outcome: Outcome) -> Option<Self> {
        if outcome.verdict.passes() {
            return None;
        }
        let input_digest = xtask_text::digest(&outcome.input);
        let has_panic = outcome.panic.is_some();
        let candidate = is_candidate(case, &outcome).then_some(outcome.run.stdout);
        Some(Self { case, input_digest, candidate, has_panic })
    }

    /// Tells whether it shows the solver to be wrong, with no need to ask a helper.
    fn is_proof(&self) -> bool {
        self.has_panic || matches!(self.case.golden, Some(Golden::Answer(_)))
    }
}

/// Writes the snapshots for one run of a solver, or tells why not. `others` are the problem's cases
/// that were not run, since choosing a few cases is no way around the rest.
pub fn propose<'a>(
    panics: PanicFinder,
    pool: &mut Pool,
    solver: &Program,
    failed_cases: &[FailedCase<'a>],
    others: &'a [Case],
) -> Result<Vec<Proposal<'a>>> {
    let judge = panics.judge;
    let has_candidate = failed_cases.iter().any(|failed| failed.candidate.is_some());
    if is_ci() {
        return Ok(if has_candidate { vec![Proposal::InCi] } else { Vec::new() });
    }
    if !has_candidate && !others.iter().any(|case| layout::pending(case).exists()) {
        return Ok(Vec::new());
    }
    let in_doubt = failed_cases.iter().filter(|failed| !failed.is_proof());
    let (mut in_doubt, without_candidate): (Vec<_>, Vec<_>) =
        in_doubt.partition(|failed| failed.candidate.is_some());
    in_doubt.extend(without_candidate);

    let mut proposals = Vec::new();
    let mut candidates = Vec::new();
    let proof = failed_cases.iter().find(|failed| failed.is_proof());
    let mut confirmed = proof.map(|failed| failed.case);
    // A solver that is known to be wrong needs no build with checks.
    let panics = if confirmed.is_none() { Some(panics) } else { None };
    let work = |runner: &mut Runner, failed| Ok((failed, examine(judge, runner, failed, panics)?));
    pool.run(in_doubt.into_iter(), work, |results| {
        for result in results {
            let (failed, examined) = result?;
            let case = failed.case;
            match examined {
                Examined::Unconfirmed => {}
                Examined::Confirmed => {
                    confirmed.get_or_insert(case);
                    break;
                }
                Examined::Candidate { output, check } if check.allows_golden() => {
                    candidates.push((failed, output, check));
                }
                Examined::Candidate { output, check } => {
                    if check.shows_solver_wrong() {
                        confirmed.get_or_insert(case);
                    }
                    proposals.push(Proposal::Refused { case, output: output.into(), check });
                    candidates.clear();
                    break;
                }
            }
        }
        Ok(())
    })?;
    if confirmed.is_none() && !candidates.is_empty() {
        confirmed = first_confirmed_failure(judge, pool, solver, others)?;
    }
    if let Some(confirmed) = confirmed {
        for case in others {
            files::remove(&layout::pending(case))?;
        }
        if has_candidate {
            proposals.push(Proposal::Withheld(confirmed));
        }
        return Ok(proposals);
    }
    for (failed, output, check) in candidates {
        proposals.push(write(judge, failed, output, check)?);
    }
    Ok(proposals)
}

fn examine<'a>(
    judge: &Judge,
    runner: &mut Runner,
    failed: &'a FailedCase,
    panics: Option<PanicFinder>,
) -> Result<Examined<'a>> {
    let case = failed.case;
    let input = files::read_text(&case.input)?;
    ensure!(
        xtask_text::digest(&input) == failed.input_digest,
        "{} changed meanwhile; run this again",
        case.input
    );
    let Some(output) = &failed.candidate else {
        let is_confirmed = judge.has_confirmed_golden(runner, case, &input)?
            || judge.answer(runner, &input)?.text().is_some();
        return Ok(if is_confirmed { Examined::Confirmed } else { Examined::Unconfirmed });
    };
    let check = judge.check_output(runner, &input, output, panics)?;
    if let OutputCheck::Unchecked(_) = check
        && judge.has_confirmed_golden(runner, case, &input)?
    {
        return Ok(Examined::Confirmed);
    }
    Ok(Examined::Candidate { output, check })
}

/// Runs the solver on these cases, and returns the first confirmed one that it fails.
fn first_confirmed_failure<'a>(
    judge: &Judge,
    pool: &mut Pool,
    solver: &Program,
    cases: &'a [Case],
) -> Result<Option<&'a Case>> {
    let if_confirmed_failure = |runner: &mut Runner, case, outcome| {
        let Some(failed) = FailedCase::of(case, outcome) else { return Ok(None) };
        Ok(match examine(judge, runner, &failed, None)? {
            Examined::Confirmed => Some(case),
            Examined::Candidate { check, .. } if check.shows_solver_wrong() => Some(case),
            Examined::Candidate { .. } | Examined::Unconfirmed => None,
        })
    };
    judge.run_cases(pool, solver, cases, if_confirmed_failure, |results| {
        for result in results {
            if let CaseResult::Judged(Some(case)) = result? {
                return Ok(Some(case));
            }
        }
        Ok(None)
    })
}

/// Tells whether only a snapshot, missing or different, stands between the output and AC.
pub fn is_candidate(case: &Case, outcome: &Outcome) -> bool {
    match (&case.golden, outcome.verdict) {
        (_, Verdict::New) => true,
        (Some(Golden::Snapshot(_)), Verdict::WrongAnswer | Verdict::Presentation) => {
            outcome.failure.is_none() && outcome.run.interaction.is_none()
        }
        _ => false,
    }
}

fn write<'a>(
    judge: &Judge,
    failed: &FailedCase<'a>,
    output: &[u8],
    check: OutputCheck,
) -> Result<Proposal<'a>> {
    let case = failed.case;
    let comparison = judge.problem.comparison();
    let snapshot =
        Snapshot::from_output(failed.input_digest, output, comparison, check.description());
    let Some(snapshot) = snapshot else { return Ok(Proposal::WouldLoseWhitespace(case)) };
    cases::write_pending(judge.problem, case, &snapshot)?;
    Ok(Proposal::Written { case, check })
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
    use crate::judge::Failure;
    use crate::testing;

    #[test]
    fn only_a_missing_or_different_snapshot_makes_a_candidate() {
        let snapshot = || Some(Golden::Snapshot("a.snap".into()));
        for (golden, verdict, failure, expected) in [
            (None, Verdict::New, None, true),
            (None, Verdict::WrongAnswer, None, false),
            (snapshot(), Verdict::WrongAnswer, None, true),
            (snapshot(), Verdict::Presentation, None, true),
            (snapshot(), Verdict::New, None, true),
            (snapshot(), Verdict::Accepted, None, false),
            (snapshot(), Verdict::WrongAnswer, Some(Failure::NoOutput), false),
            (Some(Golden::Answer("a.ans".into())), Verdict::WrongAnswer, None, false),
        ] {
            let case = Case { name: "a".into(), input: "a.in".into(), golden };
            let outcome = Outcome { verdict, failure, ..testing::outcome("", "", "") };
            assert_eq!(is_candidate(&case, &outcome), expected, "{case:?} {verdict:?}");
        }
    }
}
