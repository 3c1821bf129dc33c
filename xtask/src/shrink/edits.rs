//! Ways to make a sheet smaller, the boldest first. They guess freely at what counts what, since
//! the format then throws out the wrong guesses.

use super::sheet::{Cell, Place, Sheet, Unit};
use std::collections::BTreeSet;
use std::ops::Range;

/// Up to this many lines, any two may be cut together, and any run of them.
const FEW_LINES: usize = 32;

#[derive(Clone)]
pub enum Edit {
    Cut {
        cut: Cut,
        /// A count, and how much it falls.
        count: Option<(Place, i64)>,
        /// Closes the gaps among the numbers below the first line, as vertices and permutations need.
        renumber: bool,
    },
    Lower(Place, i64),
}

#[derive(Clone)]
pub enum Cut {
    /// The second range comes after the first, and may be empty.
    Lines(Range<usize>, Range<usize>),
    Columns {
        lines: Range<usize>,
        columns: Range<usize>,
        unit: Unit,
    },
    /// The same rows and columns of a square.
    Cross {
        lines: Range<usize>,
        columns: Range<usize>,
        unit: Unit,
    },
}

pub fn all(sheet: &Sheet) -> impl Iterator<Item = Edit> + Send {
    let cuts = line_cuts(sheet)
        .chain(column_cuts(sheet, Unit::Token))
        .chain(column_cuts(sheet, Unit::Character));
    let edits = cuts.flat_map(move |(cut, line, falls)| {
        let mut places = sheet.header();
        places.extend((line.saturating_sub(2)..=line).flat_map(|line| [(line, 0), (line, 1)]));
        // The nearest line with a single number may be the count of a block.
        places.extend(
            (0..line)
                .rev()
                .take(FEW_LINES)
                .find(|&line| sheet.0[line].len() == 1)
                .map(|line| (line, 0)),
        );
        let counts: BTreeSet<(Place, i64)> = places
            .into_iter()
            .flat_map(|place| falls.iter().map(move |&by| (place, by as i64)))
            .collect();
        let possible = move |&(place, by): &(Place, i64)| {
            by > 0 && place <= (line, 1).max((0, 4)) && sheet.number(place) >= Some(by)
        };
        let counts = [None].into_iter().chain(counts.into_iter().filter(possible).map(Some));
        counts.flat_map(move |count| {
            [false, true].map(|renumber| Edit::Cut { cut: cut.clone(), count, renumber })
        })
    });
    let places = sheet
        .0
        .iter()
        .enumerate()
        .flat_map(|(line, cells)| (0..cells.len()).map(move |column| (line, column)));
    edits.chain(places.flat_map(move |place| {
        lower(sheet.number(place).unwrap_or(0)).map(move |to| Edit::Lower(place, to))
    }))
}

/// Each with the line where it starts, and the amounts by which a count may fall.
fn line_cuts(sheet: &Sheet) -> impl Iterator<Item = (Cut, usize, Vec<usize>)> + Send {
    let len = sheet.0.len();
    let runs = (1..=if len <= FEW_LINES { len } else { 0 })
        .rev()
        .flat_map(move |k| (0..=len - k).map(move |at| at..at + k));
    // Two lists of n lines lose the same entries.
    let strides: BTreeSet<usize> = sheet
        .header()
        .into_iter()
        .filter_map(|place| sheet.number(place)?.try_into().ok())
        .collect();
    let singles = chunks(1..len).chain(runs).flat_map(move |lines| {
        let (start, k) = (lines.start, lines.len());
        let seconds = strides
            .iter()
            .filter(|&&n| n >= k && n <= len - lines.end)
            .map(|n| start + n..lines.end + n);
        let seconds: Vec<_> = std::iter::once(len..len).chain(seconds).collect();
        seconds
            .into_iter()
            .map(move |second| (Cut::Lines(lines.clone(), second), start, vec![1, k / 3, k / 2, k]))
    });
    let few = if len <= FEW_LINES { len } else { 0 };
    let pairs = (1..few)
        .flat_map(move |a| (a + 2..few).map(move |b| (Cut::Lines(a..a + 1, b..b + 1), a, vec![1])));
    singles.chain(pairs)
}

fn column_cuts(sheet: &Sheet, unit: Unit) -> impl Iterator<Item = (Cut, usize, Vec<usize>)> + Send {
    let width = move |line: usize| unit.width(&sheet.0[line]);
    (0..sheet.0.len()).flat_map(move |line| {
        // Parallel arrays and grids lose the same columns in every line.
        let is_top = line < 3 || width(line - 1) != width(line);
        let block = line..if is_top {
            (line..sheet.0.len()).find(|&it| width(it) != width(line)).unwrap_or(sheet.0.len())
        } else {
            line + 1
        };
        chunks(0..width(line)).flat_map(move |columns| {
            let falls = vec![columns.len() / 2, columns.len()];
            let cuts = [
                Some(Cut::Columns { lines: line..line + 1, columns: columns.clone(), unit }),
                (block.len() > 1).then(|| Cut::Columns {
                    lines: block.clone(),
                    columns: columns.clone(),
                    unit,
                }),
                (block.len() == width(line)).then(|| Cut::Cross {
                    lines: block.clone(),
                    columns,
                    unit,
                }),
            ];
            cuts.into_iter().flatten().map(move |cut| (cut, line, falls.clone()))
        })
    })
}

/// The range in pieces of every power of two, largest first, each size from the end.
fn chunks(range: Range<usize>) -> impl Iterator<Item = Range<usize>> + Send {
    let sizes = (0..usize::BITS - range.len().leading_zeros()).rev().map(|bit| 1 << bit);
    sizes.flat_map(move |size| {
        (range.start + size..=range.end).rev().step_by(size).map(move |end| end - size..end)
    })
}

/// Values nearer to zero: the smallest, then steps that halve.
fn lower(number: i64) -> impl Iterator<Item = i64> + Send {
    let steps = std::iter::successors(Some(number / 2), |step| Some(step / 2))
        .take_while(|&step| step != 0);
    let values = [0, number.signum()].into_iter().chain(steps.map(move |step| number - step));
    values.filter(move |&value| value != number)
}

impl Edit {
    pub fn is_cut(&self) -> bool {
        matches!(self, Self::Cut { .. })
    }

    pub fn apply(&self, sheet: &Sheet) -> Option<Sheet> {
        let mut lines = sheet.0.clone();
        let (cut, count, renumber) = match self {
            &Self::Lower((line, column), to) => {
                lines[line][column] = Cell::Number(to);
                return Some(Sheet(lines));
            }
            Self::Cut { cut, count, renumber } => (cut, count, renumber),
        };
        if let &Some((place, by)) = count {
            lines[place.0][place.1] = Cell::Number(sheet.number(place)? - by);
        }
        match cut.clone() {
            Cut::Lines(first, second) => {
                [second, first].into_iter().for_each(|range| drop(lines.drain(range)))
            }
            Cut::Columns { lines: block, columns, unit }
            | Cut::Cross { lines: block, columns, unit } => {
                // Digits are cut only from what a count shows to be a string.
                let is_number =
                    |cells: &Vec<Cell>| cells.last().is_some_and(|cell| cell.number().is_some());
                if matches!(unit, Unit::Character)
                    && is_number(&lines[block.start])
                    && count.is_none_or(|(place, _)| {
                        sheet.number(place) != Some(unit.width(&sheet.0[block.start]) as i64)
                    })
                {
                    return None;
                }
                lines[block.clone()]
                    .iter_mut()
                    .try_for_each(|cells| unit.cut(cells, columns.clone()))?;
                if matches!(cut, Cut::Cross { .. }) {
                    lines.drain(block.start + columns.start..block.start + columns.end);
                }
            }
        }
        if *renumber {
            close_gaps(lines.get_mut(1..)?)?;
        }
        (!lines.is_empty()).then_some(Sheet(lines))
    }
}

/// Nothing, unless the numbers look like indices with a few missing.
fn close_gaps(lines: &mut [Vec<Cell>]) -> Option<()> {
    let mut numbers: Vec<i64> = lines.iter().flatten().filter_map(Cell::number).collect();
    numbers.sort_unstable();
    numbers.dedup();
    let base = numbers.first().filter(|&&least| least >= 0)?.min(&1);
    (*numbers.last()? <= 4 * numbers.len() as i64).then_some(())?;
    for cell in lines.iter_mut().flatten() {
        if let Cell::Number(number) = cell {
            *number = base + numbers.binary_search(number).ok()? as i64;
        }
    }
    Some(())
}
