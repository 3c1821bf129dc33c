//! The numbers that can be read off a grid, and that a format often fixes or bounds.

use super::grid::{Line, Position, Token, TokenGrid, WidthUnit};
use super::line_formula::LineFormula;
use super::region::{Field, Region};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq)]
pub enum Measure {
    /// A size of the whole grid, less the sum of some counts.
    Total { size: Size, less: Vec<Position> },
    /// The width of each line. How many digits a number has is left out.
    Width(Region, WidthUnit),
    /// The width of each line, less its count.
    WidthMinusCount(Region, WidthUnit, Counter),
    /// Each number.
    Value(Field),
    /// Each number less the one before it. A sorted list has none below 0.
    Step(Field),
    /// A count less each number. Vertices, and indices into an array, have none below 0.
    CountMinusValue(Field, Position),
    /// Each number's position in the field, less the number. Parents have none below -1.
    Lag(Field),
    /// On each line, one column less another, as `r - l`.
    Rise { region: Region, from: usize, to: usize },
    /// How many tokens equal an earlier one.
    RepeatedTokens(Field),
    /// How many lines equal an earlier one.
    RepeatedLines(Region),
    /// On each line, how many of the first so many tokens equal an earlier one.
    RepeatsInLine(Region, usize),
    /// Of the graph whose edges are the first two numbers of each line.
    Graph(Region, Property),
    /// In a matrix below the first line, how many tokens differ from their mirror image.
    Asymmetry,
    /// Each number on the diagonal of that matrix.
    Diagonal,
    /// How often a character occurs in the words.
    Character(char),
    /// How often a number occurs.
    Occurrences(Field, i64),
    /// In each word, how many round brackets lack a partner.
    UnmatchedBrackets,
    /// 1 if a count is odd, else 0.
    Parity(Position),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Size {
    Lines,
    Tokens,
    /// How many times the layout repeats from line `start` on.
    Blocks {
        layout: LineFormula,
        start: usize,
    },
}

/// Where the count of a line stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Counter {
    Header(Position),
    /// So many lines above, or with 0, on the line itself.
    Above {
        lines: usize,
        column: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Property {
    /// The grid's first number counts the vertices.
    Components,
    /// The edges that close a cycle.
    Cycles,
    /// The edges that repeat another, in either direction.
    ParallelEdges,
}

/// The least and the greatest of some values. They are wide enough for a difference of two `i64`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub least: i128,
    pub most: i128,
}

impl Measure {
    /// Nothing, if the grid lacks a number that the measure needs.
    pub fn read(&self, grid: &TokenGrid) -> Option<Span> {
        let mut span = Span::EMPTY;
        let number = |place| grid.number(place).map(i128::from);
        match self {
            Self::Total { size, less } => {
                let sum: Option<i128> = less.iter().map(|&count| number(count)).sum();
                span.add(size.of(grid)? as i128 - sum?);
            }
            Self::Width(region, unit) => {
                for cells in region.lines(grid).map(|line| &grid.lines[line]) {
                    if !unit.counts_digits(cells) {
                        span.add(unit.width(cells) as i128);
                    }
                }
            }
            Self::WidthMinusCount(region, unit, counter) => {
                for line in region.lines(grid) {
                    let count = number(counter.place(line)?)?;
                    span.add(unit.width(&grid.lines[line]) as i128 - count);
                }
            }
            Self::Value(field) => field.each_number(grid, |_, value| span.add(value)),
            Self::Step(field) => {
                let mut previous = None;
                field.each_number(grid, |_, value| {
                    if let Some(previous) = previous.replace(value) {
                        span.add(value - previous);
                    }
                });
            }
            Self::CountMinusValue(field, count) => {
                field.each_number(grid, |_, value| span.add(-value));
                if !span.is_empty() {
                    let count = number(*count)?;
                    span = Span { least: count + span.least, most: count + span.most };
                }
            }
            Self::Lag(field) => {
                let mut position = 0;
                field.each_number(grid, |_, value| {
                    span.add(position - value);
                    position += 1;
                });
            }
            Self::Rise { region, from, to } => {
                for line in region.lines(grid) {
                    let from = number(Position::new(line, *from));
                    if let (Some(from), Some(to)) = (from, number(Position::new(line, *to))) {
                        span.add(to - from);
                    }
                }
            }
            Self::RepeatedTokens(field) => {
                let mut cells = Vec::new();
                field.each_cell(grid, |_, cell| cells.push(cell));
                span.add(repeats(cells));
            }
            Self::RepeatedLines(region) => {
                span.add(repeats(region.lines(grid).map(|line| &grid.lines[line]).collect()));
            }
            Self::RepeatsInLine(region, tokens) => {
                for line in region.lines(grid) {
                    span.add(repeats(grid.lines[line].iter().take(*tokens).collect()));
                }
            }
            Self::Graph(region, property) => span.add(property.of(grid, region)?),
            Self::Asymmetry => span.add(asymmetry(grid.lines.get(1..)?)?),
            Self::Diagonal => {
                for line in 1..grid.lines.len() {
                    span.add(number(Position::new(line, line - 1))?);
                }
            }
            Self::Character(character) => {
                let words = grid.cells().filter_map(Token::word);
                span.add(words.flat_map(|word| word.matches(*character)).count() as i128);
            }
            Self::Occurrences(field, wanted) => {
                let mut found = Vec::new();
                field.each_number(grid, |place, value| {
                    if value == i128::from(*wanted) {
                        found.push(place);
                    }
                });
                span.add(found.len() as i128);
            }
            Self::UnmatchedBrackets => {
                for word in grid.cells().filter_map(Token::word) {
                    span.add(unmatched_brackets(word));
                }
            }
            Self::Parity(count) => span.add(number(*count)?.rem_euclid(2)),
        }
        Some(span)
    }
}

impl Size {
    fn of(&self, grid: &TokenGrid) -> Option<usize> {
        match self {
            Self::Lines => Some(grid.lines.len()),
            Self::Tokens => Some(grid.lines.iter().map(|line| line.len()).sum()),
            Self::Blocks { layout, start } => Some(layout.split(grid, *start)?.len()),
        }
    }
}

impl Counter {
    pub fn place(self, line: usize) -> Option<Position> {
        match self {
            Self::Header(place) => Some(place),
            Self::Above { lines, column } => Some(Position::new(line.checked_sub(lines)?, column)),
        }
    }
}

impl Property {
    fn of(self, grid: &TokenGrid, region: &Region) -> Option<i128> {
        let mut edges = Vec::new();
        for line in region.lines(grid) {
            let (a, b) =
                (grid.number(Position::new(line, 0))?, grid.number(Position::new(line, 1))?);
            edges.push([a.min(b), a.max(b)]);
        }
        Some(match self {
            Self::Components => i128::from(grid.number(Position::FIRST)?) - forest_size(&edges),
            Self::Cycles => edges.len() as i128 - forest_size(&edges),
            Self::ParallelEdges => repeats(edges),
        })
    }
}

impl Span {
    pub const EMPTY: Self = Self { least: i128::MAX, most: i128::MIN };

    pub fn is_empty(self) -> bool {
        self.least > self.most
    }

    pub fn join(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    fn add(&mut self, value: i128) {
        if value < self.least {
            self.least = value;
        }
        if value > self.most {
            self.most = value;
        }
    }
}

/// How many edges a spanning forest has, by union-find.
fn forest_size(edges: &[[i64; 2]]) -> i128 {
    let mut parents = BTreeMap::new();
    for edge in edges {
        let [a, b] = edge.map(|vertex| root(&mut parents, vertex));
        if a != b {
            parents.insert(a.max(b), a.min(b));
        }
    }
    parents.len() as i128
}

fn root(parents: &mut BTreeMap<i64, i64>, vertex: i64) -> i64 {
    let mut root = vertex;
    while let Some(&parent) = parents.get(&root) {
        root = parent;
    }
    if root != vertex {
        parents.insert(vertex, root);
    }
    root
}

fn repeats<T: Ord>(mut items: Vec<T>) -> i128 {
    let all = items.len();
    items.sort_unstable();
    items.dedup();
    (all - items.len()) as i128
}

/// Nothing, unless the rows are a square.
fn asymmetry(rows: &[Line]) -> Option<i128> {
    if rows.iter().any(|row| row.len() != rows.len()) {
        return None;
    }
    let below_diagonal = (0..rows.len()).flat_map(|y| (0..y).map(move |x| (x, y)));
    Some(below_diagonal.filter(|&(x, y)| rows[y][x] != rows[x][y]).count() as i128)
}

fn unmatched_brackets(word: &str) -> i128 {
    let (mut open, mut stray) = (0, 0);
    for character in word.chars() {
        match character {
            '(' => open += 1,
            ')' if open > 0 => open -= 1,
            ')' => stray += 1,
            _ => {}
        }
    }
    open + stray
}
