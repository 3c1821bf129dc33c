//! Reads tokens eight bytes at a time by SWAR, "SIMD within a register": a `u64` is treated as eight
//! lanes of one byte, and one arithmetic operation works on all of them.
//!
//! This is how `427` is read from `427 15 9`. The first byte is the lowest lane, shown on the left.
//!
//! ```text
//! load                           '4' '2' '7' ' ' '1' '5' ' ' '9'
//! flag the lanes with no digit    0   0   0   1   0   0   1   0    the first flag gives the length, 3
//! shift out all but 3 lanes       0   0   0   0   0   4   2   7
//! join neighbours: 10a + b            0       0       4      27
//! and again: 100a + b                         0             427
//! and again: 10000a + b                                     427
//! ```
//!
//! A loop over single bytes stops at a different count for each token, and those branch mispredictions
//! cost more than all the arithmetic here. These functions return `None` when in doubt: at anything
//! but ASCII, and near the end of the text. The scanner then reads one character at a time.

use std::convert::TryInto;
use std::ops::Range;

/// Every lane holds 1, so multiplying a byte by this broadcasts it to all the lanes.
const ONES: u64 = u64::MAX / 255;
const EVEN_BYTES: u64 = 0x00ff_00ff_00ff_00ff;
const EVEN_PAIRS: u64 = 0x0000_ffff_0000_ffff;
const POWERS: [u64; 8] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000];

/// Returns the range of the first token at or after `at`.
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

/// Returns the range and value of that token, if it is an integer of under 24 characters. Unless
/// `signed` is set it does not look for a minus, which is quicker.
#[inline(always)]
pub fn integer(text: &[u8], at: usize, signed: bool) -> Option<(Range<usize>, i128)> {
    let start = skip_spaces(text, at)?;
    let text = text[start..].get(..24)?;
    // Whether `-0` is a number depends on the type, so `str::parse` decides.
    if text.starts_with(b"-0") {
        return None;
    }
    // Signs are unpredictable, so this is branchless: a leading `-` is turned into a `0`.
    let minus = usize::from(signed & (text[0] == b'-'));
    let sign = 1 - 2 * minus as i128;
    let mut lanes = load(text, 0)? + minus as u64 * u64::from(b'0' - b'-');
    let mut head = 0;
    for at in [0, 8, 16] {
        let len = count(lanes, b'0', b'9');
        if len < 8 {
            // The shift is in two steps because it may be by all 64 bits, which one `<<` cannot do.
            let tail = decimal(lanes << 8 << (56 - 8 * len));
            let magnitude = head as i128 * POWERS[len] as i128 + tail as i128;
            let is_whole = at + len > minus && text[at + len].is_ascii_whitespace();
            return is_whole.then_some((start..start + at + len, sign * magnitude));
        }
        // The third time, this gives up before `head` can overflow.
        let next = load(text, at + 8)?;
        head = head * 100_000_000 + decimal(lanes);
        lanes = next;
    }
    None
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

/// Counts the leading lanes that lie in `low..=high`. Both bounds must be ASCII.
fn count(lanes: u64, low: u8, high: u8) -> usize {
    // A lane out of range gets its top bit set in one of these. Its carry spoils only later lanes.
    let below = lanes.wrapping_sub(ONES * low as u64);
    let above = lanes.wrapping_add(ONES * (127 - high) as u64);
    ((below | above) & (ONES * 128)).trailing_zeros() as usize / 8
}

/// Returns the number that these eight digits spell. An empty lane counts as a zero.
fn decimal(lanes: u64) -> u64 {
    // Each product adds every other group of digits, scaled, to the next group.
    let pairs = (lanes & (ONES * 15)).wrapping_mul(10 << 8 | 1) >> 8;
    let fours = (pairs & EVEN_BYTES).wrapping_mul(100 << 16 | 1) >> 16;
    (fours & EVEN_PAIRS).wrapping_mul(10_000 << 32 | 1) >> 32
}
