//! Users' text on its way into a source file.

/// Makes a text one line that is safe in a comment.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || breaks_a_comment(c));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// A line break would end a comment, and rustc refuses marks of writing direction in one.
fn breaks_a_comment(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
