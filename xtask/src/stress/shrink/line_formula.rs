//! How many lines a case takes, and so where the next one starts.

use super::grid::{Position, TokenGrid};

/// The sections of a case. A tree and then `q` queries has two: `n` lines, and `q + 1` lines.
#[derive(Clone, Debug, PartialEq)]
pub struct LineFormula(Vec<Section>);

/// As many lines as the sum of some counts, and `extra` more.
#[derive(Clone, Debug, PartialEq)]
struct Section {
    /// Line 0 is the section's first.
    counts: Vec<Position>,
    extra: usize,
}

/// Where in a section its counts may stand.
const COUNTS: [Position; 6] = [
    Position::new(0, 0),
    Position::new(0, 1),
    Position::new(0, 2),
    Position::new(1, 0),
    Position::new(1, 1),
    Position::new(2, 0),
];
const MAX_EXTRA: usize = 6;

impl LineFormula {
    /// The layouts that are worth a try, the simplest first.
    pub fn guesses() -> Vec<Self> {
        let fixed = sections(&[]);
        let counted: Vec<Section> = COUNTS.iter().flat_map(|&count| sections(&[count])).collect();
        let mut guesses: Vec<Self> =
            fixed.iter().chain(&counted).map(|section| Self(vec![section.clone()])).collect();
        for (index, &a) in COUNTS.iter().enumerate() {
            for &b in &COUNTS[index..] {
                guesses.extend(sections(&[a, b]).into_iter().map(|section| Self(vec![section])));
            }
        }
        for first in &counted {
            let seconds = sections(&[Position::FIRST]).into_iter();
            guesses.extend(seconds.map(|second| Self(vec![first.clone(), second])));
        }
        guesses
    }

    /// The cases from line `start` on. Nothing, unless the last of them ends with the grid.
    pub fn split(&self, grid: &TokenGrid, mut start: usize) -> Option<Vec<TokenGrid>> {
        let mut cases = Vec::new();
        while start < grid.lines.len() {
            let end = self.end(grid, start)?;
            cases.push(TokenGrid { lines: grid.lines[start..end].to_vec() });
            start = end;
        }
        Some(cases)
    }

    /// Whether the grid is exactly one case.
    pub fn fits(&self, grid: &TokenGrid) -> bool {
        self.end(grid, 0) == Some(grid.lines.len())
    }

    /// The line after the case that begins at `start`.
    fn end(&self, grid: &TokenGrid, start: usize) -> Option<usize> {
        let mut end = start;
        for section in &self.0 {
            let top = end;
            end += section.extra;
            for count in &section.counts {
                end =
                    end.checked_add(grid.count(Position::new(top + count.line, count.column))?)?;
            }
            if end == top || end > grid.lines.len() {
                return None;
            }
        }
        Some(end)
    }
}

fn sections(counts: &[Position]) -> Vec<Section> {
    (0..=MAX_EXTRA).map(|extra| Section { counts: counts.to_vec(), extra }).collect()
}
