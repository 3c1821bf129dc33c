//! An input as lines of tokens.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct TokenGrid {
    pub lines: Vec<Line>,
}

/// Shared, so that an edited grid copies only the lines that differ.
pub type Line = Arc<Vec<Token>>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Token {
    Number(i64),
    /// Any token that a number would not print back as, such as `abc`, `007` or `1.5`.
    Word(Arc<str>),
}

/// Both count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// What the width of a line is counted in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WidthUnit {
    Token,
    /// Of the line's last token.
    Character,
}

/// What shrinking lowers, the weightiest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct InputSize {
    lines: usize,
    tokens: usize,
    bytes: usize,
    /// The sum of the numbers, without their signs.
    magnitude: u128,
}

pub fn bulk(input: &[u8]) -> InputSize {
    let text = String::from_utf8_lossy(input);
    let mut bulk =
        InputSize { lines: text.lines().count(), tokens: 0, bytes: input.len(), magnitude: 0 };
    for token in text.split_ascii_whitespace() {
        bulk.tokens += 1;
        if let Ok(number) = token.parse::<i64>() {
            bulk.magnitude += u128::from(number.unsigned_abs());
        }
    }
    bulk
}

impl TokenGrid {
    /// Nothing, if the spacing itself may carry meaning.
    pub fn parse(input: &[u8]) -> Option<Self> {
        let mut lines = Vec::new();
        for line in str::from_utf8(input).ok()?.lines() {
            if line.trim_end().starts_with(' ') || line.trim_end().contains("  ") {
                return None;
            }
            lines.push(Arc::new(line.trim_end().split_terminator(' ').map(Token::new).collect()));
        }
        Some(Self { lines })
    }

    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &Token> {
        self.lines.iter().flat_map(|line| line.iter())
    }

    pub fn number(&self, place: Position) -> Option<i64> {
        self.lines.get(place.line)?.get(place.column)?.number()
    }

    /// The number, if it is not negative.
    pub fn count(&self, place: Position) -> Option<usize> {
        self.number(place)?.try_into().ok()
    }

    pub fn set(&mut self, place: Position, number: i64) {
        self.line_mut(place.line)[place.column] = Token::Number(number);
    }

    pub fn line_mut(&mut self, line: usize) -> &mut Vec<Token> {
        Arc::make_mut(&mut self.lines[line])
    }

    /// Where the numbers of a line stand.
    pub fn places(&self, line: usize) -> impl Iterator<Item = Position> {
        let places = (0..self.lines[line].len()).map(move |column| Position { line, column });
        places.filter(|&place| self.number(place).is_some())
    }

    /// Where a count may stand: among the first four tokens of the first three lines.
    pub fn header(&self) -> Vec<Position> {
        let top = 0..self.lines.len().min(3);
        top.flat_map(|line| self.places(line).take_while(|place| place.column < 4)).collect()
    }
}

impl Position {
    pub const FIRST: Self = Self::new(0, 0);

    pub const fn new(line: usize, column: usize) -> Self {
        Self { line, column }
    }
}

impl Token {
    pub fn new(token: &str) -> Self {
        let is_padded = matches!(token.as_bytes(), [b'+', ..] | [b'0', _, ..] | [b'-', b'0', ..]);
        match token.parse() {
            Ok(number) if !is_padded => Self::Number(number),
            _ => Self::Word(token.into()),
        }
    }

    pub fn number(&self) -> Option<i64> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }

    pub fn word(&self) -> Option<&str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }
}

impl WidthUnit {
    pub fn width(self, cells: &[Token]) -> usize {
        match (self, cells.last()) {
            (Self::Token, _) | (_, None) => cells.len(),
            (Self::Character, Some(Token::Word(word))) => word.chars().count(),
            (Self::Character, Some(Token::Number(number))) => number.to_string().len(),
        }
    }

    /// Whether the width is that of a number, which may or may not be a string of digits.
    pub fn counts_digits(self, cells: &[Token]) -> bool {
        self == Self::Character && matches!(cells.last(), Some(Token::Number(_)))
    }

    /// Nothing, if the line is too narrow, or a token would be left with no character.
    pub fn cut(self, cells: &mut Vec<Token>, columns: Range<usize>) -> Option<()> {
        let width = self.width(cells);
        match self {
            _ if columns.end > width => return None,
            Self::Token => drop(cells.drain(columns)),
            Self::Character if columns.len() == width => return None,
            Self::Character => {
                let mut characters: Vec<char> = cells.pop()?.to_string().chars().collect();
                characters.drain(columns);
                cells.push(Token::new(&String::from_iter(characters)));
            }
        }
        Some(())
    }
}

impl fmt::Display for TokenGrid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for line in &self.lines {
            for (column, cell) in line.iter().enumerate() {
                if column > 0 {
                    f.write_str(" ")?;
                }
                cell.fmt(f)?;
            }
            f.write_str("\n")?;
        }
        Ok(())
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}
