//! How an output differs from its answer, in a few lines.

use super::excerpt::{cut, lines};
use super::words::count;
use console::{Style, measure_text_width};
use similar::{Algorithm, ChangeTag, capture_diff_slices};
use xtask_text::Comparison;

/// Texts of different lengths are compared in a window of this many lines.
const WINDOW_LINES: usize = 32;
const CONTEXT_LINES: usize = 2;
/// Of texts of one length, this many wrong lines are shown.
const MAX_WRONG_LINES: usize = 8;
/// A longer line would wrap, and the pointer would not be under it.
const MAX_LINE_BYTES: usize = 80;
/// In a line of up to this length, the eye needs no pointer.
const SHORT_LINE_BYTES: usize = 12;

/// Shows only the differences that fail the comparison.
pub fn rows(expected: &[u8], output: &[u8], comparison: Comparison) -> Vec<(Style, String)> {
    let [expected, output] = &comparison.align(expected, output);
    let line_count = xtask_text::count_lines(expected);
    if line_count == xtask_text::count_lines(output) {
        by_position(expected, output, line_count)
    } else {
        around_first_difference(expected, output)
    }
}

fn by_position(expected: &[u8], output: &[u8], line_count: usize) -> Vec<(Style, String)> {
    let mut rows = Vec::new();
    let pairs = lines(expected).zip(lines(output)).zip(1..);
    let mut wrong = pairs.filter(|((expected, output), _)| expected != output);
    for ((expected, output), number) in wrong.by_ref().take(MAX_WRONG_LINES) {
        let mut label = String::new();
        if line_count > 1 {
            label = format!("line {number:<0$} ", line_count.to_string().len());
        }
        let indent = " ".repeat(label.len());
        let column = common_length(expected, output);
        rows.push(row(&label, ChangeTag::Delete, expected, column));
        rows.push(row(&indent, ChangeTag::Insert, output, column));
        rows.extend(pointer(&indent, expected, output));
    }
    let others = wrong.count();
    if others > 0 {
        rows.push((Style::new().dim(), format!("… {}", count(others, "more wrong line"))));
    }
    rows
}

fn around_first_difference(expected: &[u8], output: &[u8]) -> Vec<(Style, String)> {
    let equal_lines = lines(expected).zip(lines(output)).take_while(|(e, o)| e == o).count();
    let start = equal_lines.saturating_sub(CONTEXT_LINES);
    let window = |text| lines(text).skip(start).take(WINDOW_LINES).collect::<Vec<_>>();
    let old = window(expected);
    let new = window(output);
    let first_wrong = equal_lines - start;
    let column = match (old.get(first_wrong), new.get(first_wrong)) {
        (Some(expected), Some(output)) => common_length(expected, output),
        _ => 0,
    };

    let operations = capture_diff_slices(Algorithm::Myers, &old, &new);
    let changes: Vec<_> = operations.iter().flat_map(|op| op.iter_changes(&old, &new)).collect();
    let last = changes.iter().rposition(|change| change.tag() != ChangeTag::Equal).unwrap_or(0);
    let mut rows = Vec::new();
    if start > 0 {
        rows.push((Style::new().dim(), format!("@ from line {}", start + 1)));
    }
    for change in changes.iter().take(last + 1 + CONTEXT_LINES) {
        let is_first_wrong = [change.old_index(), change.new_index()].contains(&Some(first_wrong));
        rows.push(row("", change.tag(), change.value(), if is_first_wrong { column } else { 0 }));
        if is_first_wrong
            && change.tag() == ChangeTag::Insert
            && let Some(expected) = old.get(first_wrong)
        {
            rows.extend(pointer("", expected, change.value()));
        }
    }
    if [expected, output].iter().any(|text| lines(text).nth(start + WINDOW_LINES).is_some()) {
        rows.push((Style::new().dim(), "…".into()));
    }
    rows
}

/// Counts the bytes before the first character that differs.
fn common_length(expected: &[u8], output: &[u8]) -> usize {
    let length = expected.iter().zip(output).take_while(|(a, b)| a == b).count();
    match str::from_utf8(&output[..length]) {
        Err(error) if error.error_len().is_none() => error.valid_up_to(),
        _ => length,
    }
}

fn row(label: &str, tag: ChangeTag, line: &[u8], column: usize) -> (Style, String) {
    let text = around(line, column);
    match tag {
        ChangeTag::Equal => (Style::new().dim(), format!("{label}  {text}")),
        ChangeTag::Delete => (Style::new().green(), format!("{label}- {}", mark_spaces(&text))),
        ChangeTag::Insert => (Style::new().red(), format!("{label}+ {}", mark_spaces(&text))),
    }
}

/// Returns the row that goes under a long line, and points at its first wrong character. The start
/// of a line needs no pointer.
fn pointer(indent: &str, expected: &[u8], output: &[u8]) -> Option<(Style, String)> {
    let column = common_length(expected, output);
    if output.len() <= SHORT_LINE_BYTES || column == 0 {
        return None;
    }
    let before = &output[..column];
    let tokens =
        |line| <[u8]>::split(line, u8::is_ascii_whitespace).filter(|token| !token.is_empty());
    let place = if tokens(output).count() > 1 {
        let right_tokens = tokens(expected).zip(tokens(output)).take_while(|(e, o)| e == o).count();
        format!("token {}", right_tokens + 1)
    } else {
        format!("character {}", String::from_utf8_lossy(before).chars().count() + 1)
    };
    let gap = " ".repeat(measure_text_width(&around(before, column)));
    Some((Style::new().yellow().bold(), format!("{indent}  {gap}^ {place}")))
}

/// Returns the part of a line that has this column. It starts at the same place in any line.
fn around(line: &[u8], column: usize) -> String {
    let start = if column < MAX_LINE_BYTES * 3 / 4 { 0 } else { column - MAX_LINE_BYTES / 2 };
    let start = if start < line.len() { start } else { 0 };
    cut(line, start..start + MAX_LINE_BYTES)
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
    use crate::report::visible;
    use xtask_text::Rule;

    fn shown(rule: Rule, expected: &str, output: &str) -> Vec<String> {
        let comparison = Comparison { rule, tolerance: None };
        rows(expected.as_bytes(), output.as_bytes(), comparison)
            .into_iter()
            .map(|(_, row)| row)
            .collect()
    }

    #[test]
    fn texts_of_one_length_are_compared_line_by_line() {
        for (rule, expected, output, rows) in [
            (Rule::Exact, "a b\n", "a  b \n", "- a b|+ a··b·"),
            (Rule::Exact, "Y\nN\nY\n", "Y\nY\nN\n", "line 2 - N|       + Y|line 3 - Y|       + N"),
            (Rule::Testlib, "1 2\nYES\n4\n", "1\nyes\n4\n", "line 1 - 1 2|       + 1"),
            (Rule::Tokens, "Yes\n1\n", "YES 2", "line 2 - 1|       + 2"),
        ] {
            assert_eq!(shown(rule, expected, output).join("|"), rows);
        }
        let rows = shown(Rule::Exact, &"a\n".repeat(100), &"b\n".repeat(100));
        assert_eq!([&rows[0], &rows[16]], ["line 1   - a", "… 92 more wrong lines"]);
    }

    #[test]
    fn other_texts_are_shown_from_near_the_first_difference() {
        for (expected, output, rows) in [
            ("a\nb\n", "a\n\nb\n", "  a|+ (empty line)|  b"),
            ("a\n", "", "- a"),
            ("1\n2\n3\n4\n", "1\n2\n3\nx\ny\n", "@ from line 2|  2|  3|- 4|+ x|+ y"),
        ] {
            assert_eq!(shown(Rule::Exact, expected, output).join("|"), rows);
        }
    }

    #[test]
    fn the_pointer_is_under_the_first_wrong_character_of_a_long_line() {
        let numbers = "100 ".repeat(500);
        for (expected, output, place) in [
            ("10 20 30 40 50 60".into(), "10 20 3X 40 50 61".into(), "token 3"),
            (format!("{numbers}7 {numbers}8"), format!("{numbers}X 8"), "token 501"),
            (format!("{}b", "a".repeat(300)), format!("{}X", "a".repeat(300)), "character 301"),
            ("10 20 30 40 50 60\n1".into(), "10 X0 30 40 50 60".into(), "token 2"),
        ] {
            let [expected, output]: [String; 2] = [expected, output];
            let rows = shown(Rule::Exact, &expected, &output);
            let [.., line, pointer] = &rows[..] else { panic!("{rows:?}") };
            let column = pointer.find('^').unwrap();
            assert_eq!(line.chars().nth(column), Some('X'), "{rows:?}");
            assert!(pointer.ends_with(place), "{pointer}");
        }
        assert!(shown(Rule::Exact, "100 200 300 400 5", "100 200 300 400")[2].ends_with("token 5"));
        for (expected, output) in [("", " 70"), (" 700", " 70")] {
            let [expected, output] =
                [expected, output].map(|end| format!("10 20 30 40 50 60{end}"));
            assert!(shown(Rule::Exact, &expected, &output)[2].ends_with("token 7"));
        }
        assert!(shown(Rule::Exact, "题题题题题一", "题题题题题丁")[2].ends_with("character 6"));
    }

    #[test]
    fn a_difference_is_shown_exactly_when_the_output_is_refused() {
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
            let rows = rows(&expected, &output, comparison);
            assert_eq!(
                rows.iter()
                    .any(|(_, row)| row.trim_start().starts_with("+ ") || row.starts_with("- ")),
                !comparison.accepts(&expected, &output),
                "{comparison:?} {} {}",
                visible(&expected),
                visible(&output)
            );
        }
    }
}
