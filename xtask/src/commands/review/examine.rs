//! Whether a pending snapshot may become a golden.

use crate::judge::{Judge, OutputCheck};
use crate::workspace::{Case, Golden, Snapshot, cases, files, layout};
use anyhow::Result;
use xtask_runner::Runner;

#[derive(Debug)]
pub struct Review {
    pub input: Vec<u8>,
    pub golden: Option<Vec<u8>>,
    pub proposed: Snapshot,
    pub check: OutputCheck,
    pub cannot_accept: Option<CannotAccept>,
    /// It is unchecked, and would replace a confirmed golden. Only a person may decide that.
    pub needs_person: bool,
}

/// Why a snapshot may not be accepted.
#[derive(Debug)]
pub enum CannotAccept {
    Contradicted,
    OfficialAnswer,
    InputEdited,
    /// It has no digest of its input, and the reference cannot show that it is for this one.
    InputUnknown,
}

/// Looks into a case's pending snapshot. The reference is asked afresh, since it may have changed.
pub fn examine(judge: &Judge, runner: &mut Runner, case: &Case) -> Result<Review> {
    let input = files::read_text(&case.input)?;
    let proposed = Snapshot::read(&layout::pending(case))?;
    let check = judge.check_output(runner, &input, proposed.text.as_bytes())?;
    let cannot_accept = if layout::snapshot(case).is_none() {
        Some(CannotAccept::OfficialAnswer)
    } else if matches!(check, OutputCheck::Contradicts(_) | OutputCheck::Refused(_)) {
        Some(CannotAccept::Contradicted)
    } else if proposed.is_for_other_than(&input) {
        Some(CannotAccept::InputEdited)
    } else if proposed.input.is_none() && !matches!(check, OutputCheck::Agrees) {
        Some(CannotAccept::InputUnknown)
    } else {
        None
    };
    let needs_person = match (&check, &case.golden) {
        (OutputCheck::Unchecked(_), Some(Golden::Snapshot(path))) => {
            judge.is_confirmed(runner, &Snapshot::read(path)?)?
        }
        _ => false,
    };
    // It is today's check that confirms the golden, or does not.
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
