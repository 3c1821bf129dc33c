//! What every sample has in common, and so what an edit must keep.

use super::grid::{Token, TokenGrid};
use super::line_formula::LineFormula;
use super::measure::Measure;
use super::region::Region;
use std::collections::BTreeSet;

/// A least count or an offset up to this is the problem's. A larger one is the generator's choice.
pub const SMALL: i128 = 4;

#[derive(Debug, PartialEq)]
pub enum Rule {
    Fits(LineFormula),
    Exactly(Measure, i128),
    AtLeast(Measure, i128),
    AtMost(Measure, i128),
    Among(Terms, BTreeSet<Term>),
}

/// Things that a format may draw from a short list.
#[derive(Debug, PartialEq)]
pub enum Terms {
    Words,
    LastToken,
    Characters(Region),
    Widths(Region),
    /// The first token of each line, with the width that it calls for.
    Queries(Region),
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Term {
    Token(Token),
    Character(char),
    Width(usize),
    Query { tag: Option<Token>, width: usize },
}

/// How an edit makes a grid smaller.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    /// It may take a count below any in the samples, unless their least was small.
    Cut,
    /// It may take no number below those in the samples.
    Lowering,
}

impl Rule {
    /// Whether it is about the size of the whole grid.
    pub fn is_total(&self) -> bool {
        matches!(self, Self::Fits(_) | Self::Exactly(Measure::Total { .. }, _))
    }

    /// A bound that `old` already breaks allows whatever breaks it no further.
    pub fn allows(&self, effect: Effect, old: &TokenGrid, new: &TokenGrid) -> bool {
        match self {
            Self::Fits(layout) => layout.fits(new),
            Self::Exactly(measure, value) => {
                measure.read(new).is_some_and(|span| span.least >= *value && span.most <= *value)
            }
            Self::AtLeast(measure, floor) => {
                let floor = if effect == Effect::Cut && *floor > SMALL { 1 } else { *floor };
                let least = |grid| measure.read(grid).map(|span| span.least);
                least(new).is_some_and(|new| new >= floor || Some(new) >= least(old))
            }
            Self::AtMost(measure, ceiling) => {
                let most = |grid| measure.read(grid).map(|span| span.most);
                most(new).is_some_and(|new| new <= *ceiling || Some(new) <= most(old))
            }
            Self::Among(terms, known) => terms.read(new).iter().all(|term| known.contains(term)),
        }
    }
}

impl Terms {
    pub fn read(&self, grid: &TokenGrid) -> Vec<Term> {
        let token = |cell: &Token| Term::Token(cell.clone());
        match self {
            Self::Words => grid.cells().filter(|cell| cell.word().is_some()).map(token).collect(),
            Self::LastToken => Vec::from_iter(grid.cells().next_back().map(token)),
            Self::Characters(region) => characters(grid, region),
            Self::Widths(region) => {
                region.lines(grid).map(|line| Term::Width(grid.lines[line].len())).collect()
            }
            Self::Queries(region) => region
                .lines(grid)
                .map(|line| &grid.lines[line])
                .map(|cells| Term::Query { tag: cells.first().cloned(), width: cells.len() })
                .collect(),
        }
    }
}

/// Each of them once.
fn characters(grid: &TokenGrid, region: &Region) -> Vec<Term> {
    let mut seen = String::new();
    region.field(None).each_cell(grid, |_, cell| {
        for character in cell.to_string().chars() {
            if !seen.contains(character) {
                seen.push(character);
            }
        }
    });
    seen.chars().map(Term::Character).collect()
}
