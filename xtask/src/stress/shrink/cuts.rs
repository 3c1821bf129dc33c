//! The parts that can be cut from a grid, the boldest first. They guess freely at what counts
//! what, since the rules then throw out the wrong guesses.

use super::grid::{Position, Token, TokenGrid, WidthUnit};
use std::collections::BTreeSet;
use std::ops::Range;

/// Up to this many lines, any two may be cut together, and any run of them.
const FEW_LINES: usize = 32;

#[derive(Clone, Debug)]
pub struct Cut {
    part: CutTarget,
    /// The count that falls with it.
    fall: Option<CountDecrement>,
}

#[derive(Clone, Debug)]
enum CutTarget {
    Lines(Range<usize>),
    /// The second run comes after the first.
    TwoRuns(Range<usize>, Range<usize>),
    Columns(Columns),
    /// The same rows and columns of a square.
    Cross(Columns),
}

#[derive(Clone, Debug)]
struct Columns {
    lines: Range<usize>,
    columns: Range<usize>,
    unit: WidthUnit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct CountDecrement {
    count: Position,
    by: usize,
}

pub fn all(grid: &TokenGrid) -> impl Iterator<Item = Cut> + Send {
    let parts = runs(grid).chain(pairs(grid));
    let parts =
        parts.chain(columns(grid, WidthUnit::Token)).chain(columns(grid, WidthUnit::Character));
    parts.flat_map(|part| {
        let falls = part.falls(grid).into_iter().map(Some);
        [None].into_iter().chain(falls).map(move |fall| Cut { part: part.clone(), fall })
    })
}

/// The range in pieces of every power of two, largest first, each size from the end.
pub fn chunks(range: Range<usize>) -> impl Iterator<Item = Range<usize>> + Send {
    let sizes = (0..usize::BITS - range.len().leading_zeros()).rev().map(|bit| 1 << bit);
    sizes.flat_map(move |size| {
        (range.start + size..=range.end).rev().step_by(size).map(move |end| end - size..end)
    })
}

/// Runs of lines. Each also goes with the run a count further on, so that two lists of `n` lines
/// lose the same entries.
fn runs(grid: &TokenGrid) -> impl Iterator<Item = CutTarget> + Send {
    let (len, few) = (grid.lines.len(), few_lines(grid));
    let every_run =
        (1..=few).rev().flat_map(move |size| (0..=len - size).map(move |at| at..at + size));
    let strides: BTreeSet<usize> =
        grid.header().into_iter().filter_map(|place| grid.count(place)).collect();
    chunks(1..len).chain(every_run).flat_map(move |run| {
        let mut parts = vec![CutTarget::Lines(run.clone())];
        for &stride in &strides {
            if (run.len()..=len - run.end).contains(&stride) {
                parts.push(CutTarget::TwoRuns(run.clone(), run.start + stride..run.end + stride));
            }
        }
        parts
    })
}

/// Any two lines that are apart.
fn pairs(grid: &TokenGrid) -> impl Iterator<Item = CutTarget> + Send {
    let few = few_lines(grid);
    (1..few).flat_map(move |a| (a + 2..few).map(move |b| CutTarget::TwoRuns(a..a + 1, b..b + 1)))
}

/// How many lines the grid has, or 0 if they are too many to try in every way.
fn few_lines(grid: &TokenGrid) -> usize {
    if grid.lines.len() <= FEW_LINES { grid.lines.len() } else { 0 }
}

/// Columns of each line. Parallel arrays and grids also lose the same ones in every line.
fn columns(grid: &TokenGrid, unit: WidthUnit) -> impl Iterator<Item = CutTarget> + Send {
    (0..grid.lines.len()).flat_map(move |line| {
        let width = unit.width(&grid.lines[line]);
        let block = block(grid, line, unit);
        chunks(0..width).flat_map(move |columns| {
            let of = |lines| Columns { lines, columns: columns.clone(), unit };
            let mut parts = vec![CutTarget::Columns(of(line..line + 1))];
            if block.len() > 1 {
                parts.push(CutTarget::Columns(of(block.clone())));
            }
            if block.len() == width {
                parts.push(CutTarget::Cross(of(block.clone())));
            }
            parts
        })
    })
}

/// The lines of one width from `top` down. Below the header, only their first line starts a block.
fn block(grid: &TokenGrid, top: usize, unit: WidthUnit) -> Range<usize> {
    let width = unit.width(&grid.lines[top]);
    let is_alike = |line: &usize| unit.width(&grid.lines[*line]) == width;
    if top >= 3 && is_alike(&(top - 1)) {
        return top..top + 1;
    }
    top..top + (top..grid.lines.len()).take_while(is_alike).count()
}

impl CutTarget {
    /// Every count that may count this part, with every amount by which it may fall.
    fn falls(&self, grid: &TokenGrid) -> BTreeSet<CountDecrement> {
        // An entry may take one, two or three lines, or be the whole run.
        let (line, amounts) = match self {
            Self::Lines(run) | Self::TwoRuns(run, _) => {
                (run.start, vec![1, run.len() / 3, run.len() / 2, run.len()])
            }
            Self::Columns(it) | Self::Cross(it) => {
                (it.lines.start, vec![it.columns.len() / 2, it.columns.len()])
            }
        };
        let mut falls = BTreeSet::new();
        for count in counts_above(grid, line) {
            let possible = 1..=grid.count(count).unwrap_or(0);
            for &by in amounts.iter().filter(|by| possible.contains(by)) {
                falls.insert(CountDecrement { count, by });
            }
        }
        falls
    }
}

/// What may count a cut at this line: the header, a number nearby, or the last lone number.
fn counts_above(grid: &TokenGrid, line: usize) -> Vec<Position> {
    let mut counts = grid.header();
    counts.retain(|&count| count.line == 0 || count <= Position::new(line, 1));
    for nearby in line.saturating_sub(2)..=line {
        counts.extend([Position::new(nearby, 0), Position::new(nearby, 1)]);
    }
    let lone = (0..line).rev().take(FEW_LINES).find(|&above| grid.lines[above].len() == 1);
    counts.extend(lone.map(|above| Position::new(above, 0)));
    counts
}

impl Cut {
    pub fn apply(&self, old: &TokenGrid) -> Option<TokenGrid> {
        let mut new = old.clone();
        if let Some(CountDecrement { count, by }) = self.fall {
            new.set(count, old.number(count)? - by as i64);
        }
        match &self.part {
            CutTarget::Lines(run) => drop(new.lines.drain(run.clone())),
            CutTarget::TwoRuns(first, second) => {
                new.lines.drain(second.clone());
                new.lines.drain(first.clone());
            }
            CutTarget::Columns(it) | CutTarget::Cross(it) => {
                if self.splits_a_number(old, it) {
                    return None;
                }
                for line in it.lines.clone() {
                    it.unit.cut(new.line_mut(line), it.columns.clone())?;
                }
            }
        }
        if let CutTarget::Cross(Columns { lines, columns, .. }) = &self.part {
            new.lines.drain(lines.start + columns.start..lines.start + columns.end);
        }
        (!new.lines.is_empty()).then_some(new)
    }

    /// Digits are cut only from what a count shows to be a string.
    fn splits_a_number(&self, grid: &TokenGrid, part: &Columns) -> bool {
        let top = &grid.lines[part.lines.start];
        let count = self.fall.and_then(|fall| grid.count(fall.count));
        part.unit.counts_digits(top) && count != Some(part.unit.width(top))
    }
}

/// Closes the gaps that a cut left among the numbers below the first line, as a permutation needs.
/// Nothing, unless they look like indices.
pub fn renumber(old: &TokenGrid, cut: &TokenGrid) -> Option<TokenGrid> {
    let base = body(old).min().filter(|least| (0..=1).contains(least))?;
    let mut left: Vec<i64> = body(cut).collect();
    left.sort_unstable();
    left.dedup();
    if *left.last()? > 4 * left.len() as i64 {
        return None;
    }
    let mut new = cut.clone();
    for place in (1..cut.lines.len()).flat_map(|line| cut.places(line)) {
        new.set(place, base + left.binary_search(&cut.number(place)?).ok()? as i64);
    }
    Some(new)
}

/// The numbers below the first line.
fn body(grid: &TokenGrid) -> impl Iterator<Item = i64> {
    grid.lines.iter().skip(1).flat_map(|line| line.iter()).filter_map(Token::number)
}
