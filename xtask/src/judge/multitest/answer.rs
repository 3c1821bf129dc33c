//! The answer to all the tests, and where in it a piece of output fits.

use xtask_text::{Comparison, Rule};

/// A *position* in it is the index of a line. Blank lines do not count.
#[derive(Debug)]
pub struct Answer {
    lines: Vec<String>,
    /// For each position and for the end, how many tokens come before it.
    tokens_before: Vec<usize>,
    pub comparison: Comparison,
}

impl Answer {
    pub fn new(text: &str, mut comparison: Comparison) -> Self {
        if !matches!(comparison.rule, Rule::Tokens | Rule::Testlib) {
            comparison.rule = Rule::LineTokens;
        }
        let lines: Vec<String> = full_lines(text).map(|line| format!("{line}\n")).collect();
        let mut tokens_before = vec![0];
        let mut tokens = 0;
        for line in &lines {
            tokens += count_tokens(line);
            tokens_before.push(tokens);
        }
        Self { lines, tokens_before, comparison }
    }

    pub fn text(&self, start: usize, end: usize) -> String {
        self.lines[start..end].concat()
    }

    /// Returns the position after an output, if the answer has that output at `start`.
    pub fn end_of(&self, output: &str, start: usize) -> Option<usize> {
        let end = self.position(self.tokens_before[start] + count_tokens(output))?;
        if self.is_same(&self.text(start, end), output) { Some(end) } else { None }
    }

    /// Returns the position of an output, if the answer ends in it.
    pub fn start_of_ending(&self, output: &str) -> Option<usize> {
        let start = self.position(self.tokens().checked_sub(count_tokens(output))?)?;
        self.end_of(output, start).map(|_| start)
    }

    /// Tells whether most lines of an output are right, and the others are not just in the wrong order.
    pub fn is_mostly_right(&self, output: &str) -> bool {
        let pairs =
            self.lines.iter().map(|line| line.trim()).zip(full_lines(output).map(str::trim));
        let (mut expected, mut printed): (Vec<_>, Vec<_>) =
            pairs.filter(|(e, o)| !self.is_same(e, o)).unzip();
        expected.sort_unstable();
        printed.sort_unstable();
        2 * expected.len() <= self.len() && expected != printed
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Tells whether a test's output may be right, and only out of place because an earlier test
    /// printed too little or too much. `whole` is the output of all the tests.
    pub fn may_be_displaced(&self, output: &str, start: usize, whole: &str) -> bool {
        let here = self.tokens_before[start];
        let farthest = (here + self.tokens()).saturating_sub(count_tokens(whole));
        let reach = here.min(farthest)..=here.max(farthest);
        (0..self.lines.len()).any(|other| {
            reach.contains(&self.tokens_before[other]) && self.end_of(output, other).is_some()
        })
    }

    /// Compares two texts, whatever numbers their tests have.
    pub fn is_same(&self, one: &str, other: &str) -> bool {
        let [one, other] = [one, other].map(without_test_numbers);
        self.comparison.accepts(one.as_bytes(), other.as_bytes())
    }

    fn tokens(&self) -> usize {
        self.tokens_before[self.lines.len()]
    }

    fn position(&self, tokens_before: usize) -> Option<usize> {
        self.tokens_before.binary_search(&tokens_before).ok()
    }
}

fn full_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim().is_empty())
}

pub fn count_lines(text: &str) -> usize {
    full_lines(text).count()
}

pub fn count_tokens(text: &str) -> usize {
    text.split_ascii_whitespace().count()
}

/// Drops the digits of the `#3` in `Case #3`, and of the `3:` in `Case 3:`.
fn without_test_numbers(text: &str) -> String {
    if !text.contains('#') && !text.contains(':') {
        return text.into();
    }
    let mut plain = String::new();
    for word in text.split_inclusive([' ', '\n']) {
        let is_label = word.starts_with('#') || word.trim_end().ends_with(':');
        plain.extend(word.chars().filter(|c| !is_label || !c.is_ascii_digit()));
    }
    plain
}
