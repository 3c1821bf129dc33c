//! Two texts made alike wherever a comparison does not mind, so that a diff shows only what it does.

use crate::compare::{Comparison, Rule, chunks, is_space, tokens_match, trim_end};

impl Comparison {
    /// The expected text and the output, each ending in a newline unless it is empty.
    pub fn align(self, expected: &[u8], output: &[u8]) -> [Vec<u8>; 2] {
        let (expected, output) = if self.rule == Rule::Tokens {
            let [expected, output] =
                [expected, output].map(|text| trim_end(text, is_space).trim_ascii_start());
            (expected.to_vec(), self.copy_accepted_chunks(expected, output))
        } else {
            let (expected, output) =
                (self.rule.canonical_form(expected), self.rule.canonical_form(output));
            let mut expected_lines = lines(&expected);
            let aligned: Vec<Vec<u8>> = lines(&output)
                .map(|line| self.copy_accepted_chunks(expected_lines.next().unwrap_or(b""), line))
                .collect();
            drop(expected_lines);
            (expected, aligned.join(&b'\n'))
        };
        [expected, output].map(|mut text| {
            text.extend((!text.is_empty()).then_some(b'\n'));
            text
        })
    }

    /// The output, with each token and gap that passes spelt as it was expected.
    fn copy_accepted_chunks(self, expected: &[u8], output: &[u8]) -> Vec<u8> {
        let (mut expected, mut aligned) = (chunks(expected), Vec::with_capacity(output.len()));
        for chunk in chunks(output) {
            aligned.extend(
                expected.next().filter(|it| self.accepts_chunk(it, chunk)).unwrap_or(chunk),
            );
        }
        aligned
    }

    fn accepts_chunk(self, expected: &[u8], output: &[u8]) -> bool {
        let are_spaces = is_space(&expected[0]) && is_space(&output[0]);
        self.rule == Rule::Tokens && (are_spaces || expected.eq_ignore_ascii_case(output))
            || self.tolerance.is_some_and(|tolerance| tokens_match(expected, output, tolerance))
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_comparison_minds_still_differs() {
        for (rule, output, aligned) in [
            (Rule::Exact, "Yes 1.0 \n3", "Yes 1.0 \n3\n"),
            (Rule::TrimWhitespace, "Yes 1.0 \n3 \n\n", "Yes 1.0\n3\n"),
            (Rule::TrimWhitespace, "YES 1.0000001\n2", "YES 1.0\n2\n"),
            (Rule::LineTokens, " Yes   1\n\n3", "Yes 1.0\n3\n"),
            (Rule::Tokens, "YES\n1.0000001 3", "Yes 1.0\n3\n"),
            (Rule::Tokens, "yes 1 2 extra", "Yes 1.0\n2 extra\n"),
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
