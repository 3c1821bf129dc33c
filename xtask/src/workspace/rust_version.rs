//! The version of a Rust compiler.

use serde::Deserialize;
use std::fmt;

/// Rust 1.`minor`. A patch release adds nothing to `std`, so its number is not kept.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct RustVersion {
    pub minor: u32,
}

impl TryFrom<String> for RustVersion {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let minor = text.strip_prefix("1.").and_then(|rest| rest.split('.').next()?.parse().ok());
        match minor {
            Some(minor) => Ok(Self { minor }),
            None => Err(format!("`rust-version` must be like \"1.89\", not {text:?}")),
        }
    }
}

impl fmt::Display for RustVersion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "1.{}", self.minor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_minor_number_counts() {
        for (text, minor) in
            [("1.89", Some(89)), ("1.100.1", Some(100)), ("89", None), ("1.x", None), ("", None)]
        {
            let version = RustVersion::try_from(text.to_string());
            assert_eq!(version.ok().map(|version| version.minor), minor, "{text}");
        }
    }
}
