//! Decides whether an output matches the expected one.

use serde::{Deserialize, Serialize};

/// Added to a tolerance, as in testlib, so that an error of exactly the tolerance passes.
const ROUNDING: f64 = 1e-15;

/// A rule says which differences in whitespace and case a judge ignores.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    /// Ignores only one final newline. A difference in whitespace alone is PE.
    Exact,
    /// Ignores spaces and CR at the end of a line, and empty lines at the end.
    TrimSpaces,
    /// Ignores all whitespace at the end of a line, and empty lines at the end.
    TrimWhitespace,
    /// Ignores the same as `TrimWhitespace`, except that a last line of whitespace is not empty.
    TrimLines,
    /// Compares the tokens, and where the lines break between them.
    LineTokens,
    /// Compares the tokens, ignoring the case of `yes` and `no` only, as testlib's usual checkers do.
    Testlib,
    /// Compares the tokens, ignoring case.
    Tokens,
    /// Accepts any output.
    None,
}

#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    pub rule: Rule,
    /// Numbers may differ by this much, absolutely or relatively.
    pub tolerance: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Match {
    Same,
    /// The texts differ only in whitespace. No rule but `Exact` reports this.
    DifferentSpacing,
    Different,
}

impl Comparison {
    /// Compares the texts, and tells a presentation error from a wrong answer.
    pub fn compare(self, expected: &[u8], output: &[u8]) -> Match {
        if self.accepts(expected, output) {
            return Match::Same;
        }
        let is_visible = |byte: &&u8| !is_space(byte);
        let same_without_spaces =
            || expected.iter().filter(is_visible).eq(output.iter().filter(is_visible));
        // Equal texts fail only by holding NaN, which is no matter of presentation.
        if self.rule == Rule::Exact && same_without_spaces() && self.accepts(expected, expected) {
            return Match::DifferentSpacing;
        }
        Match::Different
    }

    pub fn accepts(self, expected: &[u8], output: &[u8]) -> bool {
        let Some(tolerance) = self.tolerance else {
            return expected == output
                || self.rule.canonical_form(expected) == self.rule.canonical_form(output);
        };
        let expected = self.rule.canonical_form(expected);
        let output = self.rule.canonical_form(output);
        let mut output = chunks(&output);
        chunks(&expected).all(|e| output.next().is_some_and(|o| self.rule.matches(e, o, tolerance)))
            && output.next().is_none()
    }

    /// Tells whether an output that passes has a `yes` or a `no` in another case than the answer's,
    /// under the one rule that takes that on trust.
    pub fn forgives_case(self, expected: &[u8], output: &[u8]) -> bool {
        let words = |text| <[u8]>::split(text, is_space).filter(|token| is_yes_or_no(token));
        self.rule == Rule::Testlib && expected != output && !words(expected).eq(words(output))
    }
}

impl Rule {
    /// Every rule but `None`, strictest first: no rule comes after one that accepts all that
    /// it does.
    pub const ALL: [Self; 7] = [
        Self::Exact,
        Self::TrimSpaces,
        Self::TrimLines,
        Self::TrimWhitespace,
        Self::LineTokens,
        Self::Testlib,
        Self::Tokens,
    ];

    /// Returns whether two tokens match. Two integers must be equal. Other numbers may differ by the
    /// tolerance, absolutely or relatively.
    pub(crate) fn matches(self, expected: &[u8], output: &[u8], tolerance: f64) -> bool {
        let (Ok(expected), Ok(output)) = (str::from_utf8(expected), str::from_utf8(output)) else {
            return expected == output;
        };
        if let (Some(expected), Some(output)) = (parse_integer(expected), parse_integer(output)) {
            return expected == output;
        }
        match (expected.parse::<f64>(), output.parse::<f64>()) {
            (Ok(e), Ok(o)) if e.is_finite() && o.is_finite() => {
                (e - o).abs() <= (tolerance + ROUNDING) * e.abs().max(1.0)
            }
            // To Kattis, `nan` and `inf` are words.
            (Ok(e), Ok(o)) if self != Self::Tokens => e == o,
            _ => expected == output,
        }
    }

    /// Returns the text without what the rule ignores, so that matching texts become equal.
    pub(crate) fn canonical_form(self, text: &[u8]) -> Vec<u8> {
        match self {
            Self::Exact => text.strip_suffix(b"\n").unwrap_or(text).to_vec(),
            Self::TrimSpaces => {
                without_final_newlines(trim_lines(text, |byte| b" \r".contains(byte)))
            }
            Self::TrimWhitespace => without_final_newlines(trim_lines(text, is_space)),
            Self::TrimLines => trim_lines(trim_end(text, |byte| b"\r\n".contains(byte)), is_space),
            Self::None => Vec::new(),
            Self::LineTokens => join_tokens(text, b'\n'),
            Self::Testlib => {
                let mut tokens = join_tokens(text, b' ');
                for token in tokens.split_mut(is_space).filter(|token| is_yes_or_no(token)) {
                    token.make_ascii_lowercase();
                }
                tokens
            }
            Self::Tokens => {
                let mut tokens = join_tokens(text, b' ');
                tokens.make_ascii_lowercase();
                tokens
            }
        }
    }
}

pub fn is_yes_or_no(token: &[u8]) -> bool {
    token.eq_ignore_ascii_case(b"yes") || token.eq_ignore_ascii_case(b"no")
}

pub(crate) fn trim_end(text: &[u8], is_ignored: impl Fn(&u8) -> bool) -> &[u8] {
    &text[..text.iter().rposition(|byte| !is_ignored(byte)).map_or(0, |last| last + 1)]
}

fn trim_lines(text: &[u8], is_ignored: impl Fn(&u8) -> bool) -> Vec<u8> {
    let mut kept = Vec::with_capacity(text.len() + 1);
    for line in text.split(|&byte| byte == b'\n') {
        kept.extend(trim_end(line, &is_ignored));
        kept.push(b'\n');
    }
    kept.pop();
    kept
}

fn without_final_newlines(mut text: Vec<u8>) -> Vec<u8> {
    text.truncate(trim_end(&text, |&byte| byte == b'\n').len());
    text
}

/// Joins the tokens with one byte each: `line_break` where the line broke, and otherwise a space.
fn join_tokens(text: &[u8], line_break: u8) -> Vec<u8> {
    let mut kept = Vec::with_capacity(text.len());
    for chunk in chunks(trim_end(text, is_space)).skip_while(|chunk| is_space(&chunk[0])) {
        if !is_space(&chunk[0]) {
            kept.extend(chunk);
        } else if chunk.iter().any(|byte| b"\r\n".contains(byte)) {
            kept.push(line_break);
        } else {
            kept.push(b' ');
        }
    }
    kept
}

/// Returns whether an integer of any length is negative, and its digits without leading zeros, or
/// `None` if the token is not an integer.
fn parse_integer(token: &str) -> Option<(bool, &str)> {
    let digits = token.strip_prefix(['-', '+']).unwrap_or(token);
    let is_integer = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let digits = digits.trim_start_matches('0');
    is_integer.then_some((token.starts_with('-') && !digits.is_empty(), digits))
}

/// Splits a text into chunks, which are tokens and the whitespace between them, in turn.
pub(crate) fn chunks(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(|a, b| is_space(a) == is_space(b))
}

/// Returns whether C's `isspace` is true of the byte. Rust's own test leaves out the vertical tab.
pub(crate) fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdicts(expected: &str, output: &str, tolerance: Option<f64>) -> String {
        let verdict = |rule| match (Comparison { rule, tolerance })
            .compare(expected.as_bytes(), output.as_bytes())
        {
            Match::Same => "AC",
            Match::DifferentSpacing => "PE",
            Match::Different => "WA",
        };
        Rule::ALL.map(verdict).join(" ")
    }

    #[test]
    fn each_rule_ignores_what_its_judge_does() {
        for (output, expected) in [
            ("a 2\nb", "AC AC AC AC AC AC AC"),
            ("a 2\nb\n\n", "PE AC AC AC AC AC AC"),
            ("a 2\nb\n \n", "PE AC WA AC AC AC AC"),
            ("a 2 \r\nb\n", "PE AC AC AC AC AC AC"),
            ("a 2\t\nb\n", "PE WA AC AC AC AC AC"),
            (" a 2\nb\n", "PE WA WA WA AC AC AC"),
            ("a 2\n\nb\n", "PE WA WA WA AC AC AC"),
            ("a 2 b\n", "PE WA WA WA WA AC AC"),
            ("A 2\nb\n", "WA WA WA WA WA WA AC"),
            ("a2\nb\n", "PE WA WA WA WA WA WA"),
            ("a 2\nb\nc\n", "WA WA WA WA WA WA WA"),
            ("", "WA WA WA WA WA WA WA"),
        ] {
            assert_eq!(verdicts("a 2\nb\n", output, None), expected, "{output:?}");
        }
    }

    #[test]
    fn testlib_forgives_the_case_of_yes_and_no_only() {
        let testlib = Comparison { rule: Rule::Testlib, tolerance: None };
        for (output, passes, by_case) in [
            ("YES Bob NO", true, false),
            ("Yes\nBob\nno\n", true, true),
            ("YES bob NO", false, false),
            ("YES Bob nope", false, true),
        ] {
            let [expected, output] = ["YES\nBob\nNO\n", output].map(str::as_bytes);
            assert_eq!(testlib.accepts(expected, output), passes);
            assert_eq!(testlib.forgives_case(expected, output), by_case);
        }
    }

    #[test]
    fn no_rule_comes_after_a_looser_one() {
        let outputs = ["a 2\nb\n\n", "a 2\t\nb\n", "a 2\nb\n\t\n", " a 2\nb\n", "a 2 b\n", "A 2 b"];
        let accepts = |rule, output: &str| {
            Comparison { rule, tolerance: None }.accepts(b"a 2\nb\n", output.as_bytes())
        };
        for (index, &later) in Rule::ALL.iter().enumerate() {
            for &earlier in &Rule::ALL[..index] {
                assert!(
                    outputs
                        .iter()
                        .any(|output| accepts(later, output) && !accepts(earlier, output)),
                    "{later:?} accepts nothing that {earlier:?} rejects"
                );
            }
        }
    }

    #[test]
    fn only_the_tokens_rule_takes_nan_and_infinity_for_words() {
        for (expected, output, all) in [
            ("NaN", "NaN", "WA WA WA WA WA WA AC"),
            ("NaN", "nan", "WA WA WA WA WA WA AC"),
            ("INF", "inf", "AC AC AC AC AC AC AC"),
            ("inf", "infinity", "AC AC AC AC AC AC WA"),
        ] {
            assert_eq!(verdicts(expected, output, Some(1e-6)), all, "{expected} {output}");
        }
    }

    #[test]
    fn tolerance_applies_unless_both_tokens_are_integers() {
        for (expected, output, passes) in [
            ("0.5", "0.5000009", true),
            ("0.5", "0.500002", false),
            ("1e9", "1000000900", true),
            ("0.0", "-0.0000001", true),
            ("7", "7.000", true),
            ("7", "7.0000001", true),
            ("7", "7.00001", false),
            ("0", "-0.000000", true),
            ("0", "-0", true),
            ("1", "-1", false),
            ("2", "2.0000000001", true),
            ("0.5", "0.500001", true),
            ("0.5", "0.499999", true),
            ("0.5", "0.5000011", false),
            ("123456.0", "123456.123456", true),
            ("1000000000", "1000000001", false),
            ("18446744073709551617", "18446744073709551616", false),
            ("1.0", "NaN", false),
            ("inf", "inf", true),
            ("inf", "-inf", false),
            ("inf", "1e308", false),
            ("1e308", "inf", false),
            ("yes 1.0", "yes 1", true),
            ("1.0", "1.0 1.0", false),
            ("1.0 1.0", "1.0", false),
        ] {
            let all = if passes { "AC AC AC AC AC AC AC" } else { "WA WA WA WA WA WA WA" };
            assert_eq!(verdicts(expected, output, Some(1e-6)), all, "{expected} {output}");
        }
    }
}
