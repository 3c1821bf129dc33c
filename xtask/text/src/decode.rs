//! Text from elsewhere: case files, however an editor saved them, and names.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// Chinese Windows writes names in GBK.
pub fn decode_file_name(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(name) => name.into(),
        Err(_) => encoding_rs::GBK.decode(bytes).0.into(),
    }
}

/// Decodes UTF-16, drops a byte-order mark and a final Ctrl-Z, and ends lines in LF. Other bytes
/// stay as they are, UTF-8 or not.
pub fn normalise(mut bytes: Vec<u8>) -> Vec<u8> {
    match Encoding::for_bom(&bytes).or_else(|| Some((detect_utf16(&bytes)?, 0))) {
        Some((encoding, mark)) if encoding == UTF_8 => drop(bytes.drain(..mark)),
        Some((encoding, mark)) => {
            bytes =
                encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned().into_bytes();
        }
        None => {}
    }
    bytes.pop_if(|last| *last == 0x1a);
    crate::line_ends::unify_line_ends(&mut bytes);
    bytes
}

/// In UTF-16, every other byte of ASCII text is zero.
fn detect_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (pairs, []) = bytes.as_chunks::<2>() else { return None };
    let mostly = |zero: usize| {
        let sample = &pairs[..pairs.len().min(64)];
        let ascii = sample.iter().filter(|pair| pair[zero] == 0 && pair[1 - zero] >= b'\t');
        2 * ascii.count() > sample.len()
    };
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|pair| mostly(pair.0)).map(|pair| pair.1)
}
