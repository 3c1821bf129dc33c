//! Checks that a pruned block compiles and fits. Each rule has a test in `bundler/src/tests.rs`.

use crate::bundle::{MAIN, with_library, without_checksum};
use crate::like_cargo::assert_same_output;
use crate::sandbox::Sandbox;

#[test]
fn what_is_left_of_macros_and_traits_still_compiles() {
    let solution = "use lib::*;
        struct Own;
        impl Shape for Own { fn sides(&self) -> u8 { 9 } fn corners(&self) -> u8 { 0 } }
        fn main() { print!(\"{} {}\", (Small(1) + Small(2)).double(), 3u8.sides() + Own.sides()); }";
    let sandbox = with_library(solution, "", include_str!("fixtures/macros.rs.txt"));
    assert_same_output(&sandbox);
    let bundled = sandbox.read(MAIN);
    assert!(!bundled.to_lowercase().contains("gone"), "{bundled}");
    for judge in ["hydro", "luogu"] {
        sandbox.verify(&["--judge", judge]).exits(0);
    }
}

/// Makes a problem that reaches `lines` lines of `lib::a::b::table`, each 4 tabs deep in the block.
fn with_table(lines: usize) -> Sandbox {
    let library = format!(
        "pub fn entry() -> &'static str {{ a::b::table::sum(); \"one\n\ttwo\" }}
        mod a {{ pub mod b {{ pub mod table {{\npub fn sum() -> u32 {{\n{}0 }} }} }} }}",
        "let _ = 1;\n".repeat(lines)
    );
    let sandbox = with_library("fn main() { print!(\"{}\", lib::entry()); }", "", &library);
    sandbox.set("judge", "'pta'");
    sandbox
}

#[test]
fn only_a_file_that_is_too_long_loses_its_indentation() {
    let sandbox = with_table(1000);
    sandbox.xtask(&["bundle"]).exits(0);
    assert!(sandbox.read(MAIN).contains("\n\tpub fn entry"));

    let sandbox = with_table(1300);
    assert_same_output(&sandbox);
    assert!(sandbox.read(MAIN).contains("\npub fn entry"));
    sandbox.verify(&["--judge", "kattis"]).exits(0);
}

#[test]
fn the_checksum_gives_way_in_a_file_that_only_just_fits() {
    let sandbox = with_table(1300);
    sandbox.xtask(&["bundle"]).exits(0);
    let bare = without_checksum(&sandbox.read(MAIN));
    let full = " ".repeat(16_000 - bare.len()) + &bare;
    sandbox.write(MAIN, &full);
    sandbox.xtask(&["bundle"]).exits(0).says("Fresh").says("16000 of 16000");

    sandbox.write(MAIN, format!(" {full}"));
    sandbox.xtask(&["bundle"]).exits(0).never_says("too long");
    assert!(sandbox.read(MAIN).contains("let _=1;let _=1;"));
}

#[test]
fn a_file_that_cannot_fit_lists_its_largest_modules() {
    let outcome = with_table(2500).xtask(&["bundle"]);
    outcome.exits(0).says("too long for pta");
    let first = outcome.text.lines().find(|line| line.contains("bytes in")).unwrap();
    assert!(first.ends_with("bytes in lib::a::b::table, from main.rs → entry → sum"), "{first}");
}
