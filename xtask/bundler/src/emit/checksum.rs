//! Tells a block that was edited by hand from one that is only stale, by a checksum on its last line.

use super::block::HandWritten;

const PREFIX: &str = "// Checksum ";

/// Tells who wrote the code in the block of a main.rs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BlockOrigin {
    /// The block is as it was generated, or there is none.
    Generated,
    Edited,
    /// The block has no checksum.
    Unknown,
}

impl BlockOrigin {
    pub fn of(source: &str) -> Self {
        let block = HandWritten::of(source).map_or("", |it| it.block());
        match block.lines().find(|line| is_checksum(line)) {
            Some(line) if line.trim() == checksum_line(block) => Self::Generated,
            Some(_) => Self::Edited,
            None if block.trim().is_empty() => Self::Generated,
            None => Self::Unknown,
        }
    }
}

/// Returns the code with its checksum as a last line. An empty block has none.
pub fn with_checksum(code: &str) -> String {
    if code.is_empty() { String::new() } else { format!("{code}{}\n", checksum_line(code)) }
}

/// Tells whether two blocks differ at most in their line ends and their checksums.
pub fn is_same_code(one: &str, other: &str) -> bool {
    code_lines(one).eq(code_lines(other))
}

fn code_lines(block: &str) -> impl Iterator<Item = &str> {
    block.lines().filter(|line| !is_checksum(line))
}

fn is_checksum(line: &str) -> bool {
    line.trim().strip_prefix(PREFIX).is_some_and(|sum| u32::from_str_radix(sum, 16).is_ok())
}

/// Hashes the code without its whitespace, which editors change. The hash is stored in users' files,
/// so it is 32-bit FNV-1a, and not one of std's, which may change.
fn checksum_line(block: &str) -> String {
    let bytes = code_lines(block).flat_map(str::bytes).filter(|byte| !byte.is_ascii_whitespace());
    let sum =
        bytes.fold(0x811c_9dc5, |sum, byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{PREFIX}{sum:08x}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_change_but_whitespace_is_an_edit() {
        let code = with_checksum("foo\n\tbar\n");
        assert_eq!(code, "foo\n\tbar\n// Checksum bf9cf968\n");
        let source = HandWritten::of("fn main() {}").unwrap().fill(&code);
        let table = [
            ("main", "other", BlockOrigin::Generated),
            ("\n", " \r\n\r\n  ", BlockOrigin::Generated),
            ("bar", "baz", BlockOrigin::Edited),
            ("foo\n", "", BlockOrigin::Edited),
            ("// END", "// Checksum is a word\n// END", BlockOrigin::Edited),
            ("// Checksum bf9cf968\n", "", BlockOrigin::Unknown),
            (&code, "", BlockOrigin::Generated),
        ];
        for (old, new, origin) in table {
            assert_eq!(BlockOrigin::of(&source.replace(old, new)), origin, "{old:?} to {new:?}");
        }
    }
}
