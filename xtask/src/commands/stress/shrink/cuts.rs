//! The lines, tokens and characters that can be cut from an instance, each with a count that may
//! fall. These are free guesses, since the constraints and the validator refuse the wrong ones.

use super::grid::{Position, TokenGrid, WidthUnit};
use std::collections::BTreeSet;
use std::ops::Range;

/// In an instance of up to this many lines, any two may be cut together.
const FEW_LINES: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Cut {
    /// The lines that go, in rising order.
    lines: Vec<usize>,
    columns: Option<Columns>,
    decrement: Option<CountDecrement>,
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
    // Two lists with one count must each lose a line.
    let pairs = (1..few).flat_map(move |a| (a + 1..few).map(move |b| vec![a, b]));
    let lines = chunks(0..len).map(Vec::from_iter).chain(pairs);
    let cuts = lines.map(|lines| Cut { lines, ..Cut::default() });
    let cuts =
        cuts.chain(columns(grid, WidthUnit::Token)).chain(columns(grid, WidthUnit::Character));
    cuts.flat_map(|cut| {
        let decrements = [None].into_iter().chain(cut.decrements(grid).into_iter().map(Some));
        decrements.map(move |decrement| Cut { decrement, ..cut.clone() })
    })
}

/// Yields the range in pieces of every power of two, largest first, each size from the end.
pub fn chunks(range: Range<usize>) -> impl Iterator<Item = Range<usize>> + Send {
    let sizes = (0..usize::BITS - range.len().leading_zeros()).rev().map(|bit| 1 << bit);
    sizes.flat_map(move |size| {
        (range.start + size..=range.end).rev().step_by(size).map(move |end| end - size..end)
    })
}

/// Yields the columns of each line. Parallel arrays and tables also lose them in every line at once,
/// and a square loses the same rows too.
fn columns(grid: &TokenGrid, unit: WidthUnit) -> impl Iterator<Item = Cut> + Send {
    (0..grid.lines.len()).flat_map(move |top| {
        let width = grid.width(top, unit);
        let is_as_wide = |line: &usize| grid.width(*line, unit) == width;
        // A table starts in the header, or where the width changes.
        let last = if top > 2 && is_as_wide(&(top - 1)) { top } else { grid.lines.len() - 1 };
        let table = top..top + (top..=last).take_while(is_as_wide).count();
        chunks(0..width).flat_map(move |columns| {
            let of = |lines| {
                let columns = Some(Columns { lines, columns: columns.clone(), unit });
                Cut { columns, ..Cut::default() }
            };
            let mut cuts = vec![of(top..top + 1)];
            if table.len() > 1 {
                cuts.push(of(table.clone()));
            }
            if table.len() == width {
                let lines = columns.clone().map(|column| top + column).collect();
                cuts.push(Cut { lines, ..of(table.clone()) });
            }
            cuts
        })
    })
}

impl Cut {
    /// Returns every number that may count what is cut, with every amount by which it may fall.
    fn decrements(&self, grid: &TokenGrid) -> BTreeSet<CountDecrement> {
        let (line, len) = match &self.columns {
            Some(Columns { lines, columns, .. }) => (lines.start, columns.len()),
            None => (self.lines[0], self.lines.len()),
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

    /// Returns what the cut leaves, or `None` if it cannot be made or leaves nothing.
    pub fn apply(&self, old: &TokenGrid) -> Option<TokenGrid> {
        let mut new = old.clone();
        if let Some(CountDecrement { count, by }) = self.decrement {
            new.set(count, old.number(count)? - by as i64);
        }
        if let Some(Columns { lines, columns, unit }) = &self.columns {
            // Digits are cut only from what a count shows to be a string.
            let count = self.decrement.and_then(|decrement| old.count(decrement.count));
            let is_digits = *unit == WidthUnit::Character && old.ends_in_number(lines.start);
            if is_digits && count != Some(old.width(lines.start, *unit)) {
                return None;
            }
            for line in lines.clone() {
                new.cut(line, *unit, columns.clone())?;
            }
        }
        let kept = (0..new.lines.len()).filter(|line| self.lines.binary_search(line).is_err());
        new.lines = kept.map(|line| new.lines[line].clone()).collect();
        if new.lines.is_empty() { None } else { Some(new) }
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
