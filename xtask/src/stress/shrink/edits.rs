//! Ways to make one case smaller, the boldest first.

use super::cuts::{self, Cut};
use super::grid::{Position, TokenGrid};
use super::rules::{Effect, Rule};
use super::vertices::{self, VertexRemoval};

#[derive(Clone, Debug)]
pub enum Change {
    Cut(Cut),
    CutAndRenumber(Cut),
    VertexRemoval(VertexRemoval),
    Lower { place: Position, to: i64 },
}

pub fn all(grid: &TokenGrid, rules: &[Rule]) -> impl Iterator<Item = Change> + Send {
    let cuts =
        cuts::all(grid).flat_map(|cut| [Change::Cut(cut.clone()), Change::CutAndRenumber(cut)]);
    let places = (0..grid.lines.len()).flat_map(|line| grid.places(line));
    let lowerings = places.flat_map(|place| {
        let values = grid.number(place).into_iter().flat_map(nearer_to_zero);
        values.map(move |to| Change::Lower { place, to })
    });
    cuts.chain(vertices::all(grid, rules).map(Change::VertexRemoval)).chain(lowerings)
}

/// The smallest values, then steps that halve: for 20, these are 0, 1, 10, 15, 18 and 19.
fn nearer_to_zero(number: i64) -> impl Iterator<Item = i64> + Send {
    let steps = std::iter::successors(Some(number / 2), |step| Some(step / 2));
    let values = steps.take_while(|&step| step != 0).map(move |step| number - step);
    [0, number.signum()].into_iter().chain(values).filter(move |&value| value != number)
}

impl Change {
    pub fn effect(&self) -> Effect {
        if let Self::Lower { .. } = self { Effect::Lowering } else { Effect::Cut }
    }

    /// Nothing, if the result would break a rule.
    pub fn apply(&self, old: &TokenGrid, rules: &[Rule]) -> Option<TokenGrid> {
        let new = match self {
            Self::Cut(cut) => cut.apply(old)?,
            Self::CutAndRenumber(cut) => renumber(old, &cut.apply(old)?, rules)?,
            Self::VertexRemoval(merge) => merge.apply(old, rules)?,
            Self::Lower { place, to } => {
                let mut new = old.clone();
                new.set(*place, *to);
                new
            }
        };
        rules.iter().all(|rule| rule.allows(self.effect(), old, &new)).then_some(new)
    }
}

/// Renumbering lowers numbers, so it gets none of the freedom of a cut.
fn renumber(old: &TokenGrid, cut: &TokenGrid, rules: &[Rule]) -> Option<TokenGrid> {
    // Most cuts leave the wrong number of lines or tokens, which is quicker to see.
    let mut totals = rules.iter().take_while(|rule| rule.is_total());
    if !totals.all(|rule| rule.allows(Effect::Cut, old, cut)) {
        return None;
    }
    let new = cuts::renumber(old, cut).filter(|new| new != cut)?;
    rules.iter().all(|rule| rule.allows(Effect::Lowering, cut, &new)).then_some(new)
}
