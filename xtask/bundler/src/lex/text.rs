//! Answers questions about source text for the crate's users, who see no tokens.

/// Tells whether a character may not stand in a line comment. A line break would end the comment,
/// and rustc refuses marks of writing direction in one.
pub fn breaks_a_comment(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Tells whether a text splits into Rust's tokens, with every bracket closed.
pub fn has_tokens(source: &str) -> bool {
    source.parse::<proc_macro2::TokenStream>().is_ok()
}
