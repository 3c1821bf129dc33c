//! Which text each command runs, and which commands write it.

use crate::bundle::{MAIN, with_library};
use crate::sandbox::{Outcome, Sandbox};

const LIBRARY: &str = "crates/lib/src/lib.rs";
const SOLUTION: &str = "fn main() { print!(\"{}\", lib::N) }\n";

/// Makes a problem whose block prints 1, while its library and its answer have moved on to 2.
fn stale() -> Sandbox {
    let sandbox = with_library(SOLUTION, "", "pub const N: u8 = 1;");
    sandbox.xtask(&["bundle"]).exits(0);
    sandbox.replace(LIBRARY, "1", "2");
    sandbox.case("a", "", "2");
    sandbox
}

fn stress(sandbox: &Sandbox) -> Outcome {
    sandbox.xtask(&["stress", "--runs=2", "--reference=echo 2", "--generator=echo"])
}

#[test]
fn only_verify_judges_the_file_on_disk_and_only_test_writes_the_other() {
    let sandbox = stale();
    let before = sandbox.read(MAIN);
    sandbox.verify(&[]).exits(1).gives("a WA").says("is stale");
    sandbox.verify(&["--fresh"]).exits(0).gives("a AC");
    assert_eq!(sandbox.xtask(&["run"]).exits(0).stdout, "2");
    stress(&sandbox).exits(0).says("2 runs agreed");
    assert_eq!(sandbox.read(MAIN), before);

    sandbox.xtask(&["test"]).exits(0).says("Bundled");
    sandbox.verify(&[]).exits(0);
}

#[test]
fn a_frozen_block_is_never_stale_and_is_rewritten_only_by_name() {
    let sandbox = stale();
    let submitted = sandbox.read(MAIN);
    sandbox.xtask(&["mark", "accepted", "p"]).exits(0).says("is stale").says("bundle p");
    let way_on = "`cargo xtask bundle p` writes it";
    sandbox.verify(&[]).exits(1).gives("a WA").never_says("stale").says(way_on);
    sandbox.xtask(&["test"]).says(way_on);
    for args in [&["bundle"][..], &["bundle", "--check"], &["bundle", "--check", "p"]] {
        sandbox.xtask(args).exits(0).says("Frozen crates/p/src/main.rs").never_says("Fresh");
    }
    for args in [&["test"][..], &["test", "p"], &["verify", "--fresh"]] {
        sandbox.xtask(args).exits(0).says("1 passed");
    }
    stress(&sandbox).exits(0);
    let printed = sandbox.xtask(&["bundle", "--print"]).stdout;
    assert_eq!(sandbox.read(MAIN), submitted);

    sandbox.xtask(&["bundle", "p"]).exits(0).says("Bundled");
    assert_eq!(sandbox.read(MAIN), printed);
    sandbox.xtask(&["test"]).exits(0).never_says("Frozen");
    sandbox.verify(&[]).exits(0);
}

#[test]
fn fresh_shows_what_a_library_has_broken_and_proposes_nothing() {
    let sandbox = with_library(SOLUTION, "", "pub const N: u8 = 1;");
    sandbox.case("a", "", "1");
    // The file has no block yet, so it is given one.
    sandbox.xtask(&["mark", "accepted", "p"]).exits(0).says("Bundled").never_says("stale");
    sandbox.replace(LIBRARY, "1", "2");
    sandbox.verify(&[]).exits(0).never_says("Frozen");
    sandbox.verify(&["--fresh"]).exits(1).gives("a WA").says("verify p --case a --fresh");

    std::fs::remove_file(sandbox.path("testdata/p/a.ans")).unwrap();
    sandbox.verify(&["--fresh"]).gives("a NEW");
    assert_eq!(sandbox.list("testdata/p"), ["a.in"]);
    sandbox.replace(LIBRARY, "N", "M");
    sandbox.verify(&["--fresh"]).exits(1).gives("a CE");
}

#[test]
#[cfg(unix)]
fn what_is_copied_or_sent_of_an_accepted_problem_is_the_fresh_text() {
    let sandbox = stale();
    let xtask = |args| crate::sandbox::run(&mut crate::watch::with_clipboard(&sandbox, args));
    sandbox.xtask(&["mark", "accepted", "p"]).exits(0);
    let submitted = sandbox.read(MAIN);
    xtask(&["test", "--copy"]).exits(0).says("Copied");
    assert!(sandbox.read("clipboard").contains("N: u8 = 2"));

    let profile = "submit = 'cp {file} sent'\n";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + profile);
    xtask(&["submit"]).exits(2).says("p is accepted already").says("cargo xtask submit p");
    sandbox.case("a", "", "3");
    xtask(&["submit", "p"]).exits(1);
    assert!(sandbox.read(MAIN) == submitted && !sandbox.path("sent").exists());
    sandbox.case("a", "", "2");
    xtask(&["submit", "p"]).exits(0).says("Bundled");
    assert_eq!(sandbox.read("sent"), sandbox.read("clipboard"));
}

#[test]
fn check_fails_exactly_where_bundle_would_write_or_fail() {
    // Only type inference leads to `Mark`, so the first solution needs the whole library.
    let library = "pub trait Marked<T> { fn three(&self) -> u8 { 3 } }
        pub struct Mark; impl Marked<Mark> for u8 {}";
    let sandbox = with_library("use lib::*; fn main() { 0u8.three(); }", "", library);
    let check = || sandbox.xtask(&["bundle", "--check"]);
    sandbox.xtask(&["bundle"]).exits(0).says("go in whole");
    check().exits(0).says("Fresh");

    sandbox.case("a", "", "");
    sandbox.verify(&["--fresh"]).exits(0).says("go in whole");
    sandbox.replace(MAIN, "three();", "three(); typo;");
    sandbox.verify(&[]).gives("a CE").says("`typo`").never_says("stale");

    sandbox.replace(MAIN, "0u8.three(); typo;", "let _ = Mark;");
    check().exits(1).says("is stale");
    sandbox.xtask(&["bundle"]).exits(0).says("Bundled");
    check().exits(0).says("Fresh");

    sandbox.replace(MAIN, "let _ =", "let _: u8 =");
    for outcome in [check(), sandbox.xtask(&["bundle"])] {
        outcome.exits(1).says("mismatched types").never_says("Fresh");
    }
}

#[test]
fn a_file_that_compiles_is_frozen_as_it_is_even_if_we_find_it_too_long() {
    let sandbox = stale();
    let submitted = " ".repeat(70_000) + &sandbox.read(MAIN);
    sandbox.write(MAIN, &submitted);
    sandbox.xtask(&["mark", "accepted", "p"]).exits(0).says("is stale");
    assert_eq!(sandbox.read(MAIN), submitted);
}

#[test]
fn a_block_that_cannot_be_made_fails_a_check_and_is_no_wrong_call() {
    let sandbox = stale();
    sandbox.write(LIBRARY, "pub const N: usize = include_str!(\"lib.rs\").len();");
    let check = sandbox.xtask(&["bundle", "--check"]);
    for outcome in [check, sandbox.verify(&[]), sandbox.verify(&["--fresh"]), stress(&sandbox)] {
        outcome.exits(1).says("calls `include_str!`");
    }
}

#[test]
fn an_error_in_a_part_of_a_library_that_is_not_used_hides_no_typo() {
    let library = "pub const N: u8 = 1; pub fn unused() -> u8 { \"text\" }";
    let sandbox = with_library("fn main() { lib::N.typo(); }", "", library);
    sandbox.xtask(&["bundle"]).exits(1).says("`typo`").never_says("text").never_says("hint");
}
