//! One AtCoder solution in a workspace of ours and in one of cargo-compete's, each called as a user would.

use crate::sandbox::{Sandbox, run};
use crate::watcher::Watcher;
use crate::{PAIRS, seconds};
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const VERSION: &str = "0.10.7";
const URL: &str = "https://atcoder.jp/contests/abc999/tasks/abc999_a";
const OUR_MAIN: &str = "ours/crates/abc999-a/src/main.rs";
const PEER_MAIN: &str = "peer/src/bin/a.rs";

/// It prints the prefix sums of the sorted input plus `EXTRA`, so it is right if that is 0.
const SOLUTION: &str = r#"use ac_library::{FenwickTree, ModInt998244353 as Mint};
use itertools::Itertools;
use proconio::input;
fn main() {
    input! { n: usize, a: [i64; n] }
    let mut tree = FenwickTree::new(n, Mint::new(0));
    for (i, &x) in a.iter().sorted().enumerate() {
        tree.add(i, Mint::new(x));
    }
    println!("{}", (1..=n).map(|i| tree.sum(..i) + EXTRA).join(" "));
}"#;
const CASES: [(&str, &str); 2] = [("3 3 1 2", "1 3 6"), ("1 5", "5")];

const PEER_FILES: &str = r#"== compete.toml
test-suite = "{{ manifest_dir }}/testcases/{{ bin_alias }}.yml"
[template]
src = ""
== Cargo.toml
[package]
name = "abc999"
version = "0.1.0"
edition = "2021"
[package.metadata.cargo-compete.bin]
abc999-a = { alias = "a", problem = "URL" }
[[bin]]
name = "abc999-a"
path = "src/bin/a.rs"
[dependencies]
ac-library-rs = "=0.2.0"
itertools = "=0.14.0"
proconio = { version = "=0.5.0", features = ["derive"] }
"#;

pub struct Rivals {
    sandbox: Sandbox,
    peer_folder: PathBuf,
}

impl Rivals {
    pub fn new() -> Self {
        let rivals = Self { sandbox: Sandbox::empty(), peer_folder: install_peer() };
        let sandbox = &rivals.sandbox;
        sandbox.unpack("peer", &PEER_FILES.replace("URL", URL));
        run(&mut rivals.command("peer", "xtask init ../ours")).exits(0);
        run(&mut rivals.command("ours", "xtask new abc999-a --judge atcoder")).exits(0);
        let mut suite = "type: Batch\ntimelimit: 2s\nmatch: Lines\ncases:\n".to_string();
        for (number, (input, answer)) in CASES.iter().enumerate() {
            suite += &format!("- {{ in: \"{input}\\n\", out: \"{answer}\\n\" }}\n");
            sandbox.write(format!("ours/testdata/abc999-a/{number}.in"), input);
            sandbox.write(format!("ours/testdata/abc999-a/{number}.ans"), answer);
        }
        sandbox.write("peer/testcases/a.yml", suite);
        rivals
    }

    /// Compares the whole of `test`. Only a release build of the peer's is what the judge runs.
    pub fn test(&self, is_right: bool) -> Vec<f64> {
        let pair = |_| {
            let peer = self.test_peer(is_right);
            self.edit(OUR_MAIN, is_right);
            let mut test = self.command("ours", "cargo xtask test a");
            let summary = if is_right { "2 passed" } else { "2 failed" };
            seconds(|| assert!(run(&mut test).text.contains(summary))) / peer
        };
        // The first pair builds the libraries.
        (0..=PAIRS).map(pair).collect::<Vec<_>>().split_off(1)
    }

    pub fn save_to_wa(&self) -> Vec<f64> {
        self.edit(OUR_MAIN, false);
        let mut watcher = Watcher::start(self.command("ours", "cargo xtask test a --watch"));
        let pair = |_| {
            let peer = self.test_peer(false);
            watcher.time(" WA ", || self.edit(OUR_MAIN, false)) / peer
        };
        (0..PAIRS).map(pair).collect()
    }

    fn test_peer(&self, is_right: bool) -> f64 {
        self.edit(PEER_MAIN, is_right);
        let (flag, verdict) =
            if is_right { ("--release", "Accepted") } else { ("--debug", "Wrong Answer") };
        let mut test = self.command("peer", &format!("cargo compete test a {flag}"));
        seconds(|| assert!(run(&mut test).text.contains(verdict)))
    }

    /// Saves a text whose lines have moved, so that no build of either tool has seen it.
    fn edit(&self, path: &str, is_right: bool) {
        let solution = SOLUTION.replace("EXTRA", if is_right { "0" } else { "1" });
        let lines =
            std::fs::read_to_string(self.sandbox.path(path)).map_or(0, |old| old.lines().count());
        let comments = format!("// {:?}\n", Instant::now()).repeat(lines % 20 + 1);
        self.sandbox.write(path, comments + &solution);
    }

    /// Starts a command with the user's own `PATH`, on which cargo and rustc may be rustup's proxies.
    fn command(&self, folder: &str, line: &str) -> Command {
        let mut folders = vec![
            Path::new(env!("CARGO_BIN_EXE_xtask")).with_file_name(""),
            self.peer_folder.clone(),
        ];
        folders.extend(env::split_paths(&env::var_os("PATH").unwrap()));
        let words: Vec<&str> = line.split(' ').collect();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(self.sandbox.path(folder));
        command.env("PATH", env::join_paths(folders).unwrap());
        command.env_remove("CARGO_TARGET_DIR").env_remove("LD_LIBRARY_PATH");
        command
    }
}

/// Installs cargo-compete inside the target folder, unless it is there already.
fn install_peer() -> PathBuf {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cargo-compete");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["install", "cargo-compete", "--locked", "--version", VERSION, "--root"]).arg(&root);
    assert!(cargo.status().unwrap().success());
    root.join("bin")
}
