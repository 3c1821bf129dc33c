//! How many lines an instance takes, and so where the next one starts.

use super::grid::{Position, TokenGrid};

const MAX_EXTRA_LINES: usize = 6;

/// The sections of an instance. A tree and then `q` queries has two: `n` lines, and `q + 1` lines.
#[derive(Clone, Debug)]
pub struct LineFormula(Vec<Section>);

/// As many lines as the sum of some counts, and `extra` more.
#[derive(Clone, Debug)]
struct Section {
    /// Line 0 is the section's first.
    counts: Vec<Position>,
    extra: usize,
}

impl LineFormula {
    /// Returns the formulas that are worth a try, the simplest first.
    pub fn guesses() -> impl Iterator<Item = Self> {
        let mut guesses: Vec<Vec<Section>> = sections(vec![]).map(|only| vec![only]).collect();
        for a in Position::HEADER {
            guesses.extend(sections(vec![a]).map(|only| vec![only]));
        }
        for a in Position::HEADER {
            for b in Position::HEADER.into_iter().filter(|&b| b >= a) {
                guesses.extend(sections(vec![a, b]).map(|only| vec![only]));
            }
            for first in sections(vec![a]) {
                guesses.extend(
                    sections(vec![Position::FIRST]).map(|second| vec![first.clone(), second]),
                );
            }
        }
        guesses.into_iter().map(Self)
    }

    /// Returns the instances of a grid that is the line `t` and `t` instances, or else `None`.
    pub fn split(&self, grid: &TokenGrid) -> Option<Vec<TokenGrid>> {
        let mut instances = Vec::new();
        let mut start = 1;
        for _ in 0..grid.count(Position::FIRST)? {
            let end = self.end(grid, start)?;
            instances.push(TokenGrid { lines: grid.lines[start..end].to_vec() });
            start = end;
        }
        if grid.lines[0].len() == 1 && start == grid.lines.len() { Some(instances) } else { None }
    }

    /// Returns whether the grid is exactly one instance.
    pub fn fits(&self, grid: &TokenGrid) -> bool {
        self.end(grid, 0) == Some(grid.lines.len())
    }

    /// Returns the line after the instance that begins at `start`, or `None` if it is cut short.
    fn end(&self, grid: &TokenGrid, start: usize) -> Option<usize> {
        let mut end = start;
        for section in &self.0 {
            let top = end;
            end += section.extra;
            for count in &section.counts {
                end =
                    end.checked_add(grid.count(Position::new(top + count.line, count.column))?)?;
            }
            if end == top || end > grid.lines.len() {
                return None;
            }
        }
        Some(end)
    }
}

fn sections(counts: Vec<Position>) -> impl Iterator<Item = Section> {
    (0..=MAX_EXTRA_LINES).map(move |extra| Section { counts: counts.clone(), extra })
}

#[cfg(test)]
mod tests {
    use super::super::grid::tests::grid;
    use super::*;

    #[test]
    fn an_input_is_split_into_its_instances() {
        for (input, instances) in [
            ("2/1/5/2/6 7", Some(vec!["1/5", "2/6 7"])),
            ("2/2/1 2/3/1 2/1 3", Some(vec!["2/1 2", "3/1 2/1 3"])),
            ("2/1/a/1/b/2/c/d/3/e/f/g", Some(vec!["1/a/1/b", "2/c/d/3/e/f/g"])),
            ("2 2/a/b", None),
            ("3/a/b", None),
        ] {
            let found = LineFormula::guesses().find_map(|formula| formula.split(&grid(input)));
            assert_eq!(found, instances.map(|all| all.into_iter().map(grid).collect()), "{input}");
        }
    }
}
