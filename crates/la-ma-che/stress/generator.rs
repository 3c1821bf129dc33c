//! `generator SEED SIZE` prints a deal. A hand has 1 card at size 1, and up to 30 at size 100.

use fastrand::Rng;

/// This size gives up to 1,000 cards, the most that the solver takes.
const MAX_SIZE: u64 = 3_445;

fn main() {
    let args: Vec<u64> = std::env::args().skip(1).map_while(|arg| arg.parse().ok()).collect();
    let [seed, size] = args[..] else { panic!("usage: generator SEED SIZE") };
    print!("{}", generate(seed, size.clamp(1, MAX_SIZE) as u32));
}

pub fn generate(seed: u64, size: u32) -> String {
    let mut rng = Rng::with_seed(seed);
    let most = 1 + size * 29 / 100;
    let lengths = [rng.u32(1..=most), rng.u32(1..=most)];
    let ranks = rng.u32(1..=13);
    // Deals of mostly one rank give the long and the endless games.
    let percent = [0, 0, 50, 80][rng.u32(..4) as usize];
    deal(&mut rng, lengths, ranks, percent)
}

/// Deals two hands from `ranks` ranks. Each card has a `percent` chance of being forced to one
/// favourite rank.
pub fn deal(rng: &mut Rng, lengths: [u32; 2], ranks: u32, percent: u32) -> String {
    let favourite = rng.u32(..13);
    let mut card = || {
        let offset = if rng.u32(..100) < percent { 0 } else { rng.u32(..ranks) };
        char::from(b"A23456789XJQK"[((favourite + offset) % 13) as usize])
    };
    lengths.map(|len| (0..len).map(|_| card()).chain(['\n']).collect::<String>()).concat()
}
