//! Sums five million signed integers, one a line, with `io-util`, proconio and `std`.

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use proconio::source::once::OnceSource;
use std::io::read_to_string;

const TOKENS: u64 = 5_000_000;

fn with_io_util(bytes: &[u8]) -> i64 {
    let mut input = io_util::Scanner::new(bytes);
    (0..TOKENS).map(|_| input.int::<i64>("an integer").unwrap()).sum()
}

/// `OnceSource` is what proconio puts over standard input in a release build.
fn with_proconio(bytes: &[u8]) -> i64 {
    let mut source = OnceSource::new(bytes);
    (0..TOKENS).map(|_| proconio::read_value!(from &mut source, i64)).sum()
}

fn with_std(bytes: &[u8]) -> i64 {
    let text = read_to_string(bytes).unwrap();
    text.split_ascii_whitespace().map(|token| token.parse::<i64>().unwrap()).sum()
}

fn tokenize(criterion: &mut Criterion) {
    let mut rng = fastrand::Rng::with_seed(1);
    let values: Vec<i64> = (0..TOKENS).map(|_| rng.i64(-1_000_000_000..=1_000_000_000)).collect();
    let text: String = values.iter().map(|value| format!("{value}\n")).collect();
    let sum: i64 = values.iter().sum();

    let mut group = criterion.benchmark_group("tokenize");
    group.throughput(Throughput::Elements(TOKENS)).sample_size(10);
    group.sampling_mode(SamplingMode::Flat);
    let bytes = text.as_bytes();
    group.bench_function("io-util", |b| b.iter(|| assert_eq!(with_io_util(bytes), sum)));
    group.bench_function("proconio", |b| b.iter(|| assert_eq!(with_proconio(bytes), sum)));
    group.bench_function("std", |b| b.iter(|| assert_eq!(with_std(bytes), sum)));
}

criterion_group!(benches, tokenize);
criterion_main!(benches);
