//! Splits the input into tokens, and builds the error messages.

use super::place::Place;
use super::swar;
use std::convert::TryFrom;
use std::fmt::Display;
use std::io::{Error, ErrorKind, Read, Result};
use std::ops::{Range, RangeInclusive};
use std::str::{self, FromStr};

/// Reads tokens from `R`. Each `what` names the value for an error, as in `"a row"`.
///
/// ```
/// let mut input = io_util::Scanner::new("2 apples\n1.5 7".as_bytes());
/// assert_eq!(input.int::<u8>("a count")?, 2);
/// assert_eq!(input.word("a fruit")?, "apples");
/// assert_eq!(input.parse::<f64>("a price")?, 1.5);
/// assert_eq!(
///     input.int_in(0..=2, "a row").unwrap_err().to_string(),
///     r#"line 2, column 5: expected a row from 0 to 2, found "7""#
/// );
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Scanner<R> {
    pub(super) reader: R,
    /// Whether the input has ended. It is remembered because a terminal reports that only once.
    pub(super) eof: bool,
    /// The most MiB in a token, a line or a run of blanks.
    pub(super) mib: usize,
    /// Bytes that are not yet a whole character.
    raw: Vec<u8>,
    /// The window: the part of the input that is in memory.
    text: String,
    /// The range of the last token in the window.
    last: Range<usize>,
    /// The line and column at which the window begins.
    place: Place,
}

impl<R: Read> Scanner<R> {
    /// Creates a scanner at line 1, column 1. Nothing is read yet.
    pub fn new(reader: R) -> Self {
        let place = Place { line: 1, column: 1 };
        Self {
            reader,
            eof: false,
            mib: 64,
            raw: Vec::new(),
            text: String::new(),
            last: 0..0,
            place,
        }
    }

    /// Reads an integer of any width. One that does not fit in `T` is an error.
    ///
    /// ```
    /// let mut input = io_util::Scanner::new("-128 128".as_bytes());
    /// assert_eq!(input.int::<i8>("a byte").unwrap(), -128);
    /// assert!(input.int::<i8>("a byte").is_err());
    /// ```
    #[inline]
    pub fn int<T: FromStr + TryFrom<i64>>(&mut self, what: &str) -> Result<T> {
        // `T` may be a user's type, so there is no telling whether it is signed.
        if let Some((token, n)) = swar::integer(self.text.as_bytes(), self.last.end, true) {
            self.last = token;
            let value = i64::try_from(n).ok().and_then(|n| T::try_from(n).ok());
            return value.or_else(|| self.token().parse().ok()).ok_or_else(|| self.reject(what));
        }
        self.parse(what)
    }

    /// Reads a primitive integer. Unlike [`int`](Self::int), it stays fast beyond `i64`, and does not
    /// look for a sign if the type has none.
    #[inline(always)]
    pub(super) fn primitive<T: FromStr + TryFrom<i128>>(&mut self, what: &str) -> Result<T> {
        let signed = T::try_from(-1).is_ok();
        if let Some((token, n)) = swar::integer(self.text.as_bytes(), self.last.end, signed) {
            self.last = token;
            return T::try_from(n).map_err(|_| self.reject(what));
        }
        self.parse(what)
    }

    /// Reads an integer that must lie in `range`.
    #[inline]
    pub fn int_in<T>(&mut self, range: RangeInclusive<T>, what: &str) -> Result<T>
    where
        T: FromStr + PartialOrd + Display,
    {
        match T::from_str(self.word(what)?) {
            Ok(n) if range.contains(&n) => Ok(n),
            _ => Err(self.reject(&format!("{what} from {} to {}", range.start(), range.end()))),
        }
    }

    /// Reads a token as anything that implements [`FromStr`].
    #[inline]
    pub fn parse<T: FromStr>(&mut self, what: &str) -> Result<T> {
        self.word(what)?.parse().map_err(|_| self.reject(what))
    }

    /// Reads a token.
    #[inline]
    pub fn word(&mut self, what: &str) -> Result<&str> {
        match swar::token(self.text.as_bytes(), self.last.end) {
            Some(token) => self.last = token,
            None => self.take(what, |c| !is_blank(c))?,
        }
        Ok(self.token())
    }

    /// Skips blanks, blank lines included, and reads to the end of the line. Blanks at its end are
    /// left out.
    ///
    /// ```
    /// let mut input = io_util::Scanner::new("1\r\n\r\n two words \r\n".as_bytes());
    /// input.int::<u8>("a count")?;
    /// assert_eq!(input.line("a name")?, "two words");
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn line(&mut self, what: &str) -> Result<&str> {
        self.take(what, |c| c != '\n' && c != '\r')?;
        Ok(self.token().trim_end_matches(is_blank))
    }

    /// Skips blanks, and tells whether that was all the input.
    ///
    /// ```
    /// let mut input = io_util::Scanner::new("1 2 3\n".as_bytes());
    /// let mut sum = 0;
    /// while !input.at_end()? {
    ///     sum += input.int::<u32>("a term")?;
    /// }
    /// assert_eq!(sum, 6);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn at_end(&mut self) -> Result<bool> {
        self.span(is_blank)?;
        self.last.start = self.last.end;
        Ok(self.last.end == self.text.len())
    }

    /// Returns an error about the last token or line, for a rule of the solver's own.
    ///
    /// ```
    /// let mut input = io_util::Scanner::new("  7".as_bytes());
    /// input.int::<u8>("a number")?;
    /// let error = input.reject("an even number");
    /// assert_eq!(error.to_string(), r#"line 1, column 3: expected an even number, found "7""#);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn reject(&self, what: &str) -> Error {
        self.reject_at(0, what)
    }

    /// Returns an error like [`reject`](Self::reject)'s, about the text that starts `offset` bytes
    /// into the token or line.
    pub fn reject_at(&self, offset: usize, what: &str) -> Error {
        let tail = self.token().get(offset..).unwrap_or("");
        let found = match tail {
            "" => "the end of input".into(),
            _ if tail.contains('\0') => "UTF-16 or binary data".into(),
            _ => format!("{:?}", format!("{tail:.24}")),
        };
        self.error(tail, what, &found)
    }

    fn token(&self) -> &str {
        &self.text[self.last.clone()]
    }

    /// Skips blanks, and then reads a run of wanted characters. An empty run is an error.
    #[inline(never)]
    fn take(&mut self, what: &str, wanted: impl Fn(char) -> bool) -> Result<()> {
        self.span(is_blank)?;
        self.span(wanted)?;
        if self.last.is_empty() { Err(self.reject(what)) } else { Ok(()) }
    }

    /// Makes the longest run of wanted characters the last token.
    fn span(&mut self, wanted: impl Fn(char) -> bool) -> Result<()> {
        self.last.start = self.last.end;
        loop {
            let rest = &self.text[self.last.end..];
            self.last.end += rest.find(|c| !wanted(c)).unwrap_or(rest.len());
            if self.last.len() > self.mib << 20 {
                return Err(self.error(
                    "",
                    &format!("at most {} MiB in one run", self.mib),
                    "more",
                ));
            }
            if self.last.end < self.text.len() || !self.fill()? {
                return Ok(());
            }
        }
    }

    /// Drops the text before the last token, and reads more. Returns `false` at the end of input.
    ///
    /// If a signal interrupts the read, or only part of a character comes, this adds no text and
    /// returns `true`, so the caller tries again.
    fn fill(&mut self) -> Result<bool> {
        self.place = self.place.after(&self.text[..self.last.start]);
        self.text.drain(..self.last.start);
        self.last = 0..self.text.len();
        let mut chunk = [0; 1 << 14];
        let kept = self.raw.len();
        // The first arm matches UTF-16's byte-order marks. No unfinished character has 4 bytes.
        let len = match self.raw[..] {
            [255, 254, ..] | [254, 255, ..] => return Err(self.error("", "UTF-8", "UTF-16")),
            [] if self.eof => return Ok(false),
            _ if self.eof || kept >= 4 => return Err(self.error("", "UTF-8", "other bytes")),
            _ => match self.reader.read(&mut chunk[kept..]) {
                Err(e) if e.kind() == ErrorKind::Interrupted => return Ok(true),
                len => len?,
            },
        };
        self.eof = len == 0;
        chunk[..kept].copy_from_slice(&self.raw);
        let raw = &chunk[..kept + len];
        let valid = str::from_utf8(raw).or_else(|e| str::from_utf8(&raw[..e.valid_up_to()]));
        let text = valid.unwrap_or("");
        self.text += text;
        self.raw = raw[text.len()..].into();
        Ok(true)
    }

    /// Returns an error that points at the start of `tail`, which is the last text read.
    fn error(&self, tail: &str, what: &str, found: &str) -> Error {
        let Place { line, column } = self.place.after(&self.text[..self.last.end - tail.len()]);
        let text = format!("line {line}, column {column}: expected {what}, found {found}");
        Error::new(ErrorKind::InvalidData, text)
    }
}

/// Returns whether `c` separates tokens: Unicode whitespace, a byte-order mark or Ctrl-Z.
#[inline]
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}' || c == '\x1a'
}
