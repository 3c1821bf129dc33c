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
    is_truncated: bool,
}

impl Transcript {
    pub fn dialogue(&self) -> Dialogue {
        let turns = self
            .turns
            .iter()
            .map(|(speaker, bytes)| (*speaker, String::from_utf8_lossy(bytes).into()));
        Dialogue { is_truncated: self.is_truncated, turns: turns.collect() }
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
        self.is_truncated = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Speaker::{Interactor, Solver};

    fn record<'a>(messages: impl IntoIterator<Item = (Speaker, &'a str)>) -> Dialogue {
        let mut transcript = Transcript::default();
        for (speaker, message) in messages {
            transcript.add(speaker, message.as_bytes());
        }
        transcript.dialogue()
    }

    #[test]
    fn messages_with_no_reply_between_them_are_one_turn() {
        let dialogue = record([(Solver, "? "), (Solver, "1\n"), (Interactor, "<"), (Solver, "!")]);
        let turns = [(Solver, "? 1\n".into()), (Interactor, "<".into()), (Solver, "!".into())];
        assert_eq!(dialogue.turns, turns);
        assert!(!dialogue.is_truncated);
    }

    #[test]
    fn only_the_last_turns_are_kept() {
        for dropped in [0, 1, 1000] {
            let numbers: Vec<String> = (0..TURNS_KEPT + dropped).map(|n| n.to_string()).collect();
            let speakers = [Solver, Interactor].into_iter().cycle();
            let dialogue = record(speakers.zip(numbers.iter().map(String::as_str)));
            let kept: Vec<String> = dialogue.turns.into_iter().map(|(_, text)| text).collect();
            assert_eq!(kept, numbers[dropped..]);
            assert_eq!(dialogue.is_truncated, dropped > 0);
        }
    }

    #[test]
    fn cutting_a_long_turn_drops_all_that_came_before() {
        let long = "x".repeat(2 * TURN_BYTES_KEPT - 1);
        for (ending, lengths, is_cut) in
            [("y", &[1, 2 * TURN_BYTES_KEPT][..], false), ("yz", &[TURN_BYTES_KEPT], true)]
        {
            let dialogue = record([(Interactor, "1"), (Solver, &long), (Solver, ending)]);
            let kept: Vec<usize> = dialogue.turns.iter().map(|(_, text)| text.len()).collect();
            assert_eq!(kept, lengths);
            assert!(dialogue.turns.last().unwrap().1.ends_with(ending));
            assert_eq!(dialogue.is_truncated, is_cut);
        }
    }
}
