//! 拉马车 (pull the cart): the winner's hand, or -1 if the game never ends.
//!
//! Simulate the game, and print -1 only on one of two proofs: the position repeats (found by Brent's
//! cycle detection), or it meets an invariant that every trick restores. The second covers the games
//! whose periods run to hundreds of millions of plays.
//!
//! Time is linear in the plays made, and memory is constant.

use io_util::{Scanner, is_blank};
use std::collections::VecDeque;
use std::io::{Error, ErrorKind, Read, Result};

const RANKS: &str = "A23456789XJQK";
const MAX_HAND: usize = 1000;
/// The solver gives up after this many plays, which take about two seconds.
const MAX_PLAYS: u64 = 500_000_000;

fn main() {
    #[cfg(feature = "workspace")]
    if std::env::args_os().any(|arg| arg == "--explain") {
        return io_util::run(explain::answer);
    }
    io_util::run(answer);
}

pub fn answer(input: &mut Scanner<impl Read>) -> Result<String> {
    play(&mut parse(input)?, MAX_PLAYS).answer()
}

/// An index into `RANKS`.
type Rank = u8;
/// A set of ranks, with one bit for each.
type Ranks = u32;
/// A queue of cards, with the next one to play in front.
type Hand = VecDeque<Rank>;

/// The state of the game between two plays.
#[derive(Debug, Clone)]
struct Table {
    /// The hand that plays next. The two hands are boxed because most plays swap them, and swapping
    /// two pointers saves 4 to 8% of a long game's instructions.
    mover: Box<Hand>,
    /// The hand that waits.
    other: Box<Hand>,
    /// Whether the mover is player A.
    a_moves: bool,
    /// The cards on the table, with the top one last. No rank is there twice.
    pile: Vec<Rank>,
    /// The ranks in the pile.
    on_pile: Ranks,
    /// The number of cards played so far.
    plays: u64,
}

/// What comes of playing one card.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Play {
    Passes,
    Takes,
    Loses,
}

#[derive(Debug, PartialEq)]
enum Outcome {
    /// The game ended, and the winner holds this hand.
    Won(Hand),
    /// The game is endless, because a position came again.
    Repeats,
    /// The game is endless, because it meets the invariant of `restores_itself`.
    Restores,
    /// The limit on plays came before an end or a proof.
    Undecided,
}

impl Outcome {
    fn answer(&self) -> Result<String> {
        match self {
            Outcome::Won(hand) => Ok(hand.iter().map(|&card| name(card)).collect()),
            Outcome::Repeats | Outcome::Restores => Ok("-1".to_string()),
            Outcome::Undecided => {
                let message = format!("the game is still undecided after {MAX_PLAYS} plays");
                Err(Error::new(ErrorKind::TimedOut, message))
            }
        }
    }
}

fn name(rank: Rank) -> char {
    RANKS.as_bytes()[usize::from(rank)].into()
}

fn has(ranks: Ranks, rank: Rank) -> bool {
    ranks & (1 << rank) != 0
}

/// Plays on until the outcome is known, or `max_plays` is reached.
///
/// Brent's cycle detection keeps one earlier table, and replaces it when the count of plays has
/// about doubled. Sooner or later that table lies on the cycle, and is kept for long enough to come
/// round.
fn play(table: &mut Table, max_plays: u64) -> Outcome {
    let repeated = table.repeated_ranks();
    let mut earlier = table.clone();
    while table.plays < max_plays {
        match table.play_card() {
            Play::Loses => return Outcome::Won(table.other.as_ref().clone()),
            // The pile cannot grow for ever, so every cycle has a trick. It is enough to look then.
            Play::Passes => continue,
            Play::Takes => {}
        }
        if table.is_equivalent(&earlier, repeated) {
            return Outcome::Repeats;
        }
        if table.plays + 1 >= 2 * earlier.plays {
            if restores_itself(table, repeated) {
                return Outcome::Restores;
            }
            earlier = table.clone();
        }
    }
    Outcome::Undecided
}

impl Table {
    /// Plays the mover's next card. This holds all the rules of the game.
    fn play_card(&mut self) -> Play {
        self.plays += 1;
        let card = self.mover.pop_front().expect("whoever runs out has lost");
        if has(self.on_pile, card) {
            self.mover.push_back(card);
            while let Some(top) = self.pile.pop() {
                self.mover.push_back(top);
                self.on_pile &= !(1 << top);
                if top == card {
                    break;
                }
            }
            return Play::Takes;
        }
        self.pile.push(card);
        self.on_pile |= 1 << card;
        if self.mover.is_empty() {
            return Play::Loses;
        }
        std::mem::swap(&mut self.mover, &mut self.other);
        self.a_moves = !self.a_moves;
        Play::Passes
    }

    /// Returns the ranks that were dealt more than once. Only they can ever match.
    fn repeated_ranks(&self) -> Ranks {
        let mut seen = 0;
        let mut repeated = 0;
        for &rank in self.mover.iter().chain(self.other.iter()).chain(&self.pile) {
            if has(seen, rank) {
                repeated |= 1 << rank;
            }
            seen |= 1 << rank;
        }
        repeated
    }

    /// Returns whether play goes the same way from both tables. It does not matter which player is
    /// the mover, and the ranks that never match are all alike.
    fn is_equivalent(&self, that: &Table, repeated: Ranks) -> bool {
        let alike = |(&a, &b): (&Rank, &Rank)| a == b || !(has(repeated, a) || has(repeated, b));
        self.mover.len() == that.mover.len()
            && self.pile.len() == that.pile.len()
            && self.mover.iter().zip(that.mover.iter()).all(alike)
            && self.other.iter().zip(that.other.iter()).all(alike)
            && self.pile.iter().zip(&that.pile).all(alike)
    }
}

/// Returns whether the table, just after a trick, meets an invariant that proves the game endless.
///
/// Say that only one rank, A, was dealt more than once, and write b for any other card. Just after a
/// trick the pile has no A. Let the mover hold `A (b|AA)* A` and the other player `(b|AA)* A`.
///
/// The mover leads an A, and both hands are then `(b|AA)* A`. They play b's until one of them plays
/// an A and takes `A b… A`. If that A was the last card, the trick is the new hand. If not, its twin
/// is now in front, and the hand's last A pairs with the trick's first. Either way the taker has the
/// mover's form and the other player keeps theirs, so neither ever runs out.
fn restores_itself(table: &Table, repeated: Ranks) -> bool {
    let letter = |&rank: &Rank| if has(repeated, rank) { 'A' } else { 'b' };
    let spell = |hand: &Hand| hand.iter().map(letter).collect::<String>();
    let is_paired = |hand: &str| hand.replace("AA", "b").trim_start_matches('b') == "A";
    repeated.count_ones() == 1
        && spell(&table.mover).strip_prefix('A').map_or(false, is_paired)
        && is_paired(&spell(&table.other))
}

/// Reads the two hands. Each is a line, unless the first line holds both.
fn parse(input: &mut Scanner<impl Read>) -> Result<Table> {
    let groups = parse_line(input, "A's hand")?;
    let (a, b) = match &groups[..] {
        // `K8 27` is two hands. So is `K 8`, but only if no line follows.
        [a, b] if a.len() + b.len() > 2 || input.at_end()? => (hand(input, a)?, hand(input, b)?),
        _ => {
            let a = hand(input, &groups.concat())?;
            let b = parse_line(input, "B's hand")?.concat();
            (a, hand(input, &b)?)
        }
    };
    let mover = Box::new(a);
    let other = Box::new(b);
    Ok(Table { mover, other, a_moves: true, pile: Vec::new(), on_pile: 0, plays: 0 })
}

/// Makes a hand of `cards`, or returns an error if they are too few or too many.
fn hand(input: &Scanner<impl Read>, cards: &[Rank]) -> Result<Hand> {
    match cards.len() {
        1..=MAX_HAND => Ok(cards.iter().copied().collect()),
        _ => Err(wrong_size(input)),
    }
}

fn wrong_size(input: &Scanner<impl Read>) -> Error {
    input.reject(&format!("a hand of 1 to {MAX_HAND} cards"))
}

/// A piece of a typed hand.
#[derive(Debug)]
enum Symbol {
    Card(Rank),
    Open,
    Close,
    Comma,
    Blank,
}

/// Returns the symbol that `text` begins with and its length in bytes, or `None` if it is no
/// symbol.
fn first_symbol(text: &str) -> Option<(Symbol, usize)> {
    let (c, len) = match text.chars().next()? {
        _ if text.starts_with("10") => ('X', 2),
        c => (c, c.len_utf8()),
    };
    let symbol = match c {
        '[' => Symbol::Open,
        ']' => Symbol::Close,
        ',' | '，' => Symbol::Comma,
        _ if is_blank(c) => Symbol::Blank,
        _ => Symbol::Card(RANKS.find(c)? as Rank),
    };
    Some((symbol, len))
}

/// The separators that the parser has seen since the last card.
#[derive(Debug, PartialEq)]
enum Gap {
    Nothing,
    /// There were blanks or a closing bracket, and no comma.
    Break,
    Comma,
}

/// Reads the cards of a line, in groups. Brackets enclose a group. Outside them a blank ends one,
/// unless a comma is beside it. So `K8 2`, `K, 8 2` and `[K 8][2]` are all a group of two and a
/// group of one.
fn parse_line(input: &mut Scanner<impl Read>, what: &str) -> Result<Vec<Vec<Rank>>> {
    let line = input.line(what)?.to_ascii_uppercase();
    let mut groups: Vec<Vec<Rank>> = Vec::new();
    let mut at = 0;
    let mut gap = Gap::Nothing;
    let mut in_brackets = false;
    while at < line.len() {
        let no_card = || input.reject_at(at, &format!("a card of {RANKS}"));
        let (symbol, len) = first_symbol(&line[at..]).ok_or_else(no_card)?;
        match symbol {
            Symbol::Card(rank) => {
                match groups.last_mut() {
                    Some(group) if in_brackets || gap != Gap::Break => group.push(rank),
                    _ => groups.push(vec![rank]),
                }
                gap = Gap::Nothing;
            }
            Symbol::Open if !in_brackets => {
                in_brackets = true;
                groups.push(Vec::new());
            }
            Symbol::Close if in_brackets => {
                in_brackets = false;
                gap = gap.with_break();
            }
            Symbol::Open | Symbol::Close => return Err(no_card()),
            Symbol::Comma => gap = Gap::Comma,
            Symbol::Blank => gap = gap.with_break(),
        }
        // Such a line is too long for a hand. Splitting the rest would only fill memory.
        if groups.len() > MAX_HAND {
            return Err(wrong_size(input));
        }
        at += len;
    }
    if in_brackets { Err(input.reject("a hand that ends in ]")) } else { Ok(groups) }
}

impl Gap {
    fn with_break(self) -> Gap {
        if self == Gap::Comma { Gap::Comma } else { Gap::Break }
    }
}

#[cfg(feature = "workspace")]
mod explain;
#[cfg(test)]
mod tests;

// BEGIN generated by `cargo xtask bundle`. Edit the libraries, not this block.
#[cfg(not(feature = "workspace"))]
#[cfg_attr(any(), rustfmt::skip)]
#[allow(unused)]
pub mod io_util {
	mod place {
		pub struct Place {
			pub line: usize,
			pub column: usize,
		}
		impl Place {
			pub fn after(&self, text: &str) -> Place {
				let mut line = self.line;
				let mut previous = 0;
				for chunk in text.as_bytes().chunks(128) {
					let mut breaks = 0;
					for &byte in chunk {
						let is_lone_lf = (byte == b'\n') & (previous != b'\r');
						breaks += u8::from((byte == b'\r') | is_lone_lf);
						previous = byte;
					}
					line += usize::from(breaks);
				}
				let (column, last_line) = match line - self.line {
					0 => (self.column, text),
					_ => (1, text.rsplit(['\n', '\r']).next().unwrap_or("")),
				};
				let width = last_line.chars().count() - last_line.matches('\u{feff}').count();
				Place { line, column: column + width }
			}
		}
	}
	mod run {
		use super::{Scanner, fail};
		use std::fmt::Display;
		use std::io::{BufWriter, Result, StdinLock, Write, stdin, stdout};
		pub type Stdin = Scanner<StdinLock<'static>>;
		pub fn run<T: Display>(solve: impl FnOnce(&mut Stdin) -> Result<T>) {
			let mut input = Scanner::new(stdin().lock());
			let mut out = BufWriter::new(stdout());
			if let Err(error) = solve(&mut input).and_then(|it| writeln!(out, "{it}")).and(out.flush()) {
				fail(error.to_string());
			}
			input.eof = true;
			if input.word("").is_ok() {
				eprintln!("warning: {}", input.reject("no more input"));
			}
		}
	}
	mod scanner {
		use super::place::Place;
		use super::swar;
		use std::convert::TryFrom;
		use std::fmt::Display;
		use std::io::{Error, ErrorKind, Read, Result};
		use std::ops::{Range, RangeInclusive};
		use std::str::{self, FromStr};
		pub struct Scanner<R> {
			pub(super) reader: R,
			pub(super) eof: bool,
			pub(super) mib: usize,
			raw: Vec<u8>,
			text: String,
			last: Range<usize>,
			place: Place,
		}
		impl<R: Read> Scanner<R> {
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
			#[inline]
			pub fn word(&mut self, what: &str) -> Result<&str> {
				match swar::token(self.text.as_bytes(), self.last.end) {
					Some(token) => self.last = token,
					None => self.take(what, |c| !is_blank(c))?,
				}
				Ok(self.token())
			}
			pub fn line(&mut self, what: &str) -> Result<&str> {
				self.take(what, |c| c != '\n' && c != '\r')?;
				Ok(self.token().trim_end_matches(is_blank))
			}
			pub fn at_end(&mut self) -> Result<bool> {
				self.span(is_blank)?;
				self.last.start = self.last.end;
				Ok(self.last.end == self.text.len())
			}
			pub fn reject(&self, what: &str) -> Error {
				self.reject_at(0, what)
			}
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
			#[inline(never)]
			fn take(&mut self, what: &str, wanted: impl Fn(char) -> bool) -> Result<()> {
				self.span(is_blank)?;
				self.span(wanted)?;
				if self.last.is_empty() { Err(self.reject(what)) } else { Ok(()) }
			}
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
			fn fill(&mut self) -> Result<bool> {
				self.place = self.place.after(&self.text[..self.last.start]);
				self.text.drain(..self.last.start);
				self.last = 0..self.text.len();
				let mut chunk = [0; 1 << 14];
				let kept = self.raw.len();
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
			fn error(&self, tail: &str, what: &str, found: &str) -> Error {
				let Place { line, column } = self.place.after(&self.text[..self.last.end - tail.len()]);
				let text = format!("line {line}, column {column}: expected {what}, found {found}");
				Error::new(ErrorKind::InvalidData, text)
			}
		}
		#[inline]
		pub fn is_blank(c: char) -> bool {
			c.is_whitespace() || c == '\u{feff}' || c == '\x1a'
		}
	}
	mod swar {
		use std::convert::TryInto;
		use std::ops::Range;
		const ONES: u64 = u64::MAX / 255;
		#[inline(always)]
		pub fn token(text: &[u8], at: usize) -> Option<Range<usize>> {
			let start = skip_spaces(text, at)?;
			let mut end = start;
			loop {
				let len = count(load(text, end)?, b'!', b'~');
				if len < 8 {
					return text[end + len].is_ascii_whitespace().then_some(start..end + len);
				}
				end += 8;
			}
		}
		#[inline]
		fn skip_spaces(text: &[u8], mut at: usize) -> Option<usize> {
			while text.get(at)?.is_ascii_whitespace() {
				at += 1;
			}
			Some(at)
		}
		#[inline]
		fn load(text: &[u8], at: usize) -> Option<u64> {
			text.get(at..at + 8)?.try_into().ok().map(u64::from_le_bytes)
		}
		fn count(lanes: u64, low: u8, high: u8) -> usize {
			let below = lanes.wrapping_sub(ONES * low as u64);
			let above = lanes.wrapping_add(ONES * (127 - high) as u64);
			((below | above) & (ONES * 128)).trailing_zeros() as usize / 8
		}
	}
	pub use self::run::run;
	pub use self::scanner::{Scanner, is_blank};
	fn fail(message: String) -> ! {
		eprintln!("error: {message}");
		std::process::exit(1)
	}
}
// Checksum 532148fb
// END generated by `cargo xtask bundle`.
