//! What can be wrong with a problem, apart from its cases' verdicts.

use std::fmt::Display;

/// A fault fails the run, and the other problems still get their turn.
#[derive(Debug)]
pub struct Fault {
    pub message: String,
    /// Whether the problem cannot be judged until its user mends something, which is status 2.
    pub is_in_set_up: bool,
}

impl Fault {
    pub fn new(message: impl Display) -> Self {
        Self { message: format!("{message:#}"), is_in_set_up: false }
    }

    pub fn in_set_up(message: impl Display) -> Self {
        Self { is_in_set_up: true, ..Self::new(message) }
    }
}
