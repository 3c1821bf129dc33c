//! Stage 1 splits source text into tokens.
//!
//! It takes the text of one file, and the features of its crate. It returns a flat list of tokens
//! that remember their spacing, without comments, and with each `feature = "…"` replaced by its
//! value.

pub mod cfg;
pub mod lexer;
pub mod limits;
pub mod text;
pub mod tokens;
