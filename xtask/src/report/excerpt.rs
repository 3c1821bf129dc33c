//! Turns any bytes into a short text that is safe for a terminal, JSON and XML.

use console::AnsiCodeIterator;
use std::ops::Range;

const MAX_LINES: usize = 32;
const MAX_LINE_BYTES: usize = 160;
const TAB_WIDTH: usize = 8;

/// Escapes control characters, invisible ones and bytes that are not UTF-8.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            if "\\'\"".contains(c) { text.push(c) } else { text.extend(c.escape_debug()) }
        }
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}")));
    }
    text
}

/// Returns every line of a short text, or the first lines and the last two of a long one.
pub fn preview(bytes: &[u8]) -> Vec<String> {
    if bytes.is_empty() {
        return vec!["(empty)".into()];
    }
    ends(bytes, xtask_text::count_lines, |line| cut(line, 0..MAX_LINE_BYTES))
}

/// Does the same for stderr, whose middle the runner may have left out already.
pub fn preview_of_stderr(text: &str) -> Vec<String> {
    let show = |line: &[u8]| {
        let plain = console::strip_ansi_codes(str::from_utf8(line).expect("it is a line of a str"));
        cut(as_meant(&plain).as_bytes(), 0..MAX_LINE_BYTES)
    };
    ends(text.as_bytes(), xtask_runner::count_stderr_lines, show)
}

fn ends(bytes: &[u8], count: fn(&[u8]) -> usize, show: impl Fn(&[u8]) -> String) -> Vec<String> {
    if lines(bytes).nth(MAX_LINES).is_none() {
        return lines(bytes).map(show).collect();
    }
    let head: usize = lines(bytes).take(MAX_LINES / 2).map(<[u8]>::len).sum();
    let tail = bytes.len() - lines(bytes).rev().take(2).map(<[u8]>::len).sum::<usize>();
    let mut shown: Vec<String> = lines(&bytes[..head]).map(&show).collect();
    shown.push(format!("… {} more lines", count(&bytes[head..tail])));
    shown.extend(lines(&bytes[tail..]).map(show));
    shown
}

/// Returns every line, uncut.
pub fn whole(bytes: &[u8]) -> Vec<String> {
    if bytes.is_empty() {
        return preview(bytes);
    }
    lines(bytes).map(|line| cut(line, 0..line.len())).collect()
}

/// Shows a line of stderr with its tabs and, where colour is on, its colours. Other escape codes
/// are dropped, since they could wipe the report.
pub fn as_meant(line: &str) -> String {
    let mut shown = String::new();
    let mut width = 0;
    for (part, is_code) in AnsiCodeIterator::new(line.trim_end_matches(['\r', '\n'])) {
        if is_code {
            if part.ends_with('m') && console::colors_enabled() {
                shown += part;
            }
            continue;
        }
        for (index, cell) in part.split('\t').enumerate() {
            let padding = if index > 0 { TAB_WIDTH - width % TAB_WIDTH } else { 0 };
            let text = " ".repeat(padding) + &visible(cell);
            width += console::measure_text_width(&text);
            shown += &text;
        }
    }
    if shown.contains('\x1b') {
        shown += "\x1b[0m";
    }
    shown
}

pub fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

/// Returns a part of a line, cut at character boundaries.
pub fn cut(line: &[u8], Range { start, end }: Range<usize>) -> String {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    let end = end.min(line.len());
    let is_continuation = |at: &usize| line.get(*at).is_some_and(|byte| byte & 0xc0 == 0x80);
    let boundary =
        |at: usize| (at.saturating_sub(3)..=at).rfind(|at| !is_continuation(at)).unwrap_or(at);
    let ellipsis = |is_cut| if is_cut { "…" } else { "" };
    format!(
        "{}{}{}",
        ellipsis(start > 0),
        visible(&line[boundary(start)..boundary(end)]),
        ellipsis(end < line.len())
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_cannot_be_seen_is_escaped() {
        for (bytes, text) in [
            (r#"题 "a\b" 'c'"#.as_bytes(), r#"题 "a\b" 'c'"#),
            (b"\x1b[0m\t\r\0", r"\u{1b}[0m\t\r\0"),
            ("\u{feff}\u{202e}\u{a0}".as_bytes(), r"\u{feff}\u{202e}\u{a0}"),
            (b"a\xff\xe9\xa2", r"a\xFF\xE9\xA2"),
        ] {
            assert_eq!(visible(bytes), text);
        }
    }

    #[test]
    fn stderr_keeps_its_columns_and_cannot_move_the_cursor() {
        for (line, shown) in [
            ("a\tbc\t\td\r\n", "a       bc              d"),
            ("\x1b[33mdp\x1b[0m\t1", "dp      1"),
            ("\x1b[2J\x1b[Hx\x07", "x\\u{7}"),
        ] {
            assert_eq!(console::strip_ansi_codes(&as_meant(line)), shown);
            assert!(!as_meant(line).contains("\x1b[2J"));
        }
    }

    #[test]
    fn a_long_text_is_cut() {
        let stderr = format!("{0}… 1000 more lines\n{0}", "a\n".repeat(50));
        assert_eq!(preview_of_stderr(&stderr)[16], "… 1082 more lines");
        let text: String = (1..=100).map(|number| format!("{number}\n")).collect();
        assert_eq!(preview(text.as_bytes())[15..], ["16", "… 82 more lines", "99", "100"]);
        assert_eq!(cut("题".repeat(200).as_bytes(), 220..380), format!("…{}…", "题".repeat(53)));
    }
}
