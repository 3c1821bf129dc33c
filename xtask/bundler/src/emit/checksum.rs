//! Tells a block that was edited by hand from one that is only stale, by a checksum on its last line.

const PREFIX: &str = "// Checksum ";

/// Tells whether a block is empty, or still has the code that its checksum is of.
pub fn is_as_generated(block: &str) -> bool {
    let checksum = checksum_line(block);
    block.trim().is_empty() || block.lines().any(|line| line.trim() == checksum)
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
    use crate::HandWritten;

    #[test]
    fn any_change_but_whitespace_is_an_edit() {
        let code = with_checksum("foo\n\tbar\n");
        assert_eq!(code, "foo\n\tbar\n// Checksum bf9cf968\n");
        let source = HandWritten::of("fn main() {}").unwrap().fill(&code);
        let table = [
            ("main", "other", true),
            ("\n", " \r\n\r\n  ", true),
            ("bar", "baz", false),
            ("foo\n", "", false),
            ("// END", "// Checksum is a word\n// END", false),
            ("// Checksum bf9cf968\n", "", false),
            (&code, "", true),
        ];
        for (old, new, expected) in table {
            let source = source.replace(old, new);
            let block = HandWritten::of(&source).unwrap().block();
            assert_eq!(is_as_generated(block), expected, "{old:?} to {new:?}");
        }
    }
}
