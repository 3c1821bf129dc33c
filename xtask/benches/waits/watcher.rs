//! A `test --watch` that is running.

use crate::seconds;
use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct Watcher {
    process: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Watcher {
    pub fn start(mut command: Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let mut watcher = Self { process, lines };
        watcher.read_until("Watching");
        watcher
    }

    /// Returns the seconds from a save to the first line with these words, once all work has ended.
    pub fn time(&mut self, words: &str, save: impl FnOnce()) -> f64 {
        save();
        let wait = seconds(|| self.read_until(words));
        self.read_until("Watching");
        wait
    }

    fn read_until(&mut self, words: &str) {
        let is_last = |line: &String| line.contains(words) || line.contains("Watching");
        let line = self.lines.by_ref().map(Result::unwrap).find(is_last).unwrap();
        assert!(line.contains(words), "the run ended without {words:?}");
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}
