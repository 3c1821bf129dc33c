//! The solver beside the reference as the rounds grow, from the input's text to the answer's.

#![allow(dead_code, unused_imports, clippy::duplicate_mod)]

#[path = "../stress/generator.rs"]
mod generator;
#[path = "../stress/reference.rs"]
mod reference;
#[path = "../src/main.rs"]
mod solver;

use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};
use std::io::{BufWriter, Write, sink};
use std::time::Duration;

fn solve(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("rock-paper-scissors");
    group.sampling_mode(SamplingMode::Flat);
    for rounds in [4, 7, 10, 100_000, 1_000_000, 10_000_000] {
        // A third each of wins, losses and draws.
        let input =
            generator::claim(&mut fastrand::Rng::with_seed(1), rounds / 3, rounds / 3, rounds);
        group.bench_function(BenchmarkId::new("solver", rounds), |b| {
            b.iter(|| {
                let answer = solver::answer(&mut io_util::Scanner::new(input.as_bytes())).unwrap();
                writeln!(BufWriter::new(sink()), "{answer}")
            })
        });
        if rounds <= 10 {
            group.bench_function(BenchmarkId::new("reference", rounds), |b| {
                b.iter(|| reference::answer(&input))
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = solve
}
criterion_main!(benches);
