//! Removes one of the `n` things that an input numbers, such as a vertex.
//!
//! No cut can do that to a tree with a value on each vertex: `n` falls, an edge and a value go,
//! and the later vertices move down, all at once. The rules tell which numbers are indices (those
//! that `n` bounds) and which lines have an entry for each (those that `n` counts).

use super::grid::{Position, TokenGrid};
use super::measure::{Counter, Measure};
use super::rules::Rule;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug)]
pub struct VertexRemoval {
    count: Position,
    index: i64,
    /// What stands for `index` from now on. It is less.
    into: i64,
    /// The one that joined the two.
    edge: Option<Edge>,
}

#[derive(Clone, Copy, Debug)]
struct Edge {
    line: usize,
    /// A tree has none.
    count: Option<Position>,
}

/// For each count on the first line: the ends of each edge, then each index with the one before.
pub fn all(grid: &TokenGrid, rules: &[Rule]) -> impl Iterator<Item = VertexRemoval> + Send {
    let counts = grid.header().into_iter().filter(|count| count.line == 0);
    counts.flat_map(|count| {
        let indices = indices(grid, rules, count);
        let mut merges = Vec::new();
        if indices.is_empty() {
            return merges;
        }
        for line in (1..grid.lines.len()).rev() {
            let ends = [0, 1].map(|column| indices.get(&Position::new(line, column)));
            let [Some(&a), Some(&b)] = ends else { continue };
            let others = grid.places(0).take(3).filter(|&other| other != count).map(Some);
            for edge in [None].into_iter().chain(others).map(|count| Edge { line, count }) {
                merges.push(VertexRemoval {
                    count,
                    index: a.max(b),
                    into: a.min(b),
                    edge: Some(edge),
                });
            }
        }
        // Only those in use, their successors and the last: `n` may be too large to walk through.
        let mut near: BTreeSet<i64> =
            indices.values().flat_map(|&index| [index, index.saturating_add(1)]).collect();
        near.extend(grid.number(count));
        let later = near.into_iter().rev().filter(|&index| index > 0);
        merges.extend(later.map(|index| VertexRemoval {
            count,
            index,
            into: index - 1,
            edge: None,
        }));
        merges
    })
}

/// The numbers that the count bounds, by place.
fn indices(grid: &TokenGrid, rules: &[Rule], count: Position) -> BTreeMap<Position, i64> {
    let mut indices = BTreeMap::new();
    for rule in rules {
        if let Rule::AtLeast(Measure::CountMinusValue(field, bound), _) = rule
            && *bound == count
        {
            field
                .each_cell(grid, |place, cell| indices.extend(cell.number().map(|it| (place, it))));
        }
    }
    indices.remove(&count);
    indices
}

impl VertexRemoval {
    pub fn apply(&self, old: &TokenGrid, rules: &[Rule]) -> Option<TokenGrid> {
        let mut new = old.clone();
        let indices = indices(old, rules, self.count);
        for (&place, &index) in &indices {
            if index == self.index {
                new.set(place, self.into);
            } else if index > self.index {
                new.set(place, index - 1);
            }
        }
        for count in [Some(self.count), self.edge.and_then(|edge| edge.count)].into_iter().flatten()
        {
            new.set(count, old.count(count)?.checked_sub(1)? as i64);
        }
        let first_index = if indices.values().any(|&index| index == 0) { 0 } else { 1 };
        self.cut_entries(&mut new, rules, i128::from(self.index) - first_index)?;
        if let Some(edge) = self.edge {
            new.lines.remove(edge.line);
        }
        Some(new)
    }

    /// Cuts the entry at this position from each line that the count counts.
    fn cut_entries(&self, grid: &mut TokenGrid, rules: &[Rule], position: i128) -> Option<()> {
        let mut entries = BTreeMap::new();
        for rule in rules {
            if let Rule::Exactly(Measure::WidthMinusCount(region, unit, counter), overhang) = rule
                && *counter == Counter::Header(self.count)
            {
                // A list of parents is one short, and it is the first entry that it lacks.
                let column = usize::try_from(position + overhang).ok()?;
                entries.extend(region.lines(grid).map(|line| (line, (*unit, column))));
            }
        }
        for (line, (unit, column)) in entries {
            unit.cut(grid.line_mut(line), column..column + 1)?;
        }
        Some(())
    }
}
