//! Whether a pending snapshot may become a golden.

use super::ReferenceCheck;
use super::evaluate::Judge;
use crate::workspace::{Case, Golden, Snapshot, cases, files, layout};
use anyhow::Result;
use xtask_runner::Runner;

#[derive(Debug)]
pub struct Review {
    pub input: Vec<u8>,
    pub golden: Option<Vec<u8>>,
    pub proposed: Snapshot,
    pub check: ReferenceCheck,
    pub cannot_accept: Option<CannotAccept>,
    /// It is unchecked, and would replace a vouched golden. Only a person may decide that.
    pub needs_person: bool,
}

/// Why a snapshot may not be accepted.
#[derive(Debug)]
pub enum CannotAccept {
    Contradicted,
    OfficialAnswer,
    InputEdited,
}

/// Looks into a case's pending snapshot. The reference is asked afresh, since it may have changed.
pub fn examine(judge: &Judge, runner: &mut Runner, case: &Case) -> Result<Review> {
    let input = files::read_text(&case.input)?;
    let proposed = Snapshot::read(&layout::pending(case))?;
    let check = judge.check_with_reference(runner, &input, proposed.text.as_bytes())?;
    let is_outdated = match proposed.input {
        Some(_) => proposed.is_for_other_than(&input),
        // With no digest, only the reference can show that the output is for this input.
        None => !matches!(check, ReferenceCheck::Agrees),
    };
    let cannot_accept = match check {
        _ if layout::snapshot(case).is_none() => Some(CannotAccept::OfficialAnswer),
        ReferenceCheck::Contradicts(_) | ReferenceCheck::Refused(_) => {
            Some(CannotAccept::Contradicted)
        }
        _ if is_outdated => Some(CannotAccept::InputEdited),
        _ => None,
    };
    let needs_person = match (&check, &case.golden) {
        (ReferenceCheck::Unchecked(_), Some(Golden::Snapshot(path))) => {
            judge.is_vouched(runner, &Snapshot::read(path)?)?
        }
        _ => false,
    };
    // It is today's check that vouches for the golden, or does not.
    let proposed = Snapshot { description: Some(check.description()), ..proposed };
    Ok(Review {
        input,
        golden: cases::expected(case)?,
        proposed,
        check,
        cannot_accept,
        needs_person,
    })
}
