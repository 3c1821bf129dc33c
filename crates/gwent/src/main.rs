//! 昆特牌 (Gwent): the best final lead, and the number of ways to reach it.
//!
//! Read `stress/reference.rs` first. It tries all N! orders of my cards, which is all that the
//! statement's N ≤ 7 asks for. This file reaches N = 14, because there are far fewer positions than
//! orders, and most of them are hopeless.
//!
//! 1. Guess the ending: which rows are covered after the last card. Every line of play fits exactly
//!    one of the eight guesses. Under a guess each unit's final worth is known from the start, so the
//!    lead is the worth of all the units, plus what each horn and scorch gains.
//! 2. What can still be gained depends on the position, not on the order that led to it. So search
//!    depth first, and keep each position's result in a transposition table.
//! 3. That gain has an easy upper bound, so use fail-soft branch and bound. Try the move with the
//!    highest bound first, and prune a move whose bound is strictly below the best so far. One that
//!    might tie is still searched, so no way is lost.
//!
//! `Deal` holds the rules, then come the three shortcuts that it allows, and `Search` uses them.
//!
//! Time is exponential in N, but not factorial. The transposition table takes at most 64 MB.

use io_util::Scanner;
use std::cmp::Ordering;
use std::fmt;
use std::io::{Read, Result};

/// With this many cards a hand, 14! * 36 ways fit in a `u64`, and a position fits in a `u128`.
const MAX_HAND: usize = 14;
const MAX_POWER: i32 = 1_000_000;
const MAX_HORNS: usize = 2;
/// This is below any lead, so a search with it as `alpha` accepts every result.
const ANY_LEAD: i32 = i32::MIN / 4;
/// The gain of a position with no move. It stays below `ANY_LEAD` whatever is added to it.
const IMPOSSIBLE: i32 = i32::MIN / 2;

fn main() {
    #[cfg(feature = "workspace")]
    if std::env::args_os().any(|arg| arg == "--explain") {
        return io_util::run(explain::answer);
    }
    io_util::run(answer);
}

pub fn answer(input: &mut Scanner<impl Read>) -> Result<String> {
    Ok(Search::new(&parse(input)?).solve().to_string())
}

/// A set of rows, with one bit for each.
type Rows = usize;
const ROWS: usize = 3;
const NO_ROWS: Rows = 0;
const ALL_ROWS: Rows = 0b111;

/// A set of cards, with one bit for each index into `Deal::cards`.
type Cards = u32;
const NO_CARDS: Cards = 0;
/// An array with room for any member of a set, so that a look-up needs no bounds check.
type PerCard<T> = [T; Cards::BITS as usize];

/// A card of either hand. The derived order sorts units by power.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Card {
    Unit { power: i32, row: usize },
    Weather { row: usize },
    Clear,
    Scorch,
    Horn,
}

impl Card {
    /// Returns a unit's printed power, or 0 for any other card.
    fn power(self) -> i32 {
        if let Card::Unit { power, .. } = self { power } else { 0 }
    }

    fn is_unit_in(self, rows: Rows) -> bool {
        matches!(self, Card::Unit { row, .. } if rows & (1 << row) != NO_ROWS)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Side {
    Mine,
    Theirs,
}

/// The state of the game between two cards.
#[derive(Debug, Clone, Copy)]
struct Position {
    /// The cards that are still in either hand.
    unplayed: Cards,
    /// The units that have not burnt, played or not.
    alive: Cards,
    /// The living units that at least one horn has doubled.
    doubled: Cards,
    /// The living units that both horns have doubled.
    quadrupled: Cards,
    /// The rows that are covered now.
    weather: Rows,
    /// The guess at the rows that are covered in the end.
    ending: Rows,
}

/// One thing that I can do in a turn.
#[derive(Debug, Clone, Copy)]
struct Choice {
    /// An index into `Deal::cards`.
    card: usize,
    /// The row to double, for a horn that has one.
    target: Option<(Side, usize)>,
    /// The number of identical cards in my hand that this one stands for, itself included.
    copies: u32,
}

/// The position that some play leads to, and what that play gains.
#[derive(Debug, Clone, Copy)]
struct Step {
    to: Position,
    /// What it adds to my final lead.
    gain: i32,
}

/// The result of a search.
#[derive(Debug, Clone, Copy)]
struct Best {
    /// The greatest gain. If `ways` is 0, this is only an upper bound on it.
    gain: i32,
    /// The number of lines of play that reach `gain`.
    ways: u64,
}

impl fmt::Display for Best {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.gain, self.ways)
    }
}

fn parse(input: &mut Scanner<impl Read>) -> Result<Deal> {
    let first = match input.int_in(0..=1, "a first player")? {
        0 => Side::Mine,
        _ => Side::Theirs,
    };
    let hand_size = input.int_in(0..=MAX_HAND, "a hand size")?;
    let mut dealt = Vec::new();
    while dealt.len() < 2 * hand_size {
        let card = parse_card(input)?;
        if card == Card::Horn && dealt.len() < hand_size {
            return Err(input.reject("no horn in the opponent's hand"));
        }
        if card == Card::Horn && dealt.iter().filter(|&&it| it == card).count() == MAX_HORNS {
            return Err(input.reject("at most two horns"));
        }
        dealt.push(card);
    }
    Ok(Deal::new(first, &dealt))
}

fn parse_card(input: &mut Scanner<impl Read>) -> Result<Card> {
    Ok(match input.int_in(1..=5, "a card type")? {
        1 => Card::Unit {
            power: input.int_in(1..=MAX_POWER, "a power")?,
            row: input.int_in(0..=ROWS - 1, "a row")?,
        },
        2 => Card::Weather { row: input.int_in(0..=ROWS - 1, "a row")? },
        3 => Card::Clear,
        4 => Card::Scorch,
        _ => Card::Horn,
    })
}

/// Both hands, and the sets of their cards that the rules ask about.
#[derive(Debug)]
struct Deal {
    /// All the cards, sorted so that the strongest of a set of units is its highest member.
    cards: Vec<Card>,
    /// The power of each card, before any horn.
    powers: PerCard<i32>,
    /// Entry `i` is the card that the opponent plays once I have played `i` cards, for `i` up to N.
    replies: Vec<Option<usize>>,
    /// My hand at the start.
    mine: Cards,
    horns: Cards,
    scorches: Cards,
    clears: Cards,
    /// The weather cards for each row.
    weathers: [Cards; ROWS],
    /// The units in each set of rows, on both sides.
    units_in: [Cards; ALL_ROWS + 1],
    /// The cards that can come after the opponent's last clear. All of mine can.
    after_last_clear: Cards,
    /// For each card, the cards that are identical to it.
    identical: PerCard<Cards>,
    /// For each unit, the units of the same printed power.
    same_power: PerCard<Cards>,
    /// For each unit, the units that doubling might make it tie with, such as 3, 6 and 12.
    same_odd_part: PerCard<Cards>,
}

impl Deal {
    /// Builds the sets from `dealt`, which is the opponent's cards in the order of play, and then
    /// mine.
    fn new(first: Side, dealt: &[Card]) -> Deal {
        let hand_size = dealt.len() / 2;
        // `places[card]` is that card's index in `dealt`.
        let mut places: Vec<usize> = (0..dealt.len()).collect();
        places.sort_by_key(|&place| dealt[place]);
        let cards: Vec<Card> = places.iter().map(|&place| dealt[place]).collect();
        let powers: Vec<i32> = cards.iter().map(|card| card.power()).collect();
        let odd_parts: Vec<i32> = powers.iter().map(|&power| odd_part(power)).collect();

        let mut replies = if first == Side::Mine { vec![None] } else { Vec::new() };
        replies.extend((0..hand_size).map(|turn| places.iter().position(|&place| place == turn)));
        replies.resize(hand_size + 1, None);
        let last_clear = dealt[..hand_size].iter().rposition(|&card| card == Card::Clear);

        let all = |kind: Card| select(&cards, |card| card == kind);
        Deal {
            replies,
            mine: select(&places, |place| place >= hand_size),
            horns: all(Card::Horn),
            scorches: all(Card::Scorch),
            clears: all(Card::Clear),
            weathers: std::array::from_fn(|row| all(Card::Weather { row })),
            units_in: std::array::from_fn(|rows| select(&cards, |card| card.is_unit_in(rows))),
            after_last_clear: select(&places, |place| {
                last_clear.map_or(true, |clear| place > clear)
            }),
            identical: classes(&cards),
            same_power: classes(&powers),
            same_odd_part: classes(&odd_parts),
            powers: per_card(&powers, |power| power),
            cards,
        }
    }

    /// Returns the position before the first card. Its gain counts the worth of every unit in
    /// advance.
    fn start(&self, ending: Rows) -> Step {
        let to = Position {
            unplayed: (1 << self.cards.len()) - 1,
            alive: self.units_in[ALL_ROWS],
            doubled: NO_CARDS,
            quadrupled: NO_CARDS,
            weather: NO_ROWS,
            ending,
        };
        Step { to, gain: self.worth(&to, to.alive) }
    }

    /// Visits each of my choices. Identical cards lead to the same game, so the highest stands for
    /// all.
    fn for_each_choice(&self, at: &Position, mut visit: impl FnMut(Choice)) {
        let mut untried = at.unplayed & self.mine;
        while let Some(card) = highest(untried) {
            let copies = (untried & self.identical[card]).count_ones();
            untried &= !self.identical[card];
            if self.cards[card] != Card::Horn || at.weather == ALL_ROWS {
                visit(Choice { card, target: None, copies });
                continue;
            }
            for row in (0..ROWS).rev().filter(|row| at.weather & (1 << row) == NO_ROWS) {
                for side in [Side::Mine, Side::Theirs] {
                    visit(Choice { card, target: Some((side, row)), copies });
                }
            }
        }
    }

    /// Plays my card, and doubles its target.
    fn choose(&self, at: Position, choice: Choice) -> Step {
        let step = self.play(at, choice.card);
        match choice.target {
            Some((side, row)) => self.double(step.to, self.units_of(side, row) & !at.unplayed),
            None => step,
        }
    }

    /// Extends `step` by the opponent's card, if one comes after I have played `played` cards.
    fn reply(&self, step: Step, played: usize) -> Step {
        match self.replies[played].map(|card| self.play(step.to, card)) {
            Some(reply) => Step { to: reply.to, gain: step.gain + reply.gain },
            None => step,
        }
    }

    /// Plays a card of either side. A horn's doubling is left to `choose`.
    ///
    /// It is inlined because a call costs 3% of the time.
    #[inline(always)]
    fn play(&self, mut at: Position, card: usize) -> Step {
        at.unplayed &= !(1 << card);
        match self.cards[card] {
            Card::Weather { row } => at.weather |= 1 << row,
            Card::Clear => at.weather = NO_ROWS,
            Card::Scorch => return self.scorch(at),
            Card::Unit { .. } | Card::Horn => {}
        }
        Step { to: at, gain: 0 }
    }

    /// Burns the strongest uncovered units on the board.
    fn scorch(&self, at: Position) -> Step {
        let exposed = !at.unplayed & !self.units_in[at.weather];
        let burnt = self.strongest(&at, exposed);
        Step { to: at.without(burnt), gain: -self.worth(&at, burnt) }
    }

    /// Doubles `units`. A unit that ends covered scores 1 however strong it is, so it gains
    /// nothing.
    fn double(&self, at: Position, units: Cards) -> Step {
        let doubled = at.doubled | (at.alive & units);
        let quadrupled = at.quadrupled | (at.doubled & units);
        let gain = self.worth(&at, units & !self.units_in[at.ending]);
        Step { to: Position { doubled, quadrupled, ..at }, gain }
    }

    fn units_of(&self, side: Side, row: usize) -> Cards {
        self.units_in[1 << row] & if side == Side::Mine { self.mine } else { !self.mine }
    }

    /// Returns a unit's power, with its doublings so far.
    fn power(&self, at: &Position, unit: usize) -> i32 {
        let doublings = u32::from(has(at.doubled, unit)) + u32::from(has(at.quadrupled, unit));
        self.powers[unit] << doublings
    }

    /// Returns what the living among `units` add to my final lead.
    fn worth(&self, at: &Position, units: Cards) -> i32 {
        let covered = self.units_in[at.ending];
        let worth = |unit| {
            let score = if has(covered, unit) { 1 } else { self.power(at, unit) };
            if has(self.mine, unit) { score } else { -score }
        };
        members(at.alive & units).map(worth).sum()
    }

    /// Returns the living among `units` that tie for the highest power.
    fn strongest(&self, at: &Position, units: Cards) -> Cards {
        // Units that were doubled equally often are still in order of power.
        let tiers =
            [(at.alive & !at.doubled, 1), (at.doubled & !at.quadrupled, 2), (at.quadrupled, 4)];
        let mut most = 0;
        let mut tied = NO_CARDS;
        for (tier, factor) in tiers {
            if let Some(top) = highest(units & tier) {
                let power = self.powers[top] * factor;
                let tops = self.same_power[top] & units & tier;
                match power.cmp(&most) {
                    Ordering::Greater => (most, tied) = (power, tops),
                    Ordering::Equal => tied |= tops,
                    Ordering::Less => {}
                }
            }
        }
        tied
    }

    /// Returns the rows that the weather among `cards` covers.
    fn covered_by(&self, cards: Cards) -> Rows {
        let is_covered = |row: usize| self.weathers[row] & cards != NO_CARDS;
        (0..ROWS).map(|row| Rows::from(is_covered(row)) << row).sum()
    }
}

/// These methods find the positions that cannot fit the guess, are hopeless, or are the same.
impl Deal {
    /// Returns whether the guess at the ending can still come true. Only weather after the last
    /// clear lasts, so some rows are sure to end covered, and some are optional: my order decides.
    ///
    /// For example, row 0 is covered now, I hold weather for row 1, and the opponent has yet to
    /// play a clear and then weather for row 2. The clear lifts row 0. Row 2 is sure. Row 1 is
    /// optional, as I can play my weather before the clear or after it. So only the guesses {2} and
    /// {1, 2} pass.
    ///
    /// Once no clear is left the answer is exact, so a finished game fits just one guess.
    fn may_end_as_guessed(&self, at: &Position) -> bool {
        let clears = at.unplayed & self.clears;
        let (sure, optional) = if clears == NO_CARDS {
            (at.weather | self.covered_by(at.unplayed), NO_ROWS)
        } else if clears & self.mine != NO_CARDS {
            (NO_ROWS, self.covered_by(at.unplayed & self.after_last_clear))
        } else {
            let their_rows = self.covered_by(self.after_last_clear & !self.mine);
            (their_rows, self.covered_by(at.unplayed & self.mine))
        };
        // The guess must hold every sure row, and may add only optional ones.
        at.ending == sure | (optional & at.ending)
    }

    /// Returns a gain that no line of play can exceed. It supposes that I lose no unit. Doubling an
    /// enemy costs as much as it adds to a later burn, so it helps only by making a tie.
    fn upper_bound(&self, at: &Position) -> i32 {
        self.bound_on_horns(at) + self.bound_on_scorches(at)
    }

    /// Returns the gain if every horn doubled the whole of my best row.
    fn bound_on_horns(&self, at: &Position) -> i32 {
        let horns = at.unplayed & self.horns;
        if horns == NO_CARDS {
            return 0;
        }
        let total = |row| -> i32 {
            let units = at.alive & self.units_of(Side::Mine, row) & !self.units_in[at.ending];
            members(units).map(|unit| self.power(at, unit)).sum()
        };
        let best_row = (0..ROWS).map(total).fold(0, i32::max);
        (best_row << horns.count_ones()) - best_row
    }

    /// Returns the gain if every scorch burnt one of the best groups of enemies that could tie.
    fn bound_on_scorches(&self, at: &Position) -> i32 {
        let scorches = at.unplayed & self.scorches;
        if scorches == NO_CARDS {
            return 0;
        }
        let mut enemies = at.alive & !self.mine;
        let horns_matter = (at.unplayed & self.horns) | (enemies & at.doubled) != NO_CARDS;
        let could_tie = if horns_matter { &self.same_odd_part } else { &self.same_power };
        let mut worths = [0; MAX_HAND];
        let mut groups = 0;
        while let Some(top) = highest(enemies) {
            worths[groups] = self.worth(at, enemies & could_tie[top]);
            enemies &= !could_tie[top];
            groups += 1;
        }
        // An enemy's worth is negative, so the best to burn come first.
        worths[..groups].sort_unstable();
        -worths.iter().take(scorches.count_ones() as usize).sum::<i32>()
    }

    /// Packs all that the future gain depends on into a key for the transposition table.
    fn key(&self, at: &Position) -> Key {
        let at = at.without(self.safe_units(at));
        let weather = Key::from((at.weather << ROWS | at.ending) as u8);
        let sets = [at.unplayed, at.alive, at.doubled, at.quadrupled];
        sets.iter().fold(weather, |key, &set| key << (2 * MAX_HAND) | Key::from(set))
    }

    /// Returns the units that nothing can change any more. With the horns gone, only a scorch
    /// could, and each burns one power. So a unit is safe below as many distinct powers as there
    /// are scorches left, counting only powers in rows that no weather will shelter.
    fn safe_units(&self, at: &Position) -> Cards {
        if at.unplayed & self.horns != NO_CARDS {
            return NO_CARDS;
        }
        let never_covered = !self.units_in[at.weather | self.covered_by(at.unplayed)];
        let mut safe = at.alive & !at.unplayed;
        let mut scorches = (at.unplayed & self.scorches).count_ones();
        while scorches > 0 && safe != NO_CARDS {
            let top = self.strongest(at, safe);
            safe &= !top;
            if top & never_covered != NO_CARDS {
                scorches -= 1;
            }
        }
        safe
    }
}

impl Position {
    fn without(&self, units: Cards) -> Position {
        Position {
            alive: self.alive & !units,
            doubled: self.doubled & !units,
            quadrupled: self.quadrupled & !units,
            ..*self
        }
    }
}

/// One of my choices with the opponent's reply, waiting to be searched.
#[derive(Debug, Clone, Copy)]
struct Move {
    /// The result of both cards.
    step: Step,
    /// An upper bound on the step's gain plus all that can follow it.
    bound: i32,
    /// The number of choices that it stands for.
    copies: u32,
}

/// A depth-first search with fail-soft branch and bound.
#[derive(Debug)]
struct Search<'a> {
    deal: &'a Deal,
    /// The results of positions that have been searched.
    table: TranspositionTable,
    /// The moves of every position on the current line of play, with the deepest on top.
    moves: Vec<Move>,
}

impl<'a> Search<'a> {
    fn new(deal: &'a Deal) -> Self {
        let table = TranspositionTable::for_hand(deal.cards.len() / 2);
        Search { deal, table, moves: Vec::new() }
    }

    /// Returns the best lead and its ways. The eight guesses at the ending are the root's moves.
    fn solve(&mut self) -> Best {
        for ending in NO_ROWS..=ALL_ROWS {
            self.push_move(self.deal.start(ending), 1, 0);
        }
        self.best_move(0, 0, ANY_LEAD)
    }

    /// Returns the most that I can still gain, when it is my turn and I have played `played` cards.
    ///
    /// As in alpha-beta search, `alpha` is the least gain that is of use to the caller. A result of
    /// at least `alpha` is exact. The search is fail-soft: if it cannot reach `alpha`, it may
    /// return just an upper bound below `alpha`, which a later visit can use to prune.
    fn best_from(&mut self, at: Position, played: usize, alpha: i32) -> Best {
        if at.unplayed == NO_CARDS {
            return Best { gain: 0, ways: 1 };
        }
        let deal = self.deal;
        let key = deal.key(&at);
        match self.table.get(key) {
            Some(known) if known.ways > 0 || known.gain < alpha => return known,
            _ => {}
        }
        let first = self.moves.len();
        deal.for_each_choice(&at, |choice| {
            self.push_move(deal.choose(at, choice), choice.copies, played + 1);
        });
        let best = self.best_move(first, played + 1, alpha);
        self.table.insert(key, best);
        best
    }

    /// Adds the opponent's reply to `step`, and pushes the move unless it rules out the guess.
    fn push_move(&mut self, step: Step, copies: u32, played: usize) {
        let step = self.deal.reply(step, played);
        if self.deal.may_end_as_guessed(&step.to) {
            let bound = step.gain + self.deal.upper_bound(&step.to);
            self.moves.push(Move { step, bound, copies });
        }
    }

    /// Pops the moves from index `first` up, and returns the best of them. It searches the highest
    /// bound first, and prunes the rest as soon as a bound is below `alpha`.
    fn best_move(&mut self, first: usize, played: usize, alpha: i32) -> Best {
        self.moves[first..].sort_unstable_by_key(|it| it.bound);
        let mut best = Best { gain: IMPOSSIBLE, ways: 0 };
        for index in (first..self.moves.len()).rev() {
            let Move { step, bound, copies } = self.moves[index];
            let alpha = alpha.max(best.gain);
            if bound < alpha {
                best.gain = best.gain.max(bound);
                break;
            }
            let rest = self.best_from(step.to, played, alpha - step.gain);
            let gain = step.gain + rest.gain;
            if gain > best.gain {
                best = Best { gain, ways: 0 };
            }
            if gain >= alpha {
                best.ways += u64::from(copies) * rest.ways;
            }
        }
        self.moves.truncate(first);
        best
    }
}

/// A packed position. It is never 0, because a position that is searched has an unplayed card.
type Key = u128;

/// A hash table of search results, in which a new entry always replaces the one in its slot. It
/// compares whole keys, so a collision costs only time.
#[derive(Debug)]
struct TranspositionTable {
    /// Each slot is a key and the fields of its `Best`. A vector of plain zeros takes no time or
    /// memory until its pages are used, which is not so for a struct.
    slots: Vec<(Key, i32, u64)>,
}

impl TranspositionTable {
    fn for_hand(hand_size: usize) -> TranspositionTable {
        TranspositionTable { slots: vec![(0, 0, 0); 1 << (3 * hand_size / 2)] }
    }

    fn get(&self, key: Key) -> Option<Best> {
        let (held, gain, ways) = self.slots[self.slot(key)];
        (held == key).then_some(Best { gain, ways })
    }

    fn insert(&mut self, key: Key, best: Best) {
        let slot = self.slot(key);
        self.slots[slot] = (key, best.gain, best.ways);
    }

    fn slot(&self, key: Key) -> usize {
        // This is Fibonacci hashing: multiply by 2^64 over the golden ratio, and keep the high bits,
        // which depend on all of the input.
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix = |half: u64| (half ^ (half >> 29)).wrapping_mul(GOLDEN);
        let hash = mix(mix(key as u64) ^ (key >> 64) as u64) >> 40;
        hash as usize & (self.slots.len() - 1)
    }
}

fn has(set: Cards, card: usize) -> bool {
    set & (1 << card) != NO_CARDS
}

fn highest(set: Cards) -> Option<usize> {
    (set != NO_CARDS).then(|| (Cards::BITS - 1 - set.leading_zeros()) as usize)
}

/// Iterates over the cards of a set, lowest first.
fn members(mut set: Cards) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != NO_CARDS).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

/// Returns the cards whose entry in `values` passes the test.
fn select<T: Copy>(values: &[T], test: impl Fn(T) -> bool) -> Cards {
    values.iter().enumerate().map(|(card, &value)| Cards::from(test(value)) << card).sum()
}

/// Returns, for each card, the cards with the same entry in `values`.
fn classes<T: Copy + PartialEq>(values: &[T]) -> PerCard<Cards> {
    per_card(values, |value| select(values, |other| other == value))
}

fn per_card<T: Copy, U: Default>(values: &[T], entry: impl Fn(T) -> U) -> PerCard<U> {
    std::array::from_fn(|card| values.get(card).map_or_else(U::default, |&value| entry(value)))
}

/// Returns `power` with every factor of 2 divided out.
fn odd_part(power: i32) -> i32 {
    if power == 0 { 0 } else { power >> power.trailing_zeros() }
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
			pub fn int_in<T>(&mut self, range: RangeInclusive<T>, what: &str) -> Result<T>
			where
				T: FromStr + PartialOrd + Display,
			{
				match T::from_str(self.word(what)?) {
					Ok(n) if range.contains(&n) => Ok(n),
					_ => Err(self.reject(&format!("{what} from {} to {}", range.start(), range.end()))),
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
	pub use self::scanner::Scanner;
	fn fail(message: String) -> ! {
		eprintln!("error: {message}");
		std::process::exit(1)
	}
}
// Checksum a107c223
// END generated by `cargo xtask bundle`.
