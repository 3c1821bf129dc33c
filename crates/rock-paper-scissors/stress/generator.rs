//! `generator SEED SIZE` prints a claim. It has up to 1 round at size 1, and up to 10 at size 100.

use fastrand::Rng;

/// This size gives up to 10,000,000 rounds, the most that the solver takes.
const MAX_SIZE: u64 = 100_000_000;

fn main() {
    let args: Vec<u64> = std::env::args().skip(1).map_while(|arg| arg.parse().ok()).collect();
    let [seed, size] = args[..] else { panic!("usage: generator SEED SIZE") };
    print!("{}", generate(seed, size.clamp(1, MAX_SIZE) as u32));
}

pub fn generate(seed: u64, size: u32) -> String {
    let mut rng = Rng::with_seed(seed);
    let rounds = rng.i64(0..=(i64::from(size) + 9) / 10);
    let wins = rng.i64(0..=rounds);
    let losses = rng.i64(0..=rounds - wins);
    let x = 2 * wins - losses;
    let y = 2 * losses - wins;
    // Three claims in eight get other scores, which mostly makes them lies.
    let (x, y) = match rng.u32(..8) {
        0 => (rng.i64(-1_000_000_000..=1_000_000_000), rng.i64(-1_000_000_000..=1_000_000_000)),
        1 | 2 => (x + rng.i64(-3..=3), y + rng.i64(-3..=3)),
        _ => (x, y),
    };
    claim(&mut rng, x, y, rounds)
}

pub fn claim(rng: &mut Rng, x: i64, y: i64, rounds: i64) -> String {
    let throw = |_| ["shitou ", "jiandao ", "bu "][rng.u32(..3) as usize];
    format!("{x} {y}\n{}end\n", (0..rounds).map(throw).collect::<String>())
}
