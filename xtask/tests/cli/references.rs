//! Helpers are checked before they are believed.
#![cfg(unix)]

use crate::sandbox::{Outcome, Sandbox};

const ECHO: &str =
    "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }";

fn stress(sandbox: &Sandbox, flags: &[&str]) -> Outcome {
    sandbox.xtask(&[&["stress", "--runs=3", "--generator=printf '%.0s%s\\n'"], flags].concat())
}

#[test]
fn a_reference_that_fails_an_official_case_stops_stress() {
    let sandbox = Sandbox::with(ECHO);
    sandbox.case("sample-1", "1001\n", "1001\n");
    sandbox.case("secret", "100002\n", "100002\n");
    for (on_large, mistake) in [
        ("1001) echo 5", Some("disagrees with the official answer to `sample-1`")),
        ("1001) exit 101", Some("exited with status 101 on the official case `sample-1`")),
        ("1001) exit 3;; 100002) echo 5", Some("official answer to `secret`")),
        ("1001) while :; do :; done", None),
        ("100002) exit 101", None),
    ] {
        let script = format!("read n; case $n in {on_large};; *) echo $n; esac");
        sandbox.helper("reference", "testlib", &script);
        sandbox.hurry("reference");
        let outcome = stress(&sandbox, &[]);
        match mistake {
            Some(message) => outcome.exits(2).says(message),
            None => outcome.exits(0),
        };
    }
    assert_eq!(sandbox.list("testdata/p").len(), 4);
}

#[test]
fn a_wrong_reference_confirms_no_snapshot() {
    let sandbox = Sandbox::with(ECHO);
    sandbox.write("crates/p/stress/reference.rs", "fn main() { println!(\"0\") }");
    stress(&sandbox, &[]).exits(1).says("Saved");
    sandbox.verify(&[]).says("the reference contradicts the solver");

    sandbox.case("sample", "7\n", "7\n");
    let unchecked = "unchecked: the reference disagrees with the official answer to `sample`";
    sandbox.verify(&[]).gives("sample AC, stress-1 WA").says(unchecked);
    sandbox.xtask(&["review", "--accept"]).exits(0).says(unchecked);
    sandbox.verify(&[]).exits(0);
}

#[test]
fn a_checker_decides_whether_the_reference_is_right() {
    let sandbox = Sandbox::with(ECHO);
    sandbox.case("sample", "7\n", "1\n");
    sandbox.helper("checker", "testlib", "[ $(cat \"$2\") -gt 0 ]");
    stress(&sandbox, &["--reference=echo 2"]).exits(0);
    stress(&sandbox, &["--reference=echo 0"])
        .exits(2)
        .says("`sample`")
        .says("it said:\n        │ 0");
}

#[test]
fn an_illegal_input_stops_stress_though_the_programs_agree() {
    let sandbox = Sandbox::with(ECHO);
    sandbox.helper("validator", "testlib", "read n; [ $n -lt 100 ]");
    for mode in ["--reference=cat", "--alone"] {
        stress(&sandbox, &[mode]).exits(2).says("an input that the validator refuses");
    }
}

#[test]
fn what_alone_saves_is_held_only_to_the_limits() {
    let sandbox = Sandbox::with("fn main() { panic!() }");
    stress(&sandbox, &["--alone"]).exits(1).says("Saved");
    sandbox.verify(&[]).gives("stress-1 RE");
    sandbox.write("crates/p/src/main.rs", ECHO);
    sandbox.verify(&[]).exits(0).gives("stress-1 RAN");
    sandbox.write("testdata/p/stress-1.ans", "other");
    sandbox.verify(&[]).gives("stress-1 WA");
}

#[test]
fn alone_an_interactors_refusal_is_no_finding() {
    let sandbox = Sandbox::with("fn main() {}");
    sandbox.helper("interactor", "testlib", "[ $(cat \"$1\") -lt 100 ]");
    stress(&sandbox, &["--alone"]).exits(0).says("1 run ended in WA").never_says("Saved");
}

#[test]
fn a_run_for_another_judge_or_compiler_leaves_the_pending_snapshots_alone() {
    let sandbox = Sandbox::with("fn main() { print!(\"{:?}\", u8::try_from(1)) }");
    sandbox.write("testdata/p/a.in", "");
    sandbox.verify(&[]).gives("a NEW");
    sandbox.write("testdata/p/a.snap.new", "kept");
    sandbox.verify(&["--judge=hydro"]).gives("a CE");
    sandbox.verify(&["--rustc=rustc"]).gives("a NEW");
    assert_eq!(sandbox.read("testdata/p/a.snap.new"), "kept");
}
