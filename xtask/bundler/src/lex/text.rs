//! Answers questions about source text for the crate's users, who see no tokens.

/// Tells whether a text splits into Rust's tokens, with every bracket closed.
pub fn has_tokens(source: &str) -> bool {
    source.parse::<proc_macro2::TokenStream>().is_ok()
}
