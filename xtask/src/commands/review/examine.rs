//! Whether a pending snapshot may become a golden.

use crate::build::{Builder, Source};
use crate::judge::panics::PanicFinder;
use crate::judge::{Judge, OutputCheck, trust};
use crate::workspace::{Case, Snapshot, files, layout};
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
    CheckIsAgainst,
    OfficialAnswer,
    InputEdited,
    /// It has no digest of its input, and the reference cannot show that it is for this one.
    InputUnknown,
}

/// Looks into a case's pending snapshot. The helpers are asked afresh, since they may have changed.
pub fn examine(
    builder: &Builder,
    judge: &Judge,
    runner: &mut Runner,
    case: &Case,
) -> Result<Review> {
    let input = files::read_text(&case.input)?;
    let proposed = Snapshot::read(&layout::pending(case))?;
    let output = proposed.text.as_bytes();
    let source = &Source::on_disk(files::read_source(&judge.problem.main_rs)?);
    let panics = PanicFinder::new(judge, builder, source);
    // The solver may have changed too, and then its panic says nothing of this output.
    let panics =
        if panics.is_output_of_solver(runner, &input, output)? { Some(panics) } else { None };
    let check = judge.check_output(runner, &input, output, panics)?;
    let cannot_accept = if layout::snapshot(case).is_none() {
        Some(CannotAccept::OfficialAnswer)
    } else if !check.allows_golden() {
        Some(CannotAccept::CheckIsAgainst)
    } else if proposed.is_for_other_than(&input) {
        Some(CannotAccept::InputEdited)
    } else if proposed.input.is_none() && !matches!(check, OutputCheck::Agrees) {
        Some(CannotAccept::InputUnknown)
    } else {
        None
    };
    let needs_person = matches!(check, OutputCheck::Unchecked(_))
        && cannot_accept.is_none()
        && judge.has_confirmed_golden(runner, case, &input)?;
    // It is today's check that confirms the golden, or does not.
    let description = Some(check.description());
    let proposed = Snapshot { description, input: Some(xtask_text::digest(&input)), ..proposed };
    let golden = trust::golden(case, &input)?;
    Ok(Review { input, golden, proposed, check, cannot_accept, needs_person })
}
