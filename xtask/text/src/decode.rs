//! Decodes text from other systems: case files, however an editor saved them, and file names.

use crate::line_ends::unify_line_ends;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// DOS tools end a file with this byte.
const CTRL_Z: u8 = 0x1a;

/// Decodes a file name as UTF-8, or else as GBK, which Chinese Windows writes.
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
        Some((encoding, bom_len)) if encoding == UTF_8 => drop(bytes.drain(..bom_len)),
        Some((encoding, bom_len)) => {
            let (text, _) = encoding.decode_without_bom_handling(&bytes[bom_len..]);
            bytes = text.into_owned().into_bytes();
        }
        None => {}
    }
    bytes.pop_if(|last| *last == CTRL_Z);
    unify_line_ends(&mut bytes);
    bytes
}

/// Recognises UTF-16 that has no byte-order mark, by the zero byte in each ASCII character.
fn detect_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (pairs, []) = bytes.as_chunks::<2>() else { return None };
    let sample = &pairs[..pairs.len().min(64)];
    let is_mostly_latin1 = |to_unit: fn([u8; 2]) -> u16| {
        let latin1 = sample.iter().filter(|&&pair| matches!(to_unit(pair), 0x09..=0xff));
        2 * latin1.count() > sample.len()
    };
    if is_mostly_latin1(u16::from_le_bytes) {
        return Some(UTF_16LE);
    }
    is_mostly_latin1(u16::from_be_bytes).then_some(UTF_16BE)
}
