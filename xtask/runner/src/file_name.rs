//! Checks the names that a problem gives to its input and output files.

use serde::{Deserialize, Serialize};

/// This is a file name with no folder, so it cannot lead out of the solver's working directory.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct FileName(String);

impl FileName {
    pub fn as_str(&self) -> &str {
        &self.0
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
        || port.is_some_and(|it| it.chars().count() == 1 && it.starts_with(char::is_numeric))
}
