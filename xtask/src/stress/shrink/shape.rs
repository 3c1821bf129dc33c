//! The format of a problem's input, learnt from samples, and the edits that keep it.

use super::cuts::chunks;
use super::edits::{self, Change};
use super::grid::{Position, TokenGrid};
use super::learn::learn;
use super::line_formula::LineFormula;
use super::rules::{Effect, Rule};
use std::ops::Range;

/// More cases of each sample would slow learning down, and teach little.
const CASES_PER_SAMPLE: usize = 4;

#[derive(Debug)]
pub struct InputShape {
    framing: Framing,
    /// Of one case.
    rules: Vec<Rule>,
}

/// How an input holds its cases.
#[derive(Debug)]
enum Framing {
    /// It is one case.
    Bare,
    /// The line `1`, and then one case.
    One,
    /// The line `t`, and then `t` cases.
    Many(LineFormula),
}

/// An input that has been split into its cases.
pub struct Input<'a> {
    format: &'a InputShape,
    cases: Vec<TokenGrid>,
}

#[derive(Clone, Debug)]
pub enum Edit {
    CutCases(Range<usize>),
    Within { case: usize, change: Change },
}

impl InputShape {
    /// Nothing, if an input is more than tokens on lines.
    pub fn learn(failing: &[u8], samples: &[Vec<u8>]) -> Option<Self> {
        let mut grids = vec![TokenGrid::parse(failing)?];
        for sample in samples {
            grids.push(TokenGrid::parse(sample)?);
        }
        let framing = Framing::learn(&grids);
        let mut cases = framing.split(&grids[0])?;
        for grid in &grids[1..] {
            cases.extend(framing.split(grid)?.into_iter().take(CASES_PER_SAMPLE));
        }
        Some(Self { framing, rules: learn(&cases) })
    }

    /// Nothing, if it cannot be split like the samples.
    pub fn read(&self, input: &[u8]) -> Option<Input<'_>> {
        Some(Input { format: self, cases: self.framing.split(&TokenGrid::parse(input)?)? })
    }
}

impl Framing {
    fn learn(grids: &[TokenGrid]) -> Self {
        let mut guesses =
            [Self::One].into_iter().chain(LineFormula::guesses().into_iter().map(Self::Many));
        let fits = |framing: &Self| grids.iter().all(|grid| framing.split(grid).is_some());
        // Cases of one line may be the rows of a grid or a list of points, which share rules.
        let is_list =
            |grid: &TokenGrid| grid.count(Position::FIRST) == grid.lines.len().checked_sub(1);
        if grids.iter().all(is_list) {
            return Self::Bare;
        }
        guesses.find(fits).unwrap_or(Self::Bare)
    }

    fn split(&self, grid: &TokenGrid) -> Option<Vec<TokenGrid>> {
        let cases = match self {
            Self::Bare => return Some(vec![grid.clone()]),
            Self::One => vec![TokenGrid { lines: grid.lines.get(1..)?.to_vec() }],
            Self::Many(layout) => layout.split(grid, 1)?,
        };
        let is_counted =
            grid.count(Position::FIRST) == Some(cases.len()) && grid.lines[0].len() == 1;
        is_counted.then_some(cases)
    }

    fn join(&self, cases: &[TokenGrid]) -> Vec<u8> {
        let mut text = match self {
            Self::Bare => String::new(),
            Self::One | Self::Many(_) => format!("{}\n", cases.len()),
        };
        text.extend(cases.iter().map(TokenGrid::to_string));
        text.into_bytes()
    }
}

impl Input<'_> {
    /// The boldest first, and always in the same order. Most of them break the format.
    pub fn edits(&self) -> impl Iterator<Item = Edit> + Send {
        let all = self.cases.len();
        let cuts = chunks(0..all).filter(move |cases| cases.len() < all).map(Edit::CutCases);
        cuts.chain(self.cases.iter().enumerate().flat_map(|(case, grid)| {
            edits::all(grid, &self.format.rules).map(move |change| Edit::Within { case, change })
        }))
    }

    /// Makes one of its own edits. Nothing, if that would break the format.
    pub fn apply(&self, edit: &Edit) -> Option<Vec<u8>> {
        let InputShape { framing, rules } = self.format;
        let (replaced, replacement) = match edit {
            Edit::CutCases(cases) => (cases.clone(), None),
            Edit::Within { case, change } => {
                (*case..case + 1, Some(change.apply(&self.cases[*case], rules)?))
            }
        };
        let mut cases = self.cases.clone();
        cases.splice(replaced, replacement);
        Some(framing.join(&cases))
    }
}

impl Edit {
    /// Whether it takes something out, and does not just lower a number.
    pub fn is_cut(&self) -> bool {
        match self {
            Self::CutCases(_) => true,
            Self::Within { change, .. } => change.effect() == Effect::Cut,
        }
    }
}
