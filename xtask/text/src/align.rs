//! Prepares two texts for a diff, so that it shows only the differences that fail the comparison.

use crate::compare::{Comparison, Rule, chunks, is_space, is_yes_or_no, trim_end};
use std::iter;

const NAN_NOTE: &[u8] = b" (NaN never passes)";

impl Comparison {
    /// Returns the expected text and the output, made equal wherever this comparison accepts their
    /// difference. Each ends in a newline unless it is empty.
    pub fn align(self, expected: &[u8], output: &[u8]) -> [Vec<u8>; 2] {
        let mut texts = match self.rule {
            Rule::Testlib | Rule::Tokens => self.align_tokens(expected, output),
            _ => self.align_lines(expected, output),
        };
        for text in texts.iter_mut().filter(|text| !text.is_empty()) {
            text.push(b'\n');
        }
        texts
    }

    /// Pairs tokens across line breaks, so that the output takes the layout of the expected text. With
    /// a token too many or too few, that would move all the others, so the output keeps its lines.
    fn align_tokens(self, expected: &[u8], output: &[u8]) -> [Vec<u8>; 2] {
        let expected = trim(expected);
        let output = trim(output);
        let has_all_tokens = chunks(expected).count() == chunks(output).count();
        let has_all_lines = lines(expected).count() == lines(output).count();
        if has_all_tokens && (!has_all_lines || self.accepts(expected, output)) {
            return [expected.to_vec(), self.copy_accepted_chunks(expected, output)];
        }
        let expected: Vec<&[u8]> = lines(expected).map(trim).collect();
        let aligned: Vec<Vec<u8>> = lines(output)
            .zip(expected.iter().chain(iter::repeat(&&[][..])))
            .map(|(output, expected)| self.copy_accepted_chunks(expected, trim(output)))
            .collect();
        [expected.join(&b'\n'), aligned.join(&b'\n')]
    }

    /// Pairs tokens within each line, so that an extra token disturbs only its own line.
    fn align_lines(self, expected: &[u8], output: &[u8]) -> [Vec<u8>; 2] {
        let expected = self.rule.canonical_form(expected);
        let output = self.rule.canonical_form(output);
        let aligned: Vec<Vec<u8>> = lines(&output)
            .zip(lines(&expected).chain(iter::repeat(&[][..])))
            .map(|(output, expected)| self.copy_accepted_chunks(expected, output))
            .collect();
        [expected, aligned.join(&b'\n')]
    }

    /// Returns the output, with each accepted chunk replaced by the expected one.
    fn copy_accepted_chunks(self, expected: &[u8], output: &[u8]) -> Vec<u8> {
        let mut expected = chunks(expected);
        let mut aligned = Vec::with_capacity(output.len());
        for chunk in chunks(output) {
            match expected.next() {
                Some(expected) if self.accepts_chunk(expected, chunk) => aligned.extend(expected),
                // Only NaN is refused though it is equal, and a diff must still show it.
                Some(expected) if expected == chunk => aligned.extend([chunk, NAN_NOTE].concat()),
                _ => aligned.extend(chunk),
            }
        }
        aligned
    }

    fn accepts_chunk(self, expected: &[u8], output: &[u8]) -> bool {
        let are_spaces = is_space(&expected[0]) && is_space(&output[0]);
        let is_same_word = expected.eq_ignore_ascii_case(output);
        match self.rule {
            Rule::Tokens if are_spaces || is_same_word => return true,
            Rule::Testlib if are_spaces || is_same_word && is_yes_or_no(expected) => return true,
            _ => {}
        }
        match self.tolerance {
            Some(tolerance) => self.rule.matches(expected, output, tolerance),
            None => expected == output,
        }
    }
}

fn trim(text: &[u8]) -> &[u8] {
    let leading = text.iter().take_while(|byte| is_space(byte)).count();
    trim_end(&text[leading..], is_space)
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rejected_differences_remain() {
        for (rule, output, aligned) in [
            (Rule::Exact, "Yes 1.0 \n3", "Yes 1.0 \n3\n"),
            (Rule::TrimWhitespace, "Yes 1.0 \n3 \n\n", "Yes 1.0\n3\n"),
            (Rule::TrimWhitespace, "YES 1.0000001\n2", "YES 1.0\n2\n"),
            (Rule::LineTokens, " Yes   1\n\n3", "Yes 1.0\n3\n"),
            (Rule::Tokens, "YES\n1.0000001\n3", "Yes 1.0\n3\n"),
            (Rule::Testlib, "YES\n2", "Yes\n2\n"),
            (Rule::Tokens, "yes 1 2 extra", "Yes 1.0 2 extra\n"),
        ] {
            let comparison = Comparison { rule, tolerance: Some(1e-6) };
            let texts = comparison.align(b"Yes 1.0\n2\n", output.as_bytes());
            assert_eq!(
                texts.map(|text| String::from_utf8(text).unwrap()),
                ["Yes 1.0\n2\n", aligned]
            );
        }
    }
}
