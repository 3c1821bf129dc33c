//! Turns any bytes into a short text that is safe for a terminal, JSON and XML.

use similar::{Algorithm, ChangeTag, capture_diff_slices};
use xtask_text::Comparison;

const MAX_LINES: usize = 32;
const MAX_LINE_BYTES: usize = 160;
/// A diff shows this many lines on each side of a difference.
const CONTEXT_LINES: usize = 2;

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
    let total = xtask_text::count_lines(bytes);
    let show = |line: &[u8]| cut(line.strip_suffix(b"\n").unwrap_or(line), 0);
    if total <= MAX_LINES {
        return lines(bytes).map(show).collect();
    }
    let mut shown: Vec<String> = lines(bytes).take(MAX_LINES / 2).map(show).collect();
    shown.push(format!("… {} more lines", total - MAX_LINES / 2 - 2));
    let last: Vec<&[u8]> = lines(bytes).rev().take(2).collect();
    shown.extend(last.into_iter().rev().map(show));
    shown
}

/// Returns every line, uncut.
pub fn whole(bytes: &[u8]) -> Vec<String> {
    if bytes.is_empty() {
        return preview(bytes);
    }
    lines(bytes).map(|line| visible(line.strip_suffix(b"\n").unwrap_or(line))).collect()
}

/// Returns a diff of the lines around the first difference that fails the comparison.
pub fn diff(expected: &[u8], output: &[u8], comparison: Comparison) -> Vec<String> {
    let [expected, output] = &comparison.align(expected, output);
    let equal_lines = lines(expected).zip(lines(output)).take_while(|(e, o)| e == o).count();
    let start = equal_lines.saturating_sub(CONTEXT_LINES);
    let window = |text| lines(text).skip(start).take(MAX_LINES).collect::<Vec<_>>();
    let old = window(expected);
    let new = window(output);
    let column = match (old.get(equal_lines - start), new.get(equal_lines - start)) {
        (Some(e), Some(o)) => e.iter().zip(*o).take_while(|(a, b)| a == b).count(),
        _ => 0,
    };

    let operations = capture_diff_slices(Algorithm::Myers, &old, &new);
    let changes: Vec<_> = operations.iter().flat_map(|op| op.iter_changes(&old, &new)).collect();
    let last = changes.iter().rposition(|change| change.tag() != ChangeTag::Equal).unwrap_or(0);
    let mut shown = Vec::new();
    if start > 0 {
        shown.push(format!("@ from line {}", start + 1));
    }
    for change in changes.iter().take(last + 1 + CONTEXT_LINES) {
        let line: &[u8] = change.value();
        let text = cut(line.strip_suffix(b"\n").unwrap_or(line), column);
        shown.push(match change.tag() {
            ChangeTag::Equal => format!("  {text}"),
            tag => format!("{tag} {}", mark_spaces(&text)),
        });
    }
    if [expected, output].iter().any(|text| lines(text).nth(start + MAX_LINES).is_some()) {
        shown.push("…".into());
    }
    shown
}

fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

/// Returns the part of a line around a column, cut at character boundaries.
fn cut(line: &[u8], column: usize) -> String {
    let is_continuation = |at: &usize| line.get(*at).is_some_and(|byte| byte & 0xc0 == 0x80);
    let boundary =
        |at: usize| (at.saturating_sub(3)..=at).rfind(|at| !is_continuation(at)).unwrap_or(at);
    let start =
        column.saturating_sub(MAX_LINE_BYTES / 2).min(line.len().saturating_sub(MAX_LINE_BYTES));
    let end = line.len().min(start + MAX_LINE_BYTES);
    let ellipsis = |is_cut| if is_cut { "…" } else { "" };
    format!(
        "{}{}{}",
        ellipsis(start > 0),
        visible(&line[boundary(start)..boundary(end)]),
        ellipsis(end < line.len())
    )
}

/// Shows each space as `·`, unless it is a single one between two words. An empty line is named.
fn mark_spaces(text: &str) -> String {
    if text.is_empty() {
        return "(empty line)".into();
    }
    let is_word = |c: char| c != ' ';
    let mut marked = String::new();
    for (at, c) in text.char_indices() {
        let is_stray_space =
            c == ' ' && !(text[..at].ends_with(is_word) && text[at + 1..].starts_with(is_word));
        marked.push(if is_stray_space { '·' } else { c });
    }
    marked
}

#[cfg(test)]
mod tests {
    use super::*;
    use xtask_text::Rule;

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
    fn a_diff_starts_near_the_first_difference_that_counts() {
        for (rule, expected, output, shown) in [
            (Rule::Exact, "a b\n", "a  b \n", "- a b|+ a··b·"),
            (Rule::Exact, "a\nb\n", "a\n\nb\n", "  a|+ (empty line)|  b"),
            (Rule::Exact, "a\n", "", "- a"),
            (Rule::Exact, "1\n2\n3\n4\n", "1\n2\n3\nx\n", "@ from line 2|  2|  3|- 4|+ x"),
            (Rule::Exact, "1\n2\n3\n4\n", "x\n2\n3\n4\n", "- 1|+ x|  2|  3"),
            (Rule::Tokens, "Yes\n1\n", "YES 2", "  Yes|- 1|+ 2"),
        ] {
            let comparison = Comparison { rule, tolerance: None };
            assert_eq!(diff(expected.as_bytes(), output.as_bytes(), comparison).join("|"), shown);
        }
    }

    #[test]
    fn a_diff_shows_a_difference_exactly_when_the_output_is_refused() {
        let pieces =
            ["1", "1.0", "-0", "nan", "NaN", "inf", "INF", "a", "A", " ", "\n", "\t", "\r", "\x0b"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let mut expected: Vec<&str> =
                (0..random.usize(..6)).map(|_| random.choice(pieces).unwrap()).collect();
            expected.push("");
            let mut output = expected.clone();
            for _ in 0..random.usize(..3) {
                output[random.usize(..expected.len())] = random.choice(pieces).unwrap();
            }
            let [expected, output] = [expected, output].map(|text| text.concat().into_bytes());
            let rule = random.choice(Rule::ALL).unwrap();
            let comparison = Comparison { rule, tolerance: random.bool().then_some(1e-6) };
            let shown = diff(&expected, &output, comparison);
            assert_eq!(
                shown.iter().any(|line| line.starts_with(['-', '+'])),
                !comparison.accepts(&expected, &output),
                "{comparison:?} {} {}",
                visible(&expected),
                visible(&output)
            );
        }
    }

    #[test]
    fn a_long_text_is_cut() {
        let text: String = (1..=100).map(|number| format!("{number}\n")).collect();
        assert_eq!(preview(text.as_bytes())[15..], ["16", "… 82 more lines", "99", "100"]);
        assert_eq!(cut("题".repeat(200).as_bytes(), 300), format!("…{}…", "题".repeat(53)));
    }
}
