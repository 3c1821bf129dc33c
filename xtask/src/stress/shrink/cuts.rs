//! The lines, tokens and characters that can be cut from an instance, each with a count that may
//! fall. These are free guesses, since the constraints and the validator refuse the wrong ones.

use super::grid::{Position, TokenGrid, WidthUnit};
use std::collections::BTreeSet;
use std::ops::Range;

/// In an instance of up to this many lines, any two may be cut together.
const FEW_LINES: usize = 32;

#[derive(Clone, Debug)]
pub struct Cut {
    target: CutTarget,
    decrement: Option<CountDecrement>,
}

#[derive(Clone, Debug)]
enum CutTarget {
    Lines(Range<usize>),
    /// A line and a later one, as where two lists have one count.
    TwoLines(usize, usize),
    Columns(Columns),
    /// Columns of a square, and the rows with the same numbers.
    RowsAndColumns(Columns),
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

/// Yields the cuts, the largest of each kind first.
pub fn all(grid: &TokenGrid) -> impl Iterator<Item = Cut> + Send {
    let len = grid.lines.len();
    let few = if len <= FEW_LINES { len } else { 0 };
    let pairs = (1..few).flat_map(move |a| (a + 1..few).map(move |b| CutTarget::TwoLines(a, b)));
    let targets = chunks(0..len).map(CutTarget::Lines).chain(pairs);
    let targets = targets.chain(columns(grid, WidthUnit::Token));
    targets.chain(columns(grid, WidthUnit::Character)).flat_map(|target| {
        let decrements = [None].into_iter().chain(target.decrements(grid).into_iter().map(Some));
        decrements.map(move |decrement| Cut { target: target.clone(), decrement })
    })
}

/// Yields the range in pieces of every power of two, largest first, each size from the end.
pub fn chunks(range: Range<usize>) -> impl Iterator<Item = Range<usize>> + Send {
    let sizes = (0..usize::BITS - range.len().leading_zeros()).rev().map(|bit| 1 << bit);
    sizes.flat_map(move |size| {
        (range.start + size..=range.end).rev().step_by(size).map(move |end| end - size..end)
    })
}

/// Yields the columns of each line. Parallel arrays and tables also lose them in every line at once.
fn columns(grid: &TokenGrid, unit: WidthUnit) -> impl Iterator<Item = CutTarget> + Send {
    (0..grid.lines.len()).flat_map(move |top| {
        let width = grid.width(top, unit);
        let is_as_wide = |line: &usize| grid.width(*line, unit) == width;
        // A table starts in the header, or where the width changes.
        let last = if top > 2 && is_as_wide(&(top - 1)) { top } else { grid.lines.len() - 1 };
        let table = top..top + (top..=last).take_while(is_as_wide).count();
        chunks(0..width).flat_map(move |columns| {
            let of = |lines| Columns { lines, columns: columns.clone(), unit };
            let mut targets = vec![CutTarget::Columns(of(top..top + 1))];
            if table.len() > 1 {
                targets.push(CutTarget::Columns(of(table.clone())));
            }
            if table.len() == width {
                targets.push(CutTarget::RowsAndColumns(of(table.clone())));
            }
            targets
        })
    })
}

impl CutTarget {
    /// Returns every number that may count the target, with every amount by which it may fall.
    fn decrements(&self, grid: &TokenGrid) -> BTreeSet<CountDecrement> {
        let (line, len) = match self {
            Self::Lines(lines) => (lines.start, lines.len()),
            Self::TwoLines(first, _) => (*first, 2),
            Self::Columns(it) | Self::RowsAndColumns(it) => (it.lines.start, it.columns.len()),
        };
        // A count is in the header, at the start of the line, or alone on a line above.
        let lone = (0..line).rev().take(FEW_LINES).find(|&above| grid.lines[above].len() == 1);
        let header = Position::HEADER.into_iter().filter(|count| count.line < line);
        let starts = lone.into_iter().chain([line]).map(|line| Position::new(line, 0));
        let mut decrements = BTreeSet::new();
        for count in header.chain(starts) {
            // An entry may take one line or token, or two.
            let possible = 1..=grid.count(count).unwrap_or(0);
            let amounts = [len, len / 2].into_iter().filter(|by| possible.contains(by));
            decrements.extend(amounts.map(|by| CountDecrement { count, by }));
        }
        decrements
    }
}

impl Cut {
    /// Returns what the cut leaves, or `None` if it cannot be made or leaves nothing.
    pub fn apply(&self, old: &TokenGrid) -> Option<TokenGrid> {
        let mut new = old.clone();
        if let Some(CountDecrement { count, by }) = self.decrement {
            new.set(count, old.number(count)? - by as i64);
        }
        match &self.target {
            CutTarget::Lines(lines) => drop(new.lines.drain(lines.clone())),
            CutTarget::TwoLines(first, second) => {
                new.lines.remove(*second);
                new.lines.remove(*first);
            }
            CutTarget::Columns(it) | CutTarget::RowsAndColumns(it) => {
                if self.splits_a_number(old, it) {
                    return None;
                }
                for line in it.lines.clone() {
                    new.cut(line, it.unit, it.columns.clone())?;
                }
            }
        }
        if let CutTarget::RowsAndColumns(Columns { lines, columns, .. }) = &self.target {
            new.lines.drain(lines.start + columns.start..lines.start + columns.end);
        }
        (!new.lines.is_empty()).then_some(new)
    }

    /// Returns whether the columns are digits that no count shows to be a string.
    fn splits_a_number(&self, grid: &TokenGrid, columns: &Columns) -> bool {
        let top = columns.lines.start;
        let count = self.decrement.and_then(|decrement| grid.count(decrement.count));
        columns.unit == WidthUnit::Character
            && grid.ends_in_number(top)
            && count != Some(grid.width(top, columns.unit))
    }
}

#[cfg(test)]
mod tests {
    use super::super::grid::tests::grid;
    use super::*;

    #[test]
    fn chunks_halve_and_start_from_the_end() {
        assert_eq!(Vec::from_iter(chunks(0..5)), [1..5, 3..5, 1..3, 4..5, 3..4, 2..3, 1..2, 0..1]);
    }

    #[test]
    fn a_cut_takes_its_count_with_it() {
        for (input, result, is_made) in [
            ("3/a/b/c", "1/a", true),
            ("2/a/b/c/d", "1/a/d", true),
            ("3/5 6 7/7 8 9", "2/5 7/7 9", true),
            ("3/abc/def/ghi", "2/ac/gi", true),
            ("a/b/c/2/x/y", "a/b/c/1/y", true),
            ("a/b b/c c/d d/2 8 9", "a/b b/c c/d d/1 9", true),
            ("3/101", "2/11", true),
            ("9/101", "8/11", false),
            ("9/101", "9/11", false),
        ] {
            let input = grid(input);
            let found = all(&input).any(|cut| cut.apply(&input) == Some(grid(result)));
            assert_eq!(found, is_made, "{result}");
        }
    }
}
