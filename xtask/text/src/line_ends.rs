//! Converts line ends to LF, and to CRLF.

/// Replaces each CRLF with LF, in place. A lone CR ends a line only in a text that has no LF.
pub fn unify_line_ends(text: &mut Vec<u8>) {
    if !text.contains(&b'\r') {
        return;
    }
    if !text.contains(&b'\n') {
        for byte in text.iter_mut().filter(|byte| **byte == b'\r') {
            *byte = b'\n';
        }
        return;
    }
    let mut kept = 0;
    for index in 0..text.len() {
        if !text[index..].starts_with(b"\r\n") {
            text[kept] = text[index];
            kept += 1;
        }
    }
    text.truncate(kept);
}

/// Replaces each LF with CRLF.
pub fn with_crlf(text: &[u8]) -> Vec<u8> {
    text.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_ends_are_converted_as_str_replace_would() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let pieces = ["\r\n", "\r", "\n", "7", "中", "\u{8d}", "123456"];
            let text: String = (0..rng.usize(..24)).map(|_| rng.choice(pieces).unwrap()).collect();
            let line_end = if text.contains('\n') { "\r\n" } else { "\r" };
            let mut bytes = text.clone().into_bytes();
            unify_line_ends(&mut bytes);
            assert_eq!(bytes, text.replace(line_end, "\n").as_bytes(), "{text:?}");
            assert_eq!(with_crlf(text.as_bytes()), text.replace('\n', "\r\n").as_bytes());
        }
    }
}
