//! Tells a file that is half typed from one that cannot be bundled.

/// Tells whether a text splits into Rust's tokens, with every bracket closed.
pub fn has_tokens(source: &str) -> bool {
    source.parse::<proc_macro2::TokenStream>().is_ok()
}
