//! The buffer that an [`Io`](super::Io) prints to.

use super::fail;
use std::io::Write;

const CAPACITY: usize = 1 << 16;

/// The buffered output that a [`Printable`](super::Printable) prints to.
pub struct Output {
    writer: Box<dyn Write>,
    buffer: Vec<u8>,
    /// Whether the next value needs a space before it.
    pub(super) is_mid_line: bool,
    /// A lookup table of the four digits of each number from `0000` to `9999`.
    fours: Vec<[u8; 4]>,
}

impl Output {
    pub(super) fn new(writer: Box<dyn Write>) -> Output {
        let four = |n| [n / 1000, n / 100, n / 10, n].map(|n: u32| b'0' + (n % 10) as u8);
        let fours = (0..10_000).map(four).collect();
        Output { writer, buffer: Vec::new(), is_mid_line: false, fours }
    }

    /// Returns the buffer to append text to, after flushing it if it is full.
    #[inline]
    pub(super) fn text(&mut self) -> &mut Vec<u8> {
        if self.buffer.len() >= CAPACITY {
            self.flush();
        }
        &mut self.buffer
    }

    /// Returns the buffer to append a line's next value to, after the space that it needs.
    #[inline]
    pub(super) fn value(&mut self) -> &mut Vec<u8> {
        if self.is_mid_line {
            self.buffer.push(b' ');
        }
        self.is_mid_line = true;
        self.text()
    }

    /// Prints an integer whose magnitude fits in a `u64`, four digits at a time, from the right.
    #[inline]
    pub(super) fn integer(&mut self, n: i128) {
        let mut text = [0; 24];
        let mut start = 20;
        let mut rest = n.unsigned_abs() as u64;
        loop {
            text[start..start + 4].copy_from_slice(&self.fours[(rest % 10_000) as usize]);
            if rest < 10_000 {
                break;
            }
            start -= 4;
            rest /= 10_000;
        }
        // Lengths and signs are unpredictable, so skipping zeros and adding the minus are branchless.
        start += [10, 100, 1000].iter().filter(|&&power| rest < power).count();
        text[start - 1] = b'-';
        self.value().extend(&text[start - usize::from(n < 0)..]);
    }

    /// Writes out the buffer, and ends the program if that fails.
    pub(super) fn flush(&mut self) {
        if let Err(error) = self.writer.write_all(&self.buffer).and(self.writer.flush()) {
            fail(format!("cannot write the output: {error}"));
        }
        self.buffer.clear();
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.flush();
    }
}
