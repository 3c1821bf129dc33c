//! Tests which problems a command takes, in a workspace that has grown.

use crate::sandbox::{Outcome, PUPPET, Sandbox};
use std::fs::File;
use std::time::{Duration, SystemTime};

/// Makes problems that were edited in this order. Each passes its one case under `--program cat`.
fn with_problems(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (age, name) in (1..).zip(names.iter().rev()) {
        sandbox.add_problem(name, "fn main() { io_util::run(|_| Ok(1)) }");
        let main_rs = format!("crates/{name}/src/main.rs");
        let file = File::open(sandbox.path(main_rs)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(60 * age)).unwrap();
        sandbox.write(format!("testdata/{name}/1.in"), "1");
        sandbox.write(format!("testdata/{name}/1.ans"), "1");
    }
    sandbox
}

fn verify(sandbox: &Sandbox, args: &[&str]) -> Outcome {
    sandbox.verify(&[&["--program", "cat"], args].concat())
}

fn problems_run(outcome: &Outcome) -> String {
    let cases = outcome.json()["cases"].as_array().unwrap().clone();
    cases.iter().map(|case| case["problem"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_letter_is_of_the_contest_that_was_edited_last() {
    let sandbox = with_problems(&["cf1-a", "cf1-b", "cf2-a"]);
    assert_eq!(problems_run(&verify(&sandbox, &["cf1"])), "cf1-a cf1-b");
    assert_eq!(problems_run(&verify(&sandbox, &["../testdata/cf1-b/"])), "cf1-b");
    sandbox.xtask(&["bundle", "cf1-b"]).exits(0).says("Bundled");
    assert_eq!(problems_run(&verify(&sandbox, &["a"])), "cf2-a", "a new block is no edit");
    sandbox.write("crates/cf1-b/src/main.rs", "");
    assert_eq!(problems_run(&verify(&sandbox, &["a"])), "cf1-a");
    verify(&sandbox, &["z"]).exits(2).says("there is no problem `z`");
    sandbox.xtask(&["add", "cf1", "checker"]).exits(2).says("a whole contest");
}

#[test]
fn an_unsolved_problem_is_left_out_until_it_is_named_or_opened() {
    let sandbox = with_problems(&["cf1-a", "cf1-b"]);
    sandbox.xtask(&["mark", "unsolved", "b"]).exits(0);
    sandbox.xtask(&["mark", "accepted", "cf1"]).exits(0);
    let outcome = sandbox.verify(&[]);
    assert_eq!(outcome.exits(0).gives("1 AC").says("1 unsolved").json()["unsolved"], 1);

    // Its block is stale, and the compiler's errors only follow from that.
    sandbox.verify(&["b"]).exits(1).says("is stale").never_says("error");
    sandbox.xtask(&["mark", "open", "cf1"]).exits(0);
    assert_eq!(problems_run(&verify(&sandbox, &[])), "cf1-a cf1-b");
}

#[test]
fn mark_keeps_the_manifest_as_it_was_written() {
    let sandbox = Sandbox::with("fn main() {}");
    let manifest = format!("\u{feff}# Mine.\n{}", sandbox.read("crates/p/Cargo.toml"));
    let manifest = manifest.replace('\n', "\r\n");
    sandbox.write("crates/p/Cargo.toml", &manifest);
    sandbox.xtask(&["mark", "accepted", "p"]).exits(0);
    sandbox.xtask(&["mark", "unsolved", "p"]).exits(0);
    verify(&sandbox, &[]).exits(0).says("1 unsolved");
    sandbox.xtask(&["mark", "open", "p"]).exits(0);
    assert_eq!(sandbox.read("crates/p/Cargo.toml"), manifest);
}

#[test]
fn among_many_problems_a_passing_one_takes_one_line() {
    let names: Vec<String> = (1..=11).map(|number| format!("p{number}")).collect();
    let sandbox = with_problems(&names.iter().map(String::as_str).collect::<Vec<_>>());
    let report = sandbox.xtask(&["verify", "--program", "cat"]).exits(0).stdout.clone();
    assert_eq!(report.lines().count(), 13, "{report}");

    sandbox.write("testdata/p7/1.ans", "2");
    sandbox.write("testdata/renamed/1.in", "");
    let outcome = verify(&sandbox, &[]);
    outcome.exits(1).says("p7: p7, judged as").says("- 2").never_says("p8: p8");
    outcome.says("testdata/renamed has no problem");
}

#[test]
fn verbose_shows_everything() {
    let sandbox = Sandbox::with(PUPPET);
    let lines: String = (1..=9000).map(|number| format!("line {number}\n")).collect();
    sandbox.case("a", format!("echo-twice\n{lines}"), "other");
    sandbox.verify(&[]).never_says("line 4500\n");
    let outcome = sandbox.verify(&["--verbose"]);
    assert_eq!(outcome.text.matches("line 4500\n").count(), 3, "input, output and stderr");
}

#[test]
fn list_set_and_add_follow_the_same_names() {
    let sandbox = with_problems(&["checker", "cf1-a", "cf1-b"]);
    sandbox.xtask(&["mark", "unsolved", "a"]).exits(0);
    sandbox.xtask(&["set", "title=Two words", "judge=pta"]).exits(0).says("for cf1-b");
    let manifest = sandbox.read("crates/cf1-a/Cargo.toml");
    sandbox.xtask(&["set", "a", "title=New", "tolerance=2"]).exits(2).says("left as it was");
    assert_eq!(sandbox.read("crates/cf1-a/Cargo.toml"), manifest);
    assert_eq!(
        sandbox.xtask(&["list", "cf1"]).exits(0).stdout,
        "cf1-a  unsolved  default  1 case     cf1-a\ncf1-b  open      pta      1 case     Two words\n"
    );
    sandbox.xtask(&["add", "checker"]).exits(0).says("crates/cf1-b/stress/checker.rs");
    sandbox
        .xtask(&["add", "checker", "reference"])
        .exits(0)
        .says("crates/checker/stress/reference.rs");
    sandbox.xtask(&["add", "a"]).exits(2).says("and not `a`");
}
