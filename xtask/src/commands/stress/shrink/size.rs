//! Which of two inputs is the smaller.

/// What shrinking lowers, in order of importance.
#[derive(Debug, Default, PartialEq, PartialOrd)]
pub struct InputSize {
    lines: usize,
    tokens: usize,
    bytes: usize,
    /// The sum of the numbers, without their signs.
    magnitude: u128,
}

impl InputSize {
    pub fn of(input: &[u8]) -> Self {
        let text = String::from_utf8_lossy(input);
        let mut size = Self { lines: text.lines().count(), bytes: input.len(), ..Self::default() };
        for token in text.split_ascii_whitespace() {
            size.tokens += 1;
            size.magnitude += u128::from(token.parse().map_or(0, i64::unsigned_abs));
        }
        size
    }
}

#[cfg(test)]
mod tests {
    use super::InputSize;

    #[test]
    fn size_weighs_lines_then_tokens_then_bytes_then_numbers() {
        let rising = ["8", "9", "-1", "100000", "1 1", "1\n1"];
        assert!(rising.map(|input| InputSize::of(input.as_bytes())).is_sorted_by(|a, b| a < b));
    }
}
