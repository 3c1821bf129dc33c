//! A count of runs on the terminal's last line.

use console::Term;
use std::time::{Duration, Instant};

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

/// It is drawn only if stderr is a terminal, and is wiped when it is dropped.
#[derive(Debug)]
pub struct Progress {
    drawn_at: Instant,
    stderr: Term,
}

impl Progress {
    pub fn new() -> Self {
        Self { drawn_at: Instant::now(), stderr: Term::stderr() }
    }

    pub fn show(&mut self, done: usize, size: u64) {
        if self.stderr.is_term() && self.drawn_at.elapsed() > REDRAW_INTERVAL {
            self.drawn_at = Instant::now();
            self.stderr.clear_line().ok();
            self.stderr.write_str(&format!("{:>9} {done} done, at size {size}", "Running")).ok();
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
