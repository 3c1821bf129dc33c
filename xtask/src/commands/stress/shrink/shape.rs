//! The shape of a problem's input, learnt from samples, and the edits that keep it.

use super::constraints::{Constraints, numbers};
use super::cuts::{self, Cut, chunks};
use super::grid::{Position, TokenGrid};
use super::line_formula::LineFormula;
use super::vertices::{self, VertexRemoval};
use std::ops::Range;

#[derive(Debug)]
pub struct InputShape {
    /// The lines of one instance if the input is `t` of them, or `None` if it is just one.
    instance_lines: Option<LineFormula>,
    /// What holds in each instance.
    constraints: Constraints,
}

/// One way to make an input smaller. A `usize` is the index of the instance that it changes.
#[derive(Clone, Debug)]
pub enum Edit {
    CutInstances(Range<usize>),
    Cut(usize, Cut),
    RemoveVertex(usize, VertexRemoval),
    Lower(usize, Position, i64),
}

/// Where to go on in the list of edits, once one of them has worked.
#[derive(Debug, PartialEq)]
pub enum Resume {
    Start,
    AfterIndex(usize),
    /// At the boldest lowering of this number of this instance, or else of the next number.
    AtNumber(usize, Position),
}

impl Resume {
    pub fn after(index: usize, edit: &Edit) -> Self {
        match *edit {
            // Bigger cuts may work now.
            Edit::CutInstances(_) | Edit::Cut(..) => Self::Start,
            // To remove the same vertex again would count a huge `n` down by ones.
            Edit::RemoveVertex(..) => Self::AfterIndex(index),
            Edit::Lower(instance, position, _) => Self::AtNumber(instance, position),
        }
    }

    pub fn skips(&self, index: usize, edit: &Edit) -> bool {
        match (self, edit) {
            (Self::Start, _) => false,
            (Self::AfterIndex(last), _) => index <= *last,
            (Self::AtNumber(instance, position), Edit::Lower(other, at, _)) => {
                (other, at) < (instance, position)
            }
            (Self::AtNumber(..), _) => true,
        }
    }
}

impl InputShape {
    pub fn learn(samples: &[TokenGrid]) -> Self {
        // Instances of one line may be the rows of a table, whose width the header gives.
        let is_list =
            |sample: &TokenGrid| sample.count(Position::FIRST) == sample.lines.len().checked_sub(1);
        let splits_all =
            |formula: &LineFormula| samples.iter().all(|sample| formula.split(sample).is_some());
        let instance_lines = if samples.iter().all(is_list) {
            None
        } else {
            LineFormula::guesses().find(splits_all)
        };
        let mut shape = Self { instance_lines, constraints: Constraints::default() };
        let instances: Vec<TokenGrid> =
            samples.iter().flat_map(|sample| shape.split(sample)).collect();
        shape.constraints = Constraints::learn(&instances);
        shape
    }

    /// Returns the instances of an input, or none if it does not have this shape.
    pub fn split(&self, input: &TokenGrid) -> Vec<TokenGrid> {
        match &self.instance_lines {
            Some(formula) => formula.split(input).unwrap_or_default(),
            None => vec![input.clone()],
        }
    }

    /// Yields the edits of an input, the boldest first. Most of them break a constraint.
    pub fn edits(&self, instances: &[TokenGrid]) -> impl Iterator<Item = Edit> + Send {
        let some_instances = chunks(0..instances.len()).filter(|cut| cut.len() < instances.len());
        let within = instances.iter().enumerate().flat_map(move |(index, grid)| {
            let cuts = cuts::all(grid).map(move |cut| Edit::Cut(index, cut));
            let removals = vertices::all(grid, &self.constraints);
            let lowerings = numbers(grid, 0..grid.lines.len(), None).flat_map(move |(at, from)| {
                let values = values_towards(from, self.constraints.simplest_value(at));
                values.map(move |to| Edit::Lower(index, at, to))
            });
            cuts.chain(removals.map(move |removal| Edit::RemoveVertex(index, removal)))
                .chain(lowerings)
        });
        some_instances.map(Edit::CutInstances).chain(within)
    }

    /// Returns the text of the edited input, or `None` if the edit breaks a constraint.
    pub fn apply(&self, instances: &[TokenGrid], edit: &Edit) -> Option<Vec<u8>> {
        let (index, edited) = match *edit {
            Edit::CutInstances(ref cut) => {
                return Some(self.join(&[&instances[..cut.start], &instances[cut.end..]].concat()));
            }
            Edit::Cut(index, ref cut) => (index, cut.apply(&instances[index])?),
            Edit::RemoveVertex(index, ref removal) => {
                (index, removal.apply(&instances[index], &self.constraints)?)
            }
            Edit::Lower(index, position, value) => {
                let mut edited = instances[index].clone();
                edited.set(position, value);
                (index, edited)
            }
        };
        if !self.constraints.hold_in(&edited) {
            return None;
        }
        Some(self.join(&[&instances[..index], &[edited], &instances[index + 1..]].concat()))
    }

    fn join(&self, instances: &[TokenGrid]) -> Vec<u8> {
        let mut text = match self.instance_lines {
            Some(_) => format!("{}\n", instances.len()),
            None => String::new(),
        };
        text.extend(instances.iter().map(TokenGrid::to_string));
        text.into_bytes()
    }
}

/// Yields the goal, then steps that halve: from 20 towards 0, these are 0, 10, 15, 18 and 19.
fn values_towards(from: i64, goal: i64) -> impl Iterator<Item = i64> {
    let steps = std::iter::successors(from.checked_sub(goal), |step| Some(step / 2));
    steps.take_while(|&step| step != 0).map(move |step| from - step)
}

#[cfg(test)]
mod tests {
    use super::super::grid::tests::grid;
    use super::*;

    #[test]
    fn a_number_moves_by_halves() {
        for (from, goal, values) in [
            (20, 0, &[0, 10, 15, 18, 19][..]),
            (7, 3, &[3, 5, 6]),
            (-4, 0, &[0, -2, -3]),
            (3, 3, &[]),
        ] {
            assert_eq!(Vec::from_iter(values_towards(from, goal)), values);
        }
    }

    #[test]
    fn a_lowered_number_is_tried_again_wherever_its_edits_now_stand() {
        let lower = |instance, column| Edit::Lower(instance, Position::new(0, column), 1);
        let resume = Resume::after(9, &lower(1, 1));
        for (edit, is_skipped) in [
            (Edit::CutInstances(0..1), true),
            (lower(0, 2), true),
            (lower(1, 0), true),
            (lower(1, 1), false),
            (lower(2, 0), false),
        ] {
            assert_eq!(
                [0, 99].map(|index| resume.skips(index, &edit)),
                [is_skipped; 2],
                "{edit:?}"
            );
        }
    }

    #[test]
    fn whole_instances_go_first_and_every_edit_keeps_counts_and_bounds() {
        let samples = ["2/2/5 3/4/9 7 4 8", "1/1/3", "3/1/8/3/3 3 3/2/9 9"].map(grid);
        let shape = InputShape::learn(&samples);
        let instances = shape.split(&samples[0]);
        let texts = shape.edits(&instances).filter_map(|edit| shape.apply(&instances, &edit));
        let results: Vec<TokenGrid> = texts.map(|text| TokenGrid::parse(&text).unwrap()).collect();
        assert_eq!(results[..2], ["1/2/5 3", "1/4/9 7 4 8"].map(grid));
        for (result, is_made) in [
            ("2/2/5 3/2/9 7", true),
            ("2/2/3 3/4/9 7 4 8", true),
            ("2/2/5 3/4/9 7", false),
            ("2/2/2 3/4/9 7 4 8", false),
            ("0", false),
        ] {
            assert_eq!(results.contains(&grid(result)), is_made, "{result}");
        }
    }
}
