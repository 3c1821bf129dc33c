//! Reads tokens eight bytes at a time, as the lanes of a `u64`. The first byte is the lowest lane.
//!
//! A loop over single bytes stops at a different count for each token, and the processor's wrong
//! guesses at that count cost more than all the arithmetic here. These functions give `None` when in
//! doubt: at anything but ASCII, and near the end of the text. The scanner then takes more care.

use std::convert::TryInto;
use std::ops::Range;

/// Times a byte, it is that byte in every lane.
const LANES: u64 = u64::MAX / 255;
const EVEN_BYTES: u64 = 0x00ff_00ff_00ff_00ff;
const EVEN_PAIRS: u64 = 0x0000_ffff_0000_ffff;
const POWERS: [u64; 8] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000];

/// Where the first token from `at` on is.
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

/// Like [`token`], with its value, if it is an integer of under 24 characters.
#[inline(always)]
pub fn integer(text: &[u8], at: usize, signed: bool) -> Option<(Range<usize>, i128)> {
    let start = skip_spaces(text, at)?;
    let text = text[start..].get(..24)?;
    // Whether `-0` is a number depends on the type, so `str::parse` decides.
    if text.starts_with(b"-0") {
        return None;
    }
    // Signs come at random, so nothing branches on one. A minus is raised to a leading zero.
    let minus = usize::from(signed & (text[0] == b'-'));
    let sign = 1 - 2 * minus as i128;
    let mut lanes = load(text, 0)? + minus as u64 * u64::from(b'0' - b'-');
    let mut head = 0;
    for at in [0, 8, 16] {
        let len = count(lanes, b'0', b'9');
        if len < 8 {
            // To shift by all 64 bits takes two steps.
            let tail = value(lanes << 8 << (56 - 8 * len));
            let size = head as i128 * POWERS[len] as i128 + tail as i128;
            let is_whole = at + len > minus && text[at + len].is_ascii_whitespace();
            return is_whole.then_some((start..start + at + len, sign * size));
        }
        // The third time, this gives up before `head` can overflow.
        let next = load(text, at + 8)?;
        head = head * 100_000_000 + value(lanes);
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

/// How many lanes, from the first on, are from `low` to `high`. Both are ASCII.
fn count(lanes: u64, low: u8, high: u8) -> usize {
    // Any other lane gets its top bit from one of these. What it carries changes only later lanes.
    let below = lanes.wrapping_sub(LANES * low as u64);
    let above = lanes.wrapping_add(LANES * (127 - high) as u64);
    ((below | above) & (LANES * 128)).trailing_zeros() as usize / 8
}

/// The number with these eight digits. An empty lane is a zero.
fn value(lanes: u64) -> u64 {
    // Each product adds every other group of digits, scaled, to the next group.
    let pairs = (lanes & (LANES * 15)).wrapping_mul(10 << 8 | 1) >> 8;
    let fours = (pairs & EVEN_BYTES).wrapping_mul(100 << 16 | 1) >> 16;
    (fours & EVEN_PAIRS).wrapping_mul(10_000 << 32 | 1) >> 32
}
