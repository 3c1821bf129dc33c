//! A package of cargo-compete's, and one of its test files.

use crate::judge_crates::give_judge;
use crate::sandbox::{Outcome, Sandbox};
use walkdir::WalkDir;

const OLD: &str = r#"== compete.toml
test-suite = "{{ manifest_dir }}/../cases/{{ contest }}/{{ problem | kebabcase }}.yml"
== Cargo.toml
[workspace]
== my-lib/Cargo.toml
[package]
name = "my-lib"
[lib]
name = "algo"
== my-lib/src/lib.rs
pub const THIRD: f64 = 1.0 / 3.0;
== abc1/Cargo.toml
[package]
name = "abc1"
edition = "2018"
[package.metadata.cargo-compete.bin]
abc1-a = { alias = "a", problem = "https://judge.example/contests/abc1/tasks/a" }
b = { name = "abc1-b", problem = { url = "https://judge.example/contests/abc1/tasks/b" } }
abc1-c = { alias = "c", problem = "https://judge.example/contests/abc1/tasks/c" }
abc1-d = { alias = "d", problem = "https://judge.example/contests/abc1/tasks/d" }
[dependencies]
my-lib.path = "../my-lib"
fastrand = "=1.0.0"
either = "=99.0.0"
unused = "=99.0.0"
== abc1/src/bin/abc1-a.rs
fn main() { println!("{}", algo::THIRD + fastrand::u8(..1) as f64) }
== abc1/src/bin/abc1-b.rs
fn main() { either::f() }
== abc1/src/bin/abc1-c.rs
fn main() {}
== abc1/src/bin/abc1-d.rs
fn main() {}
== abc1/src/bin/scratch.rs
fn main() {}
== cases/abc1/a.yml
type: Batch
timelimit: 2s 500ms
match:
  Float: { relative_error: 1e-4, absolute_error: 1e-4 }
cases:
  - name: sample1
    in: |
      1
    out: |
      0.3333
extend:
  - { type: Text, path: ./a, in: /in/*.txt, out: /out/*.txt }
== cases/abc1/a/in/mine.txt
2
== cases/abc1/a/out/mine.txt
0.33333
== cases/abc1/c.yml
type: [
== cases/abc1/d.yml
type: Batch
match:
  Checker: { cmd: ./check, shell: Bash }
"#;

fn old_workspace() -> Sandbox {
    let old = Sandbox::empty();
    old.unpack("", OLD);
    old
}

fn move_in(sandbox: &Sandbox, old: &Sandbox, folder: &str) -> Outcome {
    sandbox.xtask(&["new", "abc1", "--judge=rich", "--from", old.path(folder).to_str().unwrap()])
}

#[test]
fn each_binary_becomes_a_problem_and_what_is_not_taken_is_named() {
    let sandbox = Sandbox::with("fn main() {}");
    give_judge(&sandbox, "fastrand = '2'");
    let old = old_workspace();
    let count_files = || WalkDir::new(old.path("")).into_iter().count();
    let files = count_files();
    move_in(&sandbox, &old, "").exits(2).says("give one contest's folder");
    move_in(&sandbox, &old, "abc1")
        .exits(2)
        .says("Left out either, which cargo cannot resolve")
        .says("cargo xtask mark unsolved abc1-b\n")
        .says("b.yml: there is no such test file")
        .says("FAULT abc1-c: cannot read")
        .says("cargo xtask add abc1-d checker")
        .says("my-lib: keep it there")
        .says("Left out src/bin/scratch.rs");
    assert_eq!(count_files(), files);
    sandbox.verify(&["abc1-a"]).exits(0).gives("mine AC, sample1 AC");
    let manifest = sandbox.read("crates/abc1-a/Cargo.toml");
    assert!(manifest.contains("= 2500") && manifest.contains("fastrand = \"2\""), "{manifest}");
    assert!(!manifest.contains("99") && !sandbox.read("crates/abc1-b/Cargo.toml").contains("99"));
    let source = sandbox.read("crates/abc1-a/src/main.rs");
    assert!(source.starts_with(&old.read("abc1/src/bin/abc1-a.rs")));

    old.write("cases/abc1/c.yml", "type: Interactive");
    old.write("cases/abc1/a/in/later.txt", "3");
    old.write("abc1/src/bin/abc1-a.rs", "fn main() {}");
    sandbox.xtask(&["set", "abc1-a", "tolerance="]).exits(0);
    move_in(&sandbox, &old, "abc1")
        .exits(0)
        .says("Created crates/abc1-c")
        .says("cargo xtask set abc1-a tolerance=1e-4")
        .says("abc1-a has another main.rs");
    assert!(sandbox.path("testdata/abc1-a/later.in").exists());
    assert_eq!(sandbox.read("crates/abc1-a/src/main.rs"), source);
    assert_eq!(sandbox.xtask(&["list", "abc1"]).stdout.lines().count(), 4);
}

#[test]
fn import_takes_the_cases_of_a_test_file_and_names_its_limits() {
    let sandbox = Sandbox::with("fn main() {}");
    let old = old_workspace();
    sandbox
        .xtask(&["import", "p", old.path("cases/abc1/a.yml").to_str().unwrap()])
        .exits(0)
        .says("cargo xtask set p time-limit-ms=2500 tolerance=1e-4");
    assert_eq!(sandbox.list("testdata/p"), ["mine.ans", "mine.in", "sample1.ans", "sample1.in"]);
}
