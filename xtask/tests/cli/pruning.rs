//! Checks that a pruned block compiles and fits. Each rule has a test in `bundler/src/tests.rs`.

use crate::bundle::{MAIN, with_library};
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
fn a_squeezed_block_keeps_what_a_format_string_names() {
    let library = "const WIDTH: usize = 3;
        pub fn pad(number: u32, width: usize) -> String { format!(\"{:0width$} {number:0WIDTH$}\", number) }";
    let solution = "fn main() { print!(\"{}\", lib::pad(7, 2)); }";
    let sandbox = with_library(solution, "", library);
    sandbox.set("judge", "'pta'");
    let readable = sandbox.xtask(&["bundle", "--print"]).stdout;
    sandbox.write(MAIN, " ".repeat(16_001 - readable.len()) + solution);
    assert_same_output(&sandbox);
    assert!(sandbox.read(MAIN).contains("number:u32,width:usize"));
}

#[test]
fn only_a_file_that_would_be_too_long_is_squeezed() {
    let sandbox = with_table(900);
    sandbox.xtask(&["bundle"]).exits(0);
    let readable = sandbox.read(MAIN);
    assert!(readable.contains("\n\tpub fn entry"));
    let with_length = |length: usize| " ".repeat(length - readable.len()) + &readable;
    sandbox.write(MAIN, with_length(16_000));
    sandbox.xtask(&["bundle"]).exits(0).says("Fresh").says("16000 of 16000");

    // This is over the limit by less than the length of the checksum.
    sandbox.write(MAIN, with_length(16_001));
    assert_same_output(&sandbox);
    let squeezed = sandbox.read(MAIN);
    assert!(squeezed.contains("let _=1;let _=1;") && squeezed.contains("// Checksum"));

    sandbox.write(MAIN, with_length(25_000));
    sandbox.xtask(&["bundle"]).exits(0).says("pta would refuse");
}
