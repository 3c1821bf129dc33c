//! Reads each kind of input from a file with `Scanner`, `Io` and proconio, and prints integers with
//! `Io` and with `writeln!`.

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, criterion_group, criterion_main};
use fastrand::Rng;
use io_util::{Io, Readable, Scanner};
use proconio::source::once::OnceSource;
use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufReader, BufWriter, Result, Write};
use std::time::Duration;

const TOKENS: usize = 2_000_000;
const INPUT: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/tokenize.in");
const OUTPUT: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/tokenize.out");
const BILLION: i64 = 1_000_000_000;

fn group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    group
}

/// Joins `count` random pieces of text, each of which brings its own separator.
fn lines(count: usize, line: impl Fn(&mut Rng) -> String) -> String {
    let mut rng = Rng::with_seed(1);
    (0..count).map(|_| line(&mut rng)).collect()
}

fn compare<T>(
    criterion: &mut Criterion,
    name: &str,
    text: &str,
    scan: impl Fn(&mut Scanner<File>) -> Result<T>,
) where
    T: Readable + proconio::source::Readable<Output = T>,
{
    fs::write(INPUT, text).unwrap();
    let tokens = 0..text.split_whitespace().count();
    let mut group = group(criterion, name);
    // `OnceSource` is behind `input_once!`, and is the faster of proconio's two readers.
    group.bench_function("proconio", |b| {
        b.iter(|| {
            let mut source = OnceSource::new(BufReader::new(File::open(INPUT).unwrap()));
            tokens
                .clone()
                .for_each(|_| drop(black_box(proconio::read_value!(from &mut source, T))));
        })
    });
    group.bench_function("Scanner", |b| {
        b.iter(|| {
            let mut input = Scanner::new(File::open(INPUT).unwrap());
            tokens.clone().for_each(|_| drop(black_box(scan(&mut input).unwrap())));
        })
    });
    group.bench_function("Io", |b| {
        b.iter(|| {
            let mut io = Io::files(INPUT, "-");
            tokens.clone().for_each(|_| drop(black_box(io.read::<T>())));
        })
    });
}

fn read(c: &mut Criterion) {
    let signed = lines(TOKENS, |rng| format!("{}\n", rng.i64(-BILLION..=BILLION)));
    compare::<i64>(c, "signed", &signed, |input| input.int("it"));
    compare::<i64>(c, "int_in", &signed, |input| input.int_in(-BILLION..=BILLION, "it"));

    let vertex = |rng: &mut Rng| rng.usize(1..=200_000);
    let edges = lines(TOKENS / 2, |rng| format!("{} {}\n", vertex(rng), vertex(rng)));
    compare::<usize>(c, "edges", &edges, |input| input.int("it"));
    compare::<usize>(c, "crlf", &edges.replace('\n', "\r\n"), |input| input.int("it"));

    let text = lines(TOKENS, |rng| format!("{}\n", rng.u64(..)));
    compare::<u64>(c, "u64", &text, |input| input.int("it"));
    let text = lines(TOKENS, |rng| format!("{}\n", rng.i128(..)));
    compare::<i128>(c, "i128", &text, |input| input.int("it"));
    let text = lines(TOKENS, |rng| format!("{} ", rng.u32(..10)));
    compare::<u32>(c, "digits", &text, |input| input.int("it"));
    let text = lines(TOKENS, |rng| format!("{:.6}\n", rng.f64() * 2000.0 - 1000.0));
    compare::<f64>(c, "floats", &text, |input| input.parse("it"));

    let word = |rng: &mut Rng, len, letters: &[char]| {
        (0..len).map(|_| letters[rng.usize(..letters.len())]).chain(['\n']).collect()
    };
    for (name, count, lengths, letters) in [
        ("words", TOKENS, 1..=20, Vec::from_iter('a'..='z')),
        ("chinese", TOKENS, 1..=5, Vec::from_iter('一'..='龥')),
        ("grid", 1000, 1000..=1000, vec!['.', '#']),
    ] {
        let text = lines(count, |rng| {
            let len = rng.usize(lengths.clone());
            word(rng, len, &letters)
        });
        compare::<String>(c, name, &text, |input| input.parse("it"));
    }
}

fn print(criterion: &mut Criterion) {
    let mut rng = Rng::with_seed(1);
    for (name, range) in [
        ("print-signed", -BILLION..=BILLION),
        ("print-positive", 0..=BILLION),
        ("print-digits", 0..=9),
        ("print-i64", i64::MIN..=i64::MAX),
    ] {
        let values: Vec<i64> = (0..1_000_000).map(|_| rng.i64(range.clone())).collect();
        let mut group = group(criterion, name);
        group.bench_function("writeln", |b| {
            b.iter(|| {
                let mut output = BufWriter::new(File::create(OUTPUT).unwrap());
                values.iter().for_each(|value| writeln!(output, "{value}").unwrap());
            })
        });
        group.bench_function("Io", |b| {
            b.iter(|| {
                let mut io = Io::files("-", OUTPUT);
                values.iter().for_each(|value| io.print(value));
            })
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = read, print
}
criterion_main!(benches);
