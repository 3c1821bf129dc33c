//! Collects a program's stderr in bounded memory.

use std::io::Read;

pub fn read_both_ends(mut pipe: impl Read, end_len: usize) -> String {
    let (mut kept, mut chunk, mut gap) = (Vec::new(), [0; 8192], "");
    while let Ok(len @ 1..) = pipe.read(&mut chunk) {
        kept.extend_from_slice(&chunk[..len]);
        if kept.len() > 3 * end_len {
            kept.drain(end_len..kept.len() - end_len);
            gap = "…\n…";
        }
    }
    let middle = kept.len().min(end_len);
    kept.splice(middle..middle, gap.bytes());
    String::from_utf8_lossy(&kept).into()
}
