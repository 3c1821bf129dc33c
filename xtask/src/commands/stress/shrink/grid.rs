//! An input as lines of tokens.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct TokenGrid {
    /// The lines are shared, so that an edited grid copies only those that differ.
    pub lines: Vec<Arc<Vec<Arc<str>>>>,
}

/// Where a token stands. Lines and columns count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// What the width of a line is counted in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WidthUnit {
    Token,
    /// The characters of the line's last token.
    Character,
}

impl TokenGrid {
    /// Returns the input's tokens, or `None` if its spacing may carry meaning.
    pub fn parse(input: &[u8]) -> Option<Self> {
        let mut lines = Vec::new();
        for line in str::from_utf8(input).ok()?.lines().map(str::trim_end) {
            if line.starts_with(' ') || line.contains("  ") {
                return None;
            }
            lines.push(Arc::new(line.split_terminator(' ').map(Arc::from).collect()));
        }
        Some(Self { lines })
    }

    /// Returns the number at `position`, or `None` for any other token, such as `abc` or `007`.
    pub fn number(&self, position: Position) -> Option<i64> {
        let token = self.lines.get(position.line)?.get(position.column)?;
        let is_padded = matches!(token.as_bytes(), [b'+', ..] | [b'0', _, ..] | [b'-', b'0', ..]);
        if is_padded { None } else { token.parse().ok() }
    }

    pub fn ends_in_number(&self, line: usize) -> bool {
        self.number(Position::new(line, self.lines[line].len().saturating_sub(1))).is_some()
    }

    /// Returns the number at `position`, or `None` if there is none or it is negative.
    pub fn count(&self, position: Position) -> Option<usize> {
        self.number(position)?.try_into().ok()
    }

    pub fn set(&mut self, position: Position, number: i64) {
        Arc::make_mut(&mut self.lines[position.line])[position.column] = number.to_string().into();
    }

    pub fn width(&self, line: usize, unit: WidthUnit) -> usize {
        match (unit, self.lines[line].last()) {
            (WidthUnit::Character, Some(token)) => token.chars().count(),
            _ => self.lines[line].len(),
        }
    }

    /// Cuts columns from a line. Returns `None` if it is too narrow, or a token would be left empty.
    pub fn cut(&mut self, line: usize, unit: WidthUnit, columns: Range<usize>) -> Option<()> {
        let width = self.width(line, unit);
        if columns.end > width {
            return None;
        }
        let tokens = Arc::make_mut(&mut self.lines[line]);
        match unit {
            WidthUnit::Token => {
                tokens.drain(columns);
            }
            WidthUnit::Character if columns.len() == width => return None,
            WidthUnit::Character => {
                let mut characters: Vec<char> = tokens.pop()?.chars().collect();
                characters.drain(columns);
                tokens.push(String::from_iter(characters).into());
            }
        }
        Some(())
    }
}

impl Position {
    pub const FIRST: Self = Self::new(0, 0);
    /// Where a count that bounds other numbers may stand.
    pub const FIRST_LINE: [Self; 3] = [Self::FIRST, Self::new(0, 1), Self::new(0, 2)];
    /// Where a count of lines or tokens may stand.
    pub const HEADER: [Self; 6] = [
        Self::FIRST,
        Self::new(0, 1),
        Self::new(0, 2),
        Self::new(1, 0),
        Self::new(1, 1),
        Self::new(2, 0),
    ];

    pub const fn new(line: usize, column: usize) -> Self {
        Self { line, column }
    }
}

impl fmt::Display for TokenGrid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "{}", line.join(" ")))
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// Parses an input that is written on one line, with `/` for each line break.
    pub fn grid(input: &str) -> TokenGrid {
        TokenGrid::parse(format!("{input}/").replace('/', "\n").as_bytes()).unwrap()
    }

    #[test]
    fn a_grid_prints_back_as_it_was_written() {
        for input in ["1 -2\nabc\n", "007 +1 -0 1.50 99999999999999999999\n", "1\n\n石头\n"] {
            assert_eq!(TokenGrid::parse(input.as_bytes()).unwrap().to_string(), input);
        }
        assert_eq!(TokenGrid::parse(b"1 2 \r\n3"), Some(grid("1 2/3")));
    }

    #[test]
    fn an_input_that_would_not_print_back_is_refused() {
        for input in [&b" 1"[..], b"#  #", b"\xff"] {
            assert_eq!(TokenGrid::parse(input), None);
        }
    }
}
