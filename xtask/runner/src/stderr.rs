//! Collects a program's stderr in bounded memory.

use std::collections::VecDeque;
use std::io::Read;

/// Stands for the part that was left out.
const GAP: &str = "…\n…";

/// Reads `pipe` to its end, and returns its first and last `end_len` bytes. The middle is read too,
/// so that the program never blocks on a full pipe.
pub fn read_both_ends(mut pipe: impl Read, end_len: usize) -> String {
    let mut kept = Vec::new();
    pipe.by_ref().take(end_len as u64).read_to_end(&mut kept).ok();

    let mut tail: VecDeque<u8> = VecDeque::new();
    let mut gap = "";
    let mut chunk = [0; 8192];
    while let Ok(len @ 1..) = pipe.read(&mut chunk) {
        tail.extend(&chunk[..len]);
        if tail.len() > end_len {
            tail.drain(..tail.len() - end_len);
            gap = GAP;
        }
    }
    kept.extend_from_slice(gap.as_bytes());
    kept.extend_from_slice(tail.make_contiguous());
    String::from_utf8_lossy(&kept).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ends_are_kept_wherever_the_reads_divide_them() {
        for (text, kept) in [
            ("", ""),
            ("ab", "ab"),
            ("abcdef", "abcdef"),
            ("a中bc", "a中bc"),
            ("ab中c", "ab中c"),
            ("abcdefg", "abc…\n…efg"),
            ("abcdefghijklmnop", "abc…\n…nop"),
            ("ab中cde", "ab\u{fffd}…\n…cde"),
        ] {
            for split in 0..=text.len() {
                let (first, second) = text.as_bytes().split_at(split);
                assert_eq!(read_both_ends(first.chain(second), 3), kept, "{text:?} at {split}");
            }
        }
    }
}
