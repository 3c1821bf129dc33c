//! Decodes text from other systems: case files, however an editor saved them, and file names.

use crate::line_ends::unify_line_ends;
use encoding_rs::{Encoding, UTF_8};

/// DOS tools end a file with this byte.
const CTRL_Z: u8 = 0x1a;

/// Decodes a file name as UTF-8, or else as GBK, which Chinese Windows writes.
pub fn decode_file_name(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(name) => name.into(),
        Err(_) => encoding_rs::GBK.decode(bytes).0.into(),
    }
}

/// Decodes a text by its byte-order mark, drops a final Ctrl-Z, and ends lines in LF. With no mark
/// the bytes stay as they are, UTF-8 or not.
pub fn normalise(mut bytes: Vec<u8>) -> Vec<u8> {
    match Encoding::for_bom(&bytes) {
        Some((encoding, mark_len)) if encoding == UTF_8 => drop(bytes.drain(..mark_len)),
        Some((encoding, _)) => bytes = encoding.decode(&bytes).0.into_owned().into_bytes(),
        None => {}
    }
    bytes.pop_if(|last| *last == CTRL_Z);
    unify_line_ends(&mut bytes);
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        for (saved, expected) in [
            (&b""[..], &b""[..]),
            (b"1 2\n", b"1 2\n"),
            (b"\xef\xbb\xbf1\r\n2\r\n\x1a", b"1\n2\n"),
            (b"1\r2\r", b"1\n2\n"),
            (b"\xff\xfe1\0\r\0\n\0\x1a\0", b"1\n"),
            (b"\xfe\xff\x4e\x2d\0\n", "中\n".as_bytes()),
        ] {
            assert_eq!(normalise(saved.to_vec()), expected, "{}", saved.escape_ascii());
        }
    }

    #[test]
    fn other_bytes_are_left_alone() {
        for bytes in [
            &b"\xd6\xd0\n"[..],
            b"a\rb\n",
            b"a\x1ab",
            b"a\xef\xbb\xbf",
            b"\0\0\0\0",
            b"\x01\0\x02\0",
            b"a\0bc",
            b"1\0\n\0",
            b"a\0b\0c",
        ] {
            assert_eq!(normalise(bytes.to_vec()), bytes, "{}", bytes.escape_ascii());
        }
    }

    #[test]
    fn a_file_name_is_utf8_or_gbk() {
        for bytes in ["中文.in".as_bytes(), b"\xd6\xd0\xce\xc4.in"] {
            assert_eq!(decode_file_name(bytes), "中文.in");
        }
    }
}
