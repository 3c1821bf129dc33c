//! The statement, transcribed: play, and remember every position to see one come again.

use std::collections::HashSet;

/// More positions than this do not fit in a stress run's time and memory.
const MAX_POSITIONS: usize = 1_000_000;
/// This exit status tells `cargo xtask stress` that there is no answer to compare with.
const UNDECIDED: i32 = 3;

fn main() {
    match answer(&std::io::read_to_string(std::io::stdin()).unwrap()) {
        Some(answer) => println!("{answer}"),
        None => std::process::exit(UNDECIDED),
    }
}

/// Returns the answer, or `None` if `MAX_POSITIONS` do not decide it. Panics on input that the
/// statement does not allow, except for its size.
pub fn answer(input: &str) -> Option<String> {
    let hands: Vec<String> = input.lines().map(String::from).collect();
    let legal =
        |hand: &String| !hand.is_empty() && hand.chars().all(|c| "A23456789XJQK".contains(c));
    assert!(hands.len() == 2 && hands.iter().all(legal), "not two hands");

    let mut game = Game { hands, pile: String::new(), player: 0 };
    let mut seen = HashSet::new();
    while seen.len() < MAX_POSITIONS {
        let Game { hands, pile, player } = &game;
        if !seen.insert([&hands[0], &hands[1], pile, ["A", "B"][*player]].join(" ")) {
            return Some("-1".into());
        }
        if let Some(hand) = game.play() {
            return Some(hand);
        }
    }
    None
}

#[derive(Clone)]
pub struct Game {
    pub hands: Vec<String>,
    pub pile: String,
    pub player: usize,
}

impl Game {
    /// Plays one card. Returns the winner's hand if that ends the game.
    pub fn play(&mut self) -> Option<String> {
        let Game { hands, pile, player } = self;
        let card = hands[*player].remove(0);
        let same_rank = pile.find(card);
        pile.push(card);
        match same_rank {
            Some(at) => hands[*player].extend(pile.drain(at..).rev()),
            None if hands[*player].is_empty() => return Some(hands[1 - *player].clone()),
            None => *player = 1 - *player,
        }
        None
    }
}
