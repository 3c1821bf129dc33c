//! The counts and bounds that hold in every sample, and so that an edit must keep.
//!
//! Each is guessed for every line range, and dropped at the first sample that breaks it. One that
//! holds by chance only keeps an input from shrinking further.

use super::grid::{Position, TokenGrid, WidthUnit};
use super::line_formula::LineFormula;
use std::collections::BTreeMap;
use std::ops::Range;

/// A least value or a width up to this is the problem's. A larger one is the generator's choice.
const SMALL: i64 = 4;
const END: usize = usize::MAX;
/// Each of the first lines alone, and the lists that may follow them.
const LINE_RANGES: [Range<usize>; 8] = [0..1, 1..2, 2..3, 3..4, 4..5, 1..END, 2..END, 3..END];

#[derive(Debug, Default)]
pub struct Constraints {
    line_formula: Option<LineFormula>,
    widths: Vec<WidthMinusCount>,
    bounds: Vec<Bounds>,
}

/// Each of some lines is as wide as its count, and `difference` more.
#[derive(Debug)]
struct WidthMinusCount {
    lines: Range<usize>,
    unit: WidthUnit,
    count: Count,
    difference: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Count {
    /// The width is fixed.
    Zero,
    Header(Position),
    /// The line starts with its own count.
    LineStart,
}

/// The numbers in one column of some lines, or in all their columns.
#[derive(Debug)]
struct Bounds {
    lines: Range<usize>,
    column: Option<usize>,
    /// The least of them in the samples, or 1 if that is above [`SMALL`].
    lower_bound: i64,
    most: i64,
    /// The counts that none of them exceeds, as `n` for vertices. The difference is 1 where they
    /// stay below the count, and else 0.
    count_minus_value: BTreeMap<Position, i64>,
}

impl Constraints {
    pub fn learn(samples: &[TokenGrid]) -> Self {
        let fits_all = |formula: &LineFormula| samples.iter().all(|sample| formula.fits(sample));
        let mut all =
            Self { line_formula: LineFormula::guesses().find(fits_all), ..Self::default() };
        for lines in LINE_RANGES {
            for unit in [WidthUnit::Token, WidthUnit::Character] {
                all.widths.extend(WidthMinusCount::learn(samples, &lines, unit));
            }
            for column in [None, Some(0), Some(1), Some(2), Some(3)] {
                all.bounds.extend(Bounds::learn(samples, &lines, column));
            }
        }
        all
    }

    pub fn hold_in(&self, grid: &TokenGrid) -> bool {
        self.line_formula.as_ref().is_none_or(|formula| formula.fits(grid))
            && self.widths.iter().all(|width| width.holds_in(grid))
            && self.bounds.iter().all(|bounds| bounds.hold_in(grid))
    }

    /// Returns the value nearest to zero that the bounds allow at `position`.
    pub fn simplest_value(&self, position: Position) -> i64 {
        let covering = self.bounds.iter().filter(|bounds| {
            bounds.lines.contains(&position.line)
                && bounds.column.is_none_or(|column| column == position.column)
        });
        covering.fold(0, |value, bounds| value.clamp(bounds.lower_bound, bounds.most))
    }

    /// Returns the numbers that `count` bounds, which are taken for indices.
    pub fn indices(&self, grid: &TokenGrid, count: Position) -> BTreeMap<Position, i64> {
        let bounded =
            self.bounds.iter().filter(|bounds| bounds.count_minus_value.contains_key(&count));
        let all = bounded.flat_map(|bounds| numbers(grid, bounds.lines.clone(), bounds.column));
        all.filter(|&(position, _)| position != count).collect()
    }

    /// Returns each line whose width `count` gives, with the unit and the width minus the count.
    pub fn lists(&self, grid: &TokenGrid, count: Position) -> BTreeMap<usize, (WidthUnit, i64)> {
        let mut lists = BTreeMap::new();
        for width in self.widths.iter().filter(|width| width.count == Count::Header(count)) {
            let lines = lines_in(grid, &width.lines);
            lists.extend(lines.map(|line| (line, (width.unit, width.difference))));
        }
        lists
    }
}

impl WidthMinusCount {
    /// Returns what gives the width of these lines. A small one that never changes is fixed. A large
    /// one follows a count if it can, since the generator may just be keeping that count fixed.
    fn learn(samples: &[TokenGrid], lines: &Range<usize>, unit: WidthUnit) -> Vec<Self> {
        let guess = |count: Count| {
            let blank = Self { lines: lines.clone(), unit, count, difference: 0 };
            let mut differences = samples.iter().flat_map(|sample| blank.differences(sample));
            let Some(Some(first)) = differences.next() else {
                // No sample has these lines, or the first that has them lacks the count.
                return None;
            };
            let guess = Self { lines: lines.clone(), unit, count, difference: first };
            if samples.iter().all(|sample| guess.holds_in(sample)) { Some(guess) } else { None }
        };
        let counts = Position::HEADER.map(Count::Header).into_iter().chain([Count::LineStart]);
        let counted: Vec<Self> = counts
            .filter_map(guess)
            .filter(|width| (-2..=SMALL).contains(&width.difference))
            .collect();
        let Some(fixed) = guess(Count::Zero) else { return counted };
        if fixed.difference > SMALL && !counted.is_empty() {
            return counted;
        }
        // A number must be free to lose digits.
        let has_number =
            |sample: &TokenGrid| lines_in(sample, lines).any(|line| sample.ends_in_number(line));
        if unit == WidthUnit::Character && samples.iter().any(has_number) {
            vec![]
        } else {
            vec![fixed]
        }
    }

    fn holds_in(&self, grid: &TokenGrid) -> bool {
        self.differences(grid).all(|difference| difference == Some(self.difference))
    }

    /// Yields each line's width minus its count, or `None` where the count is missing.
    fn differences(&self, grid: &TokenGrid) -> impl Iterator<Item = Option<i64>> {
        lines_in(grid, &self.lines).map(|line| {
            let count = match self.count {
                Count::Zero => 0,
                Count::Header(position) => grid.number(position)?,
                Count::LineStart => grid.number(Position::new(line, 0))?,
            };
            (grid.width(line, self.unit) as i64).checked_sub(count)
        })
    }
}

impl Bounds {
    /// Returns the bounds of these numbers, or `None` if no sample has any.
    fn learn(samples: &[TokenGrid], lines: &Range<usize>, column: Option<usize>) -> Option<Self> {
        let values = |sample| numbers(sample, lines.clone(), column).map(|(_, value)| value);
        let least = samples.iter().flat_map(values).min()?;
        let lower_bound = if least > SMALL { 1 } else { least };
        let maxima: Vec<(&TokenGrid, i64)> =
            samples.iter().filter_map(|sample| Some((sample, values(sample).max()?))).collect();
        let mut count_minus_value = BTreeMap::new();
        for count in Position::FIRST_LINE {
            let gaps = maxima.iter().map(|&(sample, most)| sample.number(count)?.checked_sub(most));
            // A wider gap is chance. A missing count is `None`, which is the least of all.
            if let Some(gap @ 0..=1) = gaps.min().flatten() {
                count_minus_value.insert(count, gap);
            }
        }
        let most = maxima.iter().map(|&(_, most)| most).max()?;
        Some(Self { lines: lines.clone(), column, lower_bound, most, count_minus_value })
    }

    fn hold_in(&self, grid: &TokenGrid) -> bool {
        numbers(grid, self.lines.clone(), self.column).all(|(_, value)| {
            let mut counts = self.count_minus_value.iter();
            value >= self.lower_bound
                && counts
                    .all(|(&count, gap)| grid.number(count) >= Some(value.saturating_add(*gap)))
        })
    }
}

fn lines_in(grid: &TokenGrid, lines: &Range<usize>) -> Range<usize> {
    lines.start..lines.end.min(grid.lines.len())
}

/// Yields the numbers in one column of the lines, or with `None` in all their columns.
pub fn numbers(
    grid: &TokenGrid,
    lines: Range<usize>,
    column: Option<usize>,
) -> impl Iterator<Item = (Position, i64)> {
    lines_in(grid, &lines).flat_map(move |line| {
        let columns = column.map_or(0..grid.lines[line].len(), |column| column..column + 1);
        let positions = columns.map(move |column| Position::new(line, column));
        positions.filter_map(|position| Some((position, grid.number(position)?)))
    })
}

#[cfg(test)]
mod tests {
    use super::super::grid::tests::grid;
    use super::*;

    fn learn(samples: &[&str]) -> Constraints {
        Constraints::learn(&samples.iter().map(|sample| grid(sample)).collect::<Vec<_>>())
    }

    #[test]
    fn counts_and_bounds_are_kept() {
        let arrays = &["1/9", "3/20 30 40", "2/50 8"][..];
        let fixed_n = &["6/9 8 7 9 8 7", "6/20 30 40 50 60 70"][..];
        let strings = &["2/ab", "3/010", "1/c"][..];
        let edges = &["2 1/1 2", "4 2/4 1/2 3", "3 3/1 3/3 2/1 1"][..];
        let own_counts = &["2/1 9/3 9 8 7", "1/2 8 8"][..];
        let two_rows_or_more = &["5/3/3/3/3/3", "6/3/4/5/6/7/8"][..];
        let two_digits = &["10/2", "25/2"][..];
        for (samples, input, holds) in [
            (two_digits, "7/2", true),
            (arrays, "2/9 9", true),
            (arrays, "3/9 9", false),
            (arrays, "0/", false),
            (arrays, "1/9/9", false),
            (fixed_n, "1/9", true),
            (fixed_n, "6/9", false),
            (strings, "2/10", true),
            (strings, "2/abc", false),
            (edges, "3 1/3 1", true),
            (edges, "3 2/3 1", false),
            (edges, "3 1/3", false),
            (edges, "2 1/3 1", false),
            (edges, "3 1/0 1", false),
            (two_rows_or_more, "1/3", true),
            (own_counts, "1/1 8", true),
            (own_counts, "1/2 8", false),
        ] {
            assert_eq!(learn(samples).hold_in(&grid(input)), holds, "{input} after {samples:?}");
        }
    }

    #[test]
    fn the_simplest_value_is_the_nearest_to_zero_within_the_bounds() {
        let constraints = learn(&["3 -5 -9 30", "2 5 -7 20"]);
        let values =
            [0, 1, 2, 3].map(|column| constraints.simplest_value(Position::new(0, column)));
        assert_eq!(values, [2, 0, -7, 1]);
    }
}
