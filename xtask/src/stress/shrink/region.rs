//! The parts of a grid that a rule can speak of.
//!
//! Learning spends its time walking these. The walks are plain loops, because xtask runs
//! unoptimised, where `step_by` and `filter` were the top of the profile.

use super::grid::{Position, Token, TokenGrid};

/// Every `step`th line from `start` up to `end`.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    pub start: Boundary,
    pub end: Boundary,
    pub step: usize,
    /// Keeps only the lines that begin with this token, as one kind of query does.
    pub tag: Option<Token>,
}

/// A gap between two lines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Boundary {
    /// After so many lines.
    Top(usize),
    /// Before the last so many.
    Bottom(usize),
    /// After `count + extra` lines, as where the edges end and the queries begin.
    Counted { count: Position, extra: usize },
}

/// One column of a region, or all of its tokens.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub region: Region,
    pub column: Option<usize>,
}

impl Region {
    pub fn line(line: usize) -> Self {
        Self::between(Boundary::Top(line), Boundary::Top(line + 1))
    }

    pub fn below(start: Boundary) -> Self {
        Self::between(start, Boundary::Bottom(0))
    }

    pub fn between(start: Boundary, end: Boundary) -> Self {
        Self { start, end, step: 1, tag: None }
    }

    pub fn is_one_line(&self) -> bool {
        matches!(self.end, Boundary::Top(_))
    }

    pub fn field(&self, column: Option<usize>) -> Field {
        Field { region: self.clone(), column }
    }

    /// The indices of its lines.
    pub fn lines(&self, grid: &TokenGrid) -> impl Iterator<Item = usize> {
        let (mut next, end) = (self.start.find(grid), self.end.find(grid));
        std::iter::from_fn(move || {
            while next < end {
                let line = next;
                next += self.step;
                match &self.tag {
                    Some(tag) if grid.lines[line].first() != Some(tag) => {}
                    _ => return Some(line),
                }
            }
            None
        })
    }
}

impl Boundary {
    /// How many of the grid's lines come before it.
    fn find(self, grid: &TokenGrid) -> usize {
        let len = grid.lines.len();
        match self {
            Self::Top(lines) => lines.min(len),
            Self::Bottom(lines) => len.saturating_sub(lines),
            Self::Counted { count, extra } => {
                grid.count(count).map_or(len, |count| count.saturating_add(extra).min(len))
            }
        }
    }
}

impl Field {
    /// Visits its cells in reading order.
    pub fn each_cell<'a>(&self, grid: &'a TokenGrid, mut visit: impl FnMut(Position, &'a Token)) {
        for line in self.region.lines(grid) {
            let cells = grid.lines[line].as_slice();
            let (mut column, end) = match self.column {
                Some(column) => (column, cells.len().min(column + 1)),
                None => (0, cells.len()),
            };
            while column < end {
                visit(Position { line, column }, &cells[column]);
                column += 1;
            }
        }
    }

    pub fn each_number(&self, grid: &TokenGrid, mut visit: impl FnMut(Position, i128)) {
        self.each_cell(grid, |place, cell| {
            if let Token::Number(number) = *cell {
                visit(place, number as i128);
            }
        });
    }
}
