//! Checks the names that a problem gives to its input and output files.

use serde::{Deserialize, Serialize};
use std::fmt;

/// A name with no folder, which cannot lead out of the solver's working directory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct FileName(String);

impl FileName {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for FileName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl TryFrom<String> for FileName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let is_forbidden = |c: char| c.is_control() || "/\\:".contains(c);
        if name.trim_matches('.').is_empty() || name.contains(is_forbidden) {
            return Err(format!("{name:?} is not a plain file name"));
        }
        if cfg!(windows) && is_device(&name) {
            return Err(format!("{name:?} names a device on Windows"));
        }
        Ok(Self(name))
    }
}

/// Returns whether Windows treats this file name as a device, as it does `nul` with any extension.
pub fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    ["con", "prn", "aux", "nul"].contains(&stem.as_str())
        || port.is_some_and(|number| {
            number.chars().count() == 1 && number.starts_with(char::is_numeric)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_lead_out_of_its_folder() {
        let is_valid = |name: &str| FileName::try_from(name.to_string()).is_ok();
        for name in ["a.in", "input", ".in", "a..b", "输入 1.txt"] {
            assert!(is_valid(name), "{name:?}");
        }
        for name in ["", ".", "..", "../a", "/a", r"a\b", "C:a", "a\n", "a\0"] {
            assert!(!is_valid(name), "{name:?}");
        }
        assert_eq!(is_valid("con.in"), !cfg!(windows));
    }

    #[test]
    fn a_device_is_known_in_any_case_and_with_any_extension() {
        for name in ["nul", "AUX.in", "Con.tar.gz", "prn .txt", "com1", "LPT9.out", "com²"] {
            assert!(is_device(name), "{name}");
        }
        for name in ["", "cone.in", "a.con", "com", "com10", "lpta"] {
            assert!(!is_device(name), "{name}");
        }
    }
}
