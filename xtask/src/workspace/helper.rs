//! The programs that help to judge a solver, as a manifest describes them.

use super::is_default;
use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::num::NonZeroU32;
use xtask_runner::Exit;

/// What a helper does for its problem.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Reference,
    Generator,
    Validator,
    Checker,
    Interactor,
}

/// A helper's source, and how it is spoken to. In a manifest, the path starts at the crate.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Helper {
    pub source: Utf8PathBuf,
    #[serde(default, skip_serializing_if = "is_default")]
    pub protocol: Protocol,
    #[serde(default, skip_serializing_if = "is_default")]
    pub args: Vec<String>,
    pub time_limit_ms: Option<NonZeroU32>,
    /// The scores from a checker or an interactor that are AC.
    #[serde(default, skip_serializing_if = "is_default")]
    pub full_marks: Vec<f64>,
    /// Whether any score is AC on a case called `sample-…`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unscored_samples: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
}

impl Protocol {
    /// Returns the exit by which a helper accepts.
    pub fn accepting_exit(self) -> Exit {
        match self {
            Self::Testlib => Exit::Status(0),
            Self::Kattis => Exit::Status(42),
        }
    }
}

impl Helper {
    pub fn new(source: impl Into<Utf8PathBuf>, protocol: Protocol) -> Self {
        Self {
            source: source.into(),
            protocol,
            args: Vec::new(),
            time_limit_ms: None,
            full_marks: Vec::new(),
            unscored_samples: false,
        }
    }
}

impl Role {
    pub const ALL: [Self; 5] =
        [Self::Reference, Self::Generator, Self::Validator, Self::Checker, Self::Interactor];

    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.name() == word)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Reference => "reference",
            Self::Generator => "generator",
            Self::Validator => "validator",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
