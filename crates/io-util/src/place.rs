//! Counts lines and columns for error messages, once for each buffer rather than for each token.

/// A line and a column in the input, both counted from 1.
pub struct Place {
    pub line: usize,
    pub column: usize,
}

impl Place {
    /// Returns where `text` ends if it begins here. It must not begin between a CR and its LF.
    pub fn after(&self, text: &str) -> Place {
        let mut line = self.line;
        let mut previous = 0;
        // The compiler vectorises the inner loop, because it has no branch and its count fits in a byte.
        for chunk in text.as_bytes().chunks(128) {
            let mut breaks = 0;
            for &byte in chunk {
                let is_lone_lf = (byte == b'\n') & (previous != b'\r');
                breaks += u8::from((byte == b'\r') | is_lone_lf);
                previous = byte;
            }
            line += usize::from(breaks);
        }
        let (column, last_line) = match line - self.line {
            0 => (self.column, text),
            _ => (1, text.rsplit(['\n', '\r']).next().unwrap_or("")),
        };
        let width = last_line.chars().count() - last_line.matches('\u{feff}').count();
        Place { line, column: column + width }
    }
}
