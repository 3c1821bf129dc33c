//! A count of runs on the terminal's last line.

use console::Term;
use std::time::{Duration, Instant};

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

/// It is drawn only if stderr is a terminal, and is wiped when it is dropped.
#[derive(Debug)]
pub struct Progress {
    total: usize,
    drawn_at: Instant,
    stderr: Term,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        Self { total, drawn_at: Instant::now(), stderr: Term::stderr() }
    }

    pub fn show(&mut self, done: usize) {
        if self.stderr.is_term() && self.drawn_at.elapsed() > REDRAW_INTERVAL {
            self.drawn_at = Instant::now();
            self.stderr.clear_line().ok();
            self.stderr.write_str(&format!("{:>9} {done} of {}", "Running", self.total)).ok();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.stderr.is_term() {
            self.stderr.clear_line().ok();
        }
    }
}
