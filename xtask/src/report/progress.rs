//! Shows a count of runs on the terminal's last line.

use console::Term;
use std::time::{Duration, Instant};

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Debug)]
pub struct RunCounter {
    done: usize,
    total: usize,
    drawn_at: Instant,
}

impl RunCounter {
    /// Starts a count, or returns `None` if stderr is not a terminal.
    pub fn on_terminal(total: usize) -> Option<Self> {
        Term::stderr().is_term().then(|| Self { done: 0, total, drawn_at: Instant::now() })
    }

    pub fn advance(&mut self) {
        self.done += 1;
        if self.drawn_at.elapsed() > REDRAW_INTERVAL {
            self.drawn_at = Instant::now();
            self.clear();
            Term::stderr()
                .write_str(&format!("{:>9} {} of {}", "Running", self.done, self.total))
                .ok();
        }
    }

    pub fn clear(&self) {
        Term::stderr().clear_line().ok();
    }
}

impl Drop for RunCounter {
    fn drop(&mut self) {
        self.clear();
    }
}
