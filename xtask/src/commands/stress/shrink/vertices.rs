//! Removes one of the `n` things that an instance numbers, such as a vertex.
//!
//! No cut can do that to a tree with a value on each vertex: `n` falls, an edge and a value go, and
//! the later vertices move down, all at once. The constraints tell which numbers are vertices (those
//! that `n` bounds) and which lines have an entry for each (those that `n` counts).

use super::constraints::Constraints;
use super::grid::{Position, TokenGrid};
use std::collections::BTreeSet;

#[derive(Clone, Debug)]
pub struct VertexRemoval {
    count: Position,
    vertex: i64,
    /// The edge to contract, if the vertex is on one.
    edge: Option<Edge>,
}

#[derive(Clone, Copy, Debug)]
struct Edge {
    line: usize,
    /// The number of edges, which a tree does without.
    count: Option<Position>,
}

/// Yields, for each count on the first line, the contraction of each edge and then each lone vertex.
pub fn all(grid: &TokenGrid, constraints: &Constraints) -> impl Iterator<Item = VertexRemoval> {
    Position::FIRST_LINE.into_iter().flat_map(move |count| {
        let vertices = constraints.indices(grid, count);
        let mut removals = Vec::new();
        for line in (1..grid.lines.len()).rev() {
            let ends = [0, 1].map(|column| vertices.get(&Position::new(line, column)));
            let [Some(&a), Some(&b)] = ends else { continue };
            for other in Position::FIRST_LINE {
                let edge =
                    Some(Edge { line, count: if other == count { None } else { Some(other) } });
                removals.push(VertexRemoval { count, vertex: a.max(b), edge });
            }
        }
        // `n` may be too large to walk through, so only those in use and their successors are tried.
        let near: BTreeSet<i64> =
            vertices.values().flat_map(|&v| [v, v.saturating_add(1)]).collect();
        removals.extend(near.iter().rev().map(|&vertex| VertexRemoval {
            count,
            vertex,
            edge: None,
        }));
        removals
    })
}

impl VertexRemoval {
    /// Returns the grid without the vertex, or `None` if it has no such count or entry.
    pub fn apply(&self, old: &TokenGrid, constraints: &Constraints) -> Option<TokenGrid> {
        let vertices = constraints.indices(old, self.count);
        let first_vertex = if vertices.values().any(|&vertex| vertex == 0) { 0 } else { 1 };
        // What takes the vertex's place: its neighbour on the edge, or else its own entry in a list
        // of parents or a permutation, or else the vertex before it.
        let mut heir = self.vertex.checked_sub(1)?;
        let mut entries = Vec::new();
        for (line, (unit, difference)) in constraints.lists(old, self.count) {
            // A list of parents is one short, and it is the first entry that it lacks.
            let column =
                usize::try_from(self.vertex.checked_add(difference - first_vertex)?).ok()?;
            heir = vertices.get(&Position::new(line, column)).copied().unwrap_or(heir);
            entries.push((line, unit, column));
        }
        if let Some(Edge { line, .. }) = self.edge {
            heir = old.number(Position::new(line, 0))?.min(old.number(Position::new(line, 1))?);
        }

        let mut new = old.clone();
        for (position, vertex) in vertices {
            let vertex = if vertex == self.vertex { heir } else { vertex };
            new.set(position, if vertex > self.vertex { vertex - 1 } else { vertex });
        }
        for count in [Some(self.count), self.edge.and_then(|edge| edge.count)].into_iter().flatten()
        {
            new.set(count, old.count(count)?.checked_sub(1)? as i64);
        }
        for (line, unit, column) in entries {
            new.cut(line, unit, column..column + 1)?;
        }
        if let Some(Edge { line, .. }) = self.edge {
            new.lines.remove(line);
        }
        Some(new)
    }
}

#[cfg(test)]
mod tests {
    use super::super::grid::tests::grid;
    use super::*;

    #[test]
    fn a_vertex_goes_with_its_edge_and_its_entries() {
        for (input, other_sample, result) in [
            ("4/1 2/2 3/2 4", "2/2 1", "3/1 2/1 3"),
            ("4/50 60 70 80/1 2/2 3/2 4", "2/90 90/2 1", "3/50 70 80/1 2/1 3"),
            ("3 3/1 2/2 3/3 1", "9 1/9 9", "2 2/1 2/2 1"),
            ("6/1 1 3 4 1", "2/1", "5/1 1 3 1"),
            ("4/3 1 4 2", "1/1", "3/3 1 2"),
        ] {
            let samples = [grid(input), grid(other_sample)];
            let constraints = Constraints::learn(&samples);
            let mut results = all(&samples[0], &constraints)
                .map(|removal| removal.apply(&samples[0], &constraints));
            assert!(
                results.any(|found| found == Some(grid(result))),
                "{input} never became {result}"
            );
        }
    }
}
