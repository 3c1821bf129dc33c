//! Decodes and compares whole inputs and outputs.
//!
//! xtask is built without optimisation, so that the first verdict comes soon. These loops would then
//! take seconds on a large case, so they are a crate of their own, which is optimised.
//!
//! | Module | Job |
//! |---|---|
//! | `decode`, `line_ends` | Turn a file, however it was saved, into the bytes that a judge has. |
//! | `compare` | Decides whether an output matches the expected one, under a judge's [`Rule`]. |
//! | `align` | Prepares the two for a diff. |

#![forbid(unsafe_code)]

mod align;
mod compare;
mod decode;
mod line_ends;

pub use compare::{Comparison, Match, Rule, is_yes_or_no};
pub use decode::{decode_file_name, normalise};
pub use line_ends::with_crlf;

/// Returns the 64-bit FNV-1a hash of `bytes`. Snapshots store it, so it must never change.
pub fn digest(bytes: &[u8]) -> u64 {
    const OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01b3;
    bytes.iter().fold(OFFSET, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(PRIME))
}

/// Counts the lines of a text, whether or not the last one is ended.
pub fn count_lines(text: &[u8]) -> usize {
    text.split_inclusive(|&byte| byte == b'\n').count()
}
#[cfg(test)]
mod tests {
    #[test]
    fn the_digest_gives_the_published_fnv_1a_values() {
        assert_eq!(super::digest(b"a"), 0xaf63_dc4c_8601_ec8c);
        assert_eq!(super::digest(b"foobar"), 0x8594_4171_f739_67e8);
    }
}
