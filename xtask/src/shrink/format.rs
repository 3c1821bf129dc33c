//! The format of a problem's input, learnt from examples.
//!
//! A feature measures something that formats often fix, such as "the tokens on line 2, less the
//! first number". There are a few thousand. Those that behave alike on every example are the format.

use super::sheet::{Cell, Place, Sheet, Unit};
use crate::build::hash;
use std::collections::{BTreeMap, BTreeSet};

/// Longer examples cost time and teach no more.
pub const MAX_SAMPLE: usize = 8 << 10;
/// More distinct values than this are no vocabulary.
const MAX_VOCABULARY: usize = 16;
/// A least count or an offset up to this is the problem's. A larger one is the generator's choice.
const SMALL: i128 = 4;
/// The value of a feature that the sheet has no place for.
const MISSING: i128 = i128::MIN;

type Feature = Box<dyn Fn(&Sheet) -> Vec<i128> + Sync>;

#[derive(Default)]
pub struct Format {
    /// With every value that they may take.
    sets: Vec<(Feature, BTreeSet<i128>)>,
    /// With the least value that they may take.
    floors: Vec<(Feature, i128)>,
}

struct Learner<'a> {
    samples: &'a [Sheet],
    header: Vec<Place>,
    format: Format,
}

/// Every `step`th line from `first` on, but for the last `spared`. With no step, that line alone.
#[derive(Clone, Copy)]
struct Lines {
    first: usize,
    step: Option<usize>,
    spared: usize,
}

#[derive(Clone, Copy)]
enum Total {
    Lines,
    Tokens,
    /// From line `first` on. Each is a line with a count, then that many lines and `extra` more.
    Blocks {
        first: usize,
        column: usize,
        extra: i128,
    },
}

impl Format {
    pub fn learn(samples: &[Sheet]) -> Self {
        let mut header = samples[0].header();
        header.retain(|&place| {
            let values: Option<BTreeSet<i128>> =
                samples.iter().map(|it| number(it, place)).collect();
            values.is_some_and(|values| values.len() > 1 || values.first() > Some(&SMALL))
        });
        let mut learner = Learner { samples, header, format: Self::default() };
        learner.totals();
        let singles = (0..5).map(|first| Lines { first, step: None, spared: 0 });
        let strides = [(1, 0), (1, 1), (2, 0), (3, 0)].into_iter().flat_map(|(step, spared)| {
            (1..4).map(move |first| Lines { first, step: Some(step), spared })
        });
        for lines in singles.chain(strides) {
            learner.shapes(lines);
            learner.values(lines);
        }
        learner.format
    }

    /// A cut may take a count below any in the examples. Nothing else goes below them.
    pub fn allows(&self, old: &Sheet, new: &Sheet, is_cut: bool) -> bool {
        let holds = |(feature, floor): &(Feature, i128)| {
            let least = |sheet| feature(sheet).into_iter().min().unwrap_or(i128::MAX);
            let floor = if is_cut && *floor > SMALL { 1 } else { *floor };
            least(new) >= floor || least(new) >= least(old)
        };
        self.sets.iter().all(|(feature, set)| feature(new).iter().all(|value| set.contains(value)))
            && self.floors.iter().all(holds)
    }
}

impl Learner<'_> {
    /// How the numbers in the header count lines, tokens and blocks.
    fn totals(&mut self) {
        let mut measures = vec![Total::Lines, Total::Tokens];
        for (first, column) in (0..2).flat_map(|first| (0..3).map(move |column| (first, column))) {
            measures.extend((-1..3).map(|extra| Total::Blocks { first, column, extra }));
        }
        let mut terms = Vec::new();
        for (i, &a) in self.header.iter().enumerate() {
            terms.extend([vec![a], vec![a, a], vec![a, a, a]]);
            terms.extend(
                self.header[..i].iter().flat_map(|&b| [vec![a, b], vec![a, a, b], vec![a, b, b]]),
            );
        }
        for total in measures {
            let less = |term: Vec<Place>| {
                move |sheet: &Sheet| {
                    vec![difference(
                        total.of(sheet),
                        term.iter().map(|&at| number(sheet, at)).sum(),
                    )]
                }
            };
            self.size(less(Vec::new()), terms.iter().cloned().map(less));
        }
        let example = &self.samples[0];
        for first in (1..3).filter(|&first| components(example, first) == Some(1)) {
            self.set(1, move |sheet| Vec::from([components(sheet, first).unwrap_or(MISSING)]));
        }
        let words = |sheet: &Sheet| {
            sheet.0.iter().flatten().filter(|cell| cell.number().is_none()).map(code).collect()
        };
        self.set(MAX_VOCABULARY, words);
        self.set(1, |sheet| sheet.0.iter().flatten().next_back().map(code).into_iter().collect());
    }

    /// How wide the lines are, in tokens or in the characters of their last token.
    fn shapes(&mut self, lines: Lines) {
        for unit in [Unit::Token, Unit::Character] {
            // A count stands in the header, or a few lines back.
            let header = self.header.iter().map(|&(line, column)| (Some(line), 0, column));
            let nearby = (0..3).flat_map(|back| (0..2).map(move |column| (None, back, column)));
            let less = |(fixed, back, column): (Option<usize>, usize, usize)| {
                move |sheet: &Sheet| {
                    let count =
                        |line: usize| number(sheet, (fixed.or(line.checked_sub(back))?, column));
                    lines
                        .of(sheet)
                        .map(|(line, cells)| {
                            difference(Some(unit.width(cells) as i128), count(line))
                        })
                        .collect()
                }
            };
            // How many digits a number has is no rule.
            let is_sized = move |cells: &&[Cell]| {
                unit == Unit::Token || !matches!(cells.last(), Some(Cell::Number(_)))
            };
            let width = move |sheet: &Sheet| {
                lines
                    .of(sheet)
                    .map(|it| it.1)
                    .filter(is_sized)
                    .map(|cells| unit.width(cells) as i128)
                    .collect()
            };
            let counted: Vec<_> = header.chain(nearby).map(less).collect();
            self.size(width, counted.into_iter());
        }
        if lines.step.is_some() {
            // As in a list of queries, where the first token tells how many follow.
            self.set(MAX_VOCABULARY, move |sheet| {
                lines.of(sheet).map(|(_, cells)| code((cells.first(), cells.len()))).collect()
            });
            let widths = move |sheet: &Sheet| -> Vec<i128> {
                lines.of(sheet).map(|it| it.1.len() as i128).collect()
            };
            if self.samples.iter().flat_map(widths).all(|width| width <= SMALL) {
                self.set(3, widths);
            }
        }
        if lines.first > 0 {
            let alphabet = move |sheet: &Sheet| {
                lines.cells(sheet, None).flat_map(Cell::chars).map(code).collect()
            };
            self.set(8, alphabet);
        }
        self.floor(
            |least| least == 1,
            move |sheet| lines.of(sheet).map(|(_, cells)| cells.len() as i128).collect(),
        );
    }

    /// Bounds, order and distinctness.
    fn values(&mut self, lines: Lines) {
        let is_tight = |least| (0..=1).contains(&least);
        for column in [None, Some(0), Some(1), Some(2), Some(3)] {
            let numbers = move |sheet: &Sheet| -> Vec<i128> {
                lines.cells(sheet, column).filter_map(Cell::number).map(i128::from).collect()
            };
            self.floor(|_| true, numbers);
            self.floor(
                |_| true,
                move |sheet| {
                    numbers(sheet).iter().map(|number| -number).filter(|&it| it > 0).collect()
                },
            );
            self.floor(is_tight, move |sheet| {
                numbers(sheet).windows(2).map(|pair| pair[1] - pair[0]).collect()
            });
            self.floor(is_tight, move |sheet| {
                numbers(sheet).windows(2).map(|pair| pair[0] - pair[1]).collect()
            });
            self.set(1, move |sheet| vec![repeats(lines.cells(sheet, column))]);
            for place in self.header.clone() {
                self.floor(is_tight, move |sheet| {
                    numbers(sheet)
                        .into_iter()
                        .map(|it| difference(number(sheet, place), Some(it)))
                        .collect()
                });
            }
        }
        self.set(1, move |sheet| vec![repeats(lines.of(sheet).map(|(_, cells)| cells))]);
        self.set(1, move |sheet| lines.of(sheet).map(|(_, cells)| repeats(cells.iter())).collect());
        self.set(1, move |sheet| {
            lines.of(sheet).map(|(_, cells)| repeats(cells.iter().take(2))).collect()
        });
        // A range ends its line, as in `l r` and `2 l r`, or begins it, as in `l r x`.
        for skip in 0..2 {
            self.floor(is_tight, move |sheet| {
                let rise = |(line, _)| {
                    Some(number(sheet, (line, skip + 1))? - number(sheet, (line, skip))?)
                };
                lines.of(sheet).filter_map(rise).collect()
            });
        }
    }

    /// A size is fixed, or follows a count. If a large one does both, the generator is just
    /// keeping the count fixed.
    fn size<Fixed, Counted>(&mut self, size: Fixed, less_count: impl Iterator<Item = Counted>)
    where
        Fixed: Fn(&Sheet) -> Vec<i128> + Sync + 'static,
        Counted: Fn(&Sheet) -> Vec<i128> + Sync + 'static,
    {
        let first = &self.samples[0];
        let is_small = |values: Vec<i128>| values.iter().all(|it| (-SMALL..=SMALL).contains(it));
        let before = self.format.sets.len();
        less_count.filter(|it| is_small(it(first))).for_each(|it| self.set(1, it));
        if self.format.sets.len() == before || is_small(size(first)) {
            self.set(1, size);
        }
    }

    /// Keeps the feature if it takes at most so many values.
    fn set(&mut self, most: usize, feature: impl Fn(&Sheet) -> Vec<i128> + Sync + 'static) {
        let mut seen = BTreeSet::new();
        let mut values = self.samples.iter().flat_map(&feature);
        if values.all(|value| value != MISSING && (!seen.insert(value) || seen.len() <= most)) {
            drop(values);
            self.format.sets.push((Box::new(feature), seen));
        }
    }

    /// Keeps the feature if its least value looks like a rule.
    fn floor(
        &mut self,
        is_rule: impl Fn(i128) -> bool,
        feature: impl Fn(&Sheet) -> Vec<i128> + Sync + 'static,
    ) {
        if let Some(least) =
            self.samples.iter().flat_map(&feature).min().filter(|&least| is_rule(least))
        {
            self.format.floors.push((Box::new(feature), least));
        }
    }
}

impl Lines {
    fn of(self, sheet: &Sheet) -> impl Iterator<Item = (usize, &[Cell])> {
        let end = self.step.map_or(self.first + 1, |_| sheet.0.len().saturating_sub(self.spared));
        sheet
            .0
            .iter()
            .map(Vec::as_slice)
            .enumerate()
            .take(end)
            .skip(self.first)
            .step_by(self.step.unwrap_or(1))
    }

    fn cells(self, sheet: &Sheet, column: Option<usize>) -> impl Iterator<Item = &Cell> {
        self.of(sheet).flat_map(move |(_, cells)| {
            column.map_or(cells, |at| cells.get(at..=at).unwrap_or(&[]))
        })
    }
}

impl Total {
    fn of(self, sheet: &Sheet) -> Option<i128> {
        let len = sheet.0.len();
        match self {
            Self::Lines => Some(len as i128),
            Self::Tokens => Some(sheet.0.iter().map(Vec::len).sum::<usize>() as i128),
            Self::Blocks { first: mut line, column, extra } => {
                let mut blocks = 0;
                while line < len {
                    line +=
                        1 + usize::try_from(number(sheet, (line, column))? + extra).ok()?.min(len);
                    blocks += 1;
                }
                (line == len).then_some(blocks)
            }
        }
    }
}

/// Of the graph whose vertices the first number counts, and whose edges are the lines from `first`.
fn components(sheet: &Sheet, first: usize) -> Option<i128> {
    let (mut parents, mut count) = (BTreeMap::new(), number(sheet, (0, 0))?);
    for line in first..sheet.0.len() {
        let mut root = |column| {
            let start = number(sheet, (line, column))?;
            let root =
                std::iter::successors(Some(start), |vertex| parents.get(vertex).copied()).last()?;
            parents.entry(start).and_modify(|parent| *parent = root);
            Some(root)
        };
        let (a, b) = (root(0)?, root(1)?);
        if a != b {
            parents.insert(a.max(b), a.min(b));
            count -= 1;
        }
    }
    Some(count)
}

fn number(sheet: &Sheet, place: Place) -> Option<i128> {
    sheet.number(place).map(i128::from)
}

fn difference(a: Option<i128>, b: Option<i128>) -> i128 {
    a.zip(b).map_or(MISSING, |(a, b)| a - b)
}

fn repeats<T: Ord>(items: impl Iterator<Item = T>) -> i128 {
    let mut seen = BTreeSet::new();
    items.map(|item| i128::from(!seen.insert(item))).sum()
}

fn code(value: impl std::hash::Hash) -> i128 {
    hash(value).into()
}
