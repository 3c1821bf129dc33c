//! `generator SEED SIZE` prints a deal. N grows from 1 at size 1 to 7 at size 100.

use fastrand::Rng;

/// This size gives N = 14, the most that the solver takes.
const MAX_SIZE: u64 = 217;

/// A kind of deal: how often each card is drawn, and the ranges of powers and rows.
pub struct Shape {
    /// The relative odds of a unit, weather, a clear and a scorch.
    weights: [u32; 4],
    max_power: u32,
    rows: u32,
}

const MIXED: Shape = Shape { weights: [10, 4, 1, 3], max_power: 1000, rows: 3 };
const UNITS: Shape = Shape { weights: [6, 0, 0, 1], max_power: 1000, rows: 3 };
const SCORCH: Shape = Shape { weights: [1, 0, 0, 1], max_power: 1000, rows: 3 };
const TIES: Shape = Shape { weights: [12, 2, 2, 3], max_power: 4, rows: 3 };
/// These deals often cover all three rows.
const WEATHER: Shape = Shape { weights: [5, 9, 2, 1], max_power: 8, rows: 3 };
/// These deals have identical cards, and horns that make ties.
const ONE_ROW: Shape = Shape { weights: [4, 1, 1, 2], max_power: 4, rows: 1 };
pub const SHAPES: [Shape; 6] = [MIXED, UNITS, SCORCH, TIES, WEATHER, ONE_ROW];

fn main() {
    let args: Vec<u64> = std::env::args().skip(1).map_while(|arg| arg.parse().ok()).collect();
    let [seed, size] = args[..] else { panic!("usage: generator SEED SIZE") };
    print!("{}", generate(seed, size.clamp(1, MAX_SIZE) as u32));
}

pub fn generate(seed: u64, size: u32) -> String {
    let mut rng = Rng::with_seed(seed);
    let n = 1 + size * 6 / 100;
    let horns = rng.u32(0..=n.min(2));
    SHAPES[rng.u32(..SHAPES.len() as u32) as usize].deal(&mut rng, n, horns)
}

impl Shape {
    pub fn deal(&self, rng: &mut Rng, n: u32, horns: u32) -> String {
        let mut cards: Vec<String> = (horns..2 * n).map(|_| self.card(rng)).collect();
        for _ in 0..horns {
            cards.insert(rng.u32(n..=cards.len() as u32) as usize, "5".into());
        }
        format!("{} {n}\n{}\n", rng.u32(0..=1), cards.join("\n"))
    }

    fn card(&self, rng: &mut Rng) -> String {
        let [units, weather, clears, _] = self.weights;
        let row = rng.u32(..self.rows);
        match rng.u32(..self.weights.iter().sum::<u32>()) {
            draw if draw < units => format!("1 {} {row}", rng.u32(1..=self.max_power)),
            draw if draw < units + weather => format!("2 {row}"),
            draw if draw < units + weather + clears => "3".into(),
            _ => "4".into(),
        }
    }
}
