//! Formats numbers for the report.

use std::time::Duration;

/// Returns a number with its noun, as in "1 case" and "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn milliseconds(time: Duration) -> String {
    format!("{:.1} ms", time.as_secs_f64() * 1e3)
}

/// Formats a size in megabytes. Zero is a dash, since it means that the system did not report one.
pub fn megabytes(bytes: u64) -> String {
    if bytes == 0 { "-".into() } else { format!("{:.1} MB", bytes as f64 / f64::from(1 << 20)) }
}
