//! The solver beside the reference as the hands grow, and on the slowest legal deal known.

#![allow(dead_code, unused_imports, clippy::duplicate_mod)]

#[path = "../stress/generator.rs"]
mod generator;
#[path = "../stress/reference.rs"]
mod reference;
#[path = "../src/main.rs"]
mod solver;

use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};
use std::time::Duration;

const SLOWEST: &str = "AAAAAAA3AA5A6A5AAAAAAAAAAAAA6A\nAKAAAAAAAKAAAAAAA3QAAAAAAAAAAA\n";

fn solve(criterion: &mut Criterion) {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut twenty =
        |cards| (0..20).map(|_| generator::deal(&mut rng, [cards; 2], 13, 0)).collect();
    let sets: [(&str, Vec<String>); 5] = [
        ("10", twenty(10)),
        ("30", twenty(30)),
        ("100", twenty(100)),
        ("300", twenty(300)),
        ("slowest", vec![SLOWEST.into()]),
    ];

    let mut group = criterion.benchmark_group("la-ma-che");
    group.sampling_mode(SamplingMode::Flat);
    for (name, deals) in &sets {
        let solver =
            |deal: &String| solver::answer(&mut io_util::Scanner::new(deal.as_bytes())).unwrap();
        let reference = |deal: &String| reference::answer(deal);
        group.bench_function(BenchmarkId::new("solver", name), |b| {
            b.iter(|| deals.iter().map(solver).collect::<Vec<_>>())
        });
        group.bench_function(BenchmarkId::new("reference", name), |b| {
            b.iter(|| deals.iter().map(reference).collect::<Vec<_>>())
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = solve
}
criterion_main!(benches);
