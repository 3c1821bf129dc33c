//! Collects a program's stderr in bounded memory.

use std::collections::VecDeque;
use std::io::Read;

/// A line that stands for those which were left out has their number between these.
const GAP: (&str, &str) = ("… ", " more lines");

/// Reads `pipe` to its end, and returns its first and last `end_len` bytes. The middle is read too,
/// so that the program never blocks on a full pipe.
pub fn read_both_ends(mut pipe: impl Read, end_len: usize) -> String {
    let mut kept = Vec::new();
    pipe.by_ref().take(end_len as u64).read_to_end(&mut kept).ok();

    let mut tail: VecDeque<u8> = VecDeque::new();
    let mut is_cut = false;
    let mut breaks = 0;
    let mut chunk = [0; 8192];
    while let Ok(len @ 1..) = pipe.read(&mut chunk) {
        tail.extend(&chunk[..len]);
        breaks += count_breaks(&chunk[..len]);
        if tail.len() > end_len {
            tail.drain(..tail.len() - end_len);
            is_cut = true;
        }
    }
    let tail = tail.make_contiguous();
    if is_cut {
        let gap = match breaks - count_breaks(tail) {
            0 => "…".into(),
            1 => "…\n…".into(),
            dropped => format!("…\n{}{}{}\n…", GAP.0, dropped - 1, GAP.1),
        };
        kept.extend_from_slice(gap.as_bytes());
    }
    kept.extend_from_slice(tail);
    String::from_utf8_lossy(&kept).into()
}

/// Counts the lines that a program wrote, given some that were kept.
pub fn count_stderr_lines(kept: &[u8]) -> usize {
    let left_out = |line: &str| line.strip_prefix(GAP.0)?.strip_suffix(GAP.1)?.parse::<u32>().ok();
    String::from_utf8_lossy(kept).lines().map(|line| left_out(line).unwrap_or(1) as usize).sum()
}

/// A loop over the bytes would not keep up with a flood, since this crate is not optimised.
fn count_breaks(bytes: &[u8]) -> usize {
    String::from_utf8_lossy(bytes).matches('\n').count()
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
            ("abcdefg", "abc…efg"),
            ("abc\nefg", "abc…\n…efg"),
            ("a\nbc\nd\ne\nfg\nh", "a\nb…\n… 2 more lines\n…g\nh"),
            ("ab中cde", "ab\u{fffd}…cde"),
        ] {
            assert_eq!(count_stderr_lines(kept.as_bytes()), text.lines().count());
            for split in 0..=text.len() {
                let (first, second) = text.as_bytes().split_at(split);
                assert_eq!(read_both_ends(first.chain(second), 3), kept, "{text:?} at {split}");
            }
        }
    }
}
