//! Records the end of a dialogue in bounded memory.

use crate::run::{Dialogue, Speaker};
use std::collections::VecDeque;

/// A transcript keeps this many turns at most. A turn is all that one side says without a reply.
const TURNS_KEPT: usize = 200;
/// A turn is cut to this length, from its end, when it grows to more than twice as long.
const TURN_BYTES_KEPT: usize = 16 << 10;

#[derive(Debug, Default)]
pub struct Transcript {
    turns: VecDeque<(Speaker, Vec<u8>)>,
    has_earlier_part: bool,
}

impl Transcript {
    pub fn dialogue(&self) -> Dialogue {
        let turns = self
            .turns
            .iter()
            .map(|(speaker, bytes)| (*speaker, String::from_utf8_lossy(bytes).into()));
        Dialogue { has_earlier_part: self.has_earlier_part, turns: turns.collect() }
    }

    /// Appends a message, and forgets the oldest text if there is too much. What remains has no
    /// gap: when a turn is cut, the turns before it go too.
    pub fn add(&mut self, speaker: Speaker, message: &[u8]) {
        match self.turns.back_mut() {
            Some((last, turn)) if *last == speaker => {
                turn.extend_from_slice(message);
                if turn.len() > 2 * TURN_BYTES_KEPT {
                    turn.drain(..turn.len() - TURN_BYTES_KEPT);
                    self.keep_last(1);
                }
            }
            _ => self.turns.push_back((speaker, message.into())),
        }
        if self.turns.len() > TURNS_KEPT {
            self.keep_last(TURNS_KEPT);
        }
    }

    fn keep_last(&mut self, turns: usize) {
        self.turns.drain(..self.turns.len() - turns);
        self.has_earlier_part = true;
    }
}
