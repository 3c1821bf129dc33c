//! Formats numbers for the report.

use super::excerpt::visible;
use crate::workspace::Problem;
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

/// Returns the two columns that stand before a case's name.
pub fn usage_columns(cpu: Duration, memory: u64) -> String {
    format!("{:>9} {:>9}", milliseconds(cpu), megabytes(memory))
}

/// Says how close an input came to the time limit.
pub fn time_margin(problem: &Problem, cpu: Duration, input: &str) -> String {
    format!("{} of {} ms: {}", milliseconds(cpu), problem.config.time_limit_ms, visible(input))
}

/// Says how close an input came to the memory limit.
pub fn memory_margin(problem: &Problem, bytes: u64, input: &str) -> String {
    format!("{} of {} MB: {}", megabytes(bytes), problem.config.memory_limit_mb, visible(input))
}
