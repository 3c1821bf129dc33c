//! Prints the waits of a round, each as a multiple of cargo-compete's, or of what it cannot do without.
//!
//! Run it with `cargo bench -p xtask --profile dev`, since `cargo xtask` is a `dev` build. It needs
//! bash, and installs cargo-compete in the target folder. Each ratio is the median of pairs that ran
//! one after the other.

mod peer;
#[allow(dead_code)]
#[path = "../../tests/cli/sandbox.rs"]
mod sandbox;
mod watcher;

use sandbox::{Sandbox, run};
use std::time::Instant;
use watcher::Watcher;

const PAIRS: usize = 15;
/// This many cases or stress runs make one measurement.
const RUNS: usize = 1000;
const MAIN: &str = "crates/p/src/main.rs";

/// Each solution adds up its input and `EXTRA`, so it is right if that is 0.
const WITH_IO: &str = "fn main() {
    let mut io = io_util::Io::new();
    let n = io.read();
    let mut a: Vec<i64> = io.vec(n);
    a.sort();
    io.print(a.iter().sum::<i64>() + EXTRA);
}";
const WITH_AC_LIBRARY: &str = "use ac_library::{FenwickTree, ModInt998244353 as Mint};
fn main() {
    let mut io = io_util::Io::new();
    let n = io.read();
    let mut tree = FenwickTree::new(n, Mint::new(0));
    (0..n).for_each(|i| tree.add(i, Mint::new(io.read::<i64>())));
    io.print((tree.sum(..) + EXTRA).val());
}";
const WITH_LARGE_LIBRARY: &str = "fn main() {
    let mut io = io_util::Io::new();
    let n = io.read();
    let table = large::part_7::Table::new(io.vec::<i64>(n));
    io.print(table.sum_3() + EXTRA);
}";
const TINY: &str =
    "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }";

fn main() {
    let rivals = peer::Rivals::new();
    report("test to WA, beside cargo compete test", rivals.test(false));
    report("save to WA, beside the same", rivals.save_to_wa());
    report("test to green, beside cargo compete test --release", rivals.test(true));
    for (library, sandbox, source) in [
        ("Io", with_dependency(""), WITH_IO),
        ("ac-library-rs", with_dependency("ac-library-rs = '0.2'"), WITH_AC_LIBRARY),
        ("a library of 500 kB", with_large_library(), WITH_LARGE_LIBRARY),
    ] {
        for (verdict, is_right) in [("WA", false), ("green", true)] {
            let wait = format!("save to {verdict} with {library}, beside rustc -O");
            report(&wait, save(&sandbox, source, is_right));
        }
    }
    report("each further case of verify", further_case());
    report("one stress run", stress_run());
}

fn report(wait: &str, mut ratios: Vec<f64>) {
    ratios.sort_by(f64::total_cmp);
    println!("{wait:56}{:.2}  ({:.2} to {:.2})", ratios[PAIRS / 2], ratios[0], ratios[PAIRS - 1]);
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn xtask(sandbox: &Sandbox, args: &[&str]) -> f64 {
    seconds(|| assert_eq!(sandbox.xtask(args).status, 0))
}

fn bash(sandbox: &Sandbox, script: &str) -> f64 {
    seconds(|| assert_eq!(run(&mut sandbox.command("bash", &["-c", script])).status, 0))
}

fn rustc(sandbox: &Sandbox, file: &str, binary: &str) -> f64 {
    let mut rustc = sandbox.command("rustc", &["--edition=2021", "-O", "-o", binary]);
    seconds(|| assert_eq!(run(rustc.arg(sandbox.path(file))).status, 0))
}

/// The tests' default judge does not optimise, and a contestant's does.
fn optimised(source: &str) -> Sandbox {
    let sandbox = Sandbox::with(source);
    sandbox.set("judge", "'codeforces'");
    sandbox
}

fn with_dependency(dependency: &str) -> Sandbox {
    let sandbox = optimised(WITH_IO);
    let dependencies = format!("[dependencies]\n{dependency}\n");
    sandbox.replace("crates/p/Cargo.toml", "[dependencies]\n", &dependencies);
    run(sandbox.command("cargo", &["fetch"]).env_remove("CARGO_NET_OFFLINE"));
    sandbox.case("sample-1", "3\n1 2 3\n", "6\n");
    sandbox.case("sample-2", "1\n5\n", "5\n");
    sandbox
}

/// Saves a text whose lines have moved, and keeps the block, as an editor would.
fn edit(sandbox: &Sandbox, source: &str, is_right: bool) {
    let old = sandbox.read(MAIN);
    let block = old.find("\n// BEGIN").map_or("", |start| &old[start..]);
    let source = source.replace("EXTRA", if is_right { "0" } else { "1" });
    let comments = format!("// {:?}\n", Instant::now()).repeat(old.lines().count() % 20 + 1);
    sandbox.write(MAIN, format!("{comments}{source}\n{block}"));
}

fn save(sandbox: &Sandbox, source: &str, is_right: bool) -> Vec<f64> {
    edit(sandbox, source, is_right);
    let mut watcher = Watcher::start(sandbox.xtask_command(&["test", "p", "--watch"]));
    let verdict = if is_right { "2 passed" } else { " WA " };
    let pair = |_| {
        let bare = rustc(sandbox, MAIN, "bare");
        watcher.time(verdict, || edit(sandbox, source, is_right)) / bare
    };
    (0..PAIRS).map(pair).collect()
}

fn with_large_library() -> Sandbox {
    let sandbox = with_dependency("large.path = '../large'");
    sandbox.write("crates/large/Cargo.toml", "[package]\nname = 'large'\nedition = '2021'\n");
    let methods = (0..20).map(|number| {
        format!(
            "    /// Adds up the items.\n    pub fn sum_{number}(&self) -> T {{\n        \
             self.items.iter().fold(T::default(), |sum, &item| sum + item)\n    }}\n"
        )
    });
    let part = format!(
        "use std::ops::Add;\npub struct Table<T> {{ items: Vec<T> }}\n\
         impl<T: Copy + Default + Add<Output = T>> Table<T> {{\n\
         pub fn new(items: Vec<T>) -> Self {{ Self {{ items }} }}\n{}}}\n",
        methods.collect::<String>()
    );
    let mut modules = String::new();
    for number in 0..500_000 / part.len() {
        sandbox.write(format!("crates/large/src/part_{number}.rs"), &part);
        modules += &format!("pub mod part_{number};\n");
    }
    sandbox.write("crates/large/src/lib.rs", modules);
    sandbox
}

fn further_case() -> Vec<f64> {
    let sandbox = optimised(TINY);
    (0..=RUNS).for_each(|number| sandbox.case(&number.to_string(), "1\n", "1\n"));
    rustc(&sandbox, MAIN, "solver");
    xtask(&sandbox, &["verify"]);
    let script = "for input in ../testdata/p/*.in; do ./solver < $input > /dev/null; done";
    let pair = |_| {
        let further = xtask(&sandbox, &["verify"]) - xtask(&sandbox, &["verify", "--case=0"]);
        further / bash(&sandbox, script)
    };
    (0..PAIRS).map(pair).collect()
}

fn stress_run() -> Vec<f64> {
    let sandbox = optimised(TINY);
    let generator = "fn main() { println!(\"{}\", std::env::args().nth(1).unwrap()) }";
    for (role, source) in [("generator", generator), ("reference", TINY)] {
        let file = format!("crates/p/stress/{role}.rs");
        sandbox.write(&file, source);
        rustc(&sandbox, &file, role);
    }
    rustc(&sandbox, MAIN, "solver");
    let stress = |runs: usize| xtask(&sandbox, &["stress", &format!("--runs={runs}")]);
    stress(1);
    let script = format!(
        "for seed in $(seq {RUNS}); do ./generator $seed 1 > in; ./solver < in > out; \
         ./reference < in > answer; cmp out answer; done"
    );
    (0..PAIRS).map(|_| (stress(RUNS + 1) - stress(1)) / bash(&sandbox, &script)).collect()
}
