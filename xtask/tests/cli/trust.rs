//! Nothing wrong becomes a golden, or passes as right.

use crate::sandbox::{PUPPET, Sandbox};

const THOUSANDFOLD: &str = "fn main() {
    let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    println!(\"{}\", n * 1000);
}";

#[test]
fn a_snapshot_of_an_edited_input_says_nothing() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.write("testdata/p/a.in", "say one\nmore\n");
    sandbox.verify(&[]).gives("a NEW");
    sandbox.xtask(&["review", "--accept"]).exits(0);
    sandbox.write("testdata/p/a.in", "say one\r\nmore");
    sandbox.verify(&[]).gives("a AC");
    for input in ["say one\nother\n", "say two\n"] {
        sandbox.write("testdata/p/a.in", input);
        sandbox.verify(&[]).exits(1).gives("a NEW").says("the input was edited");
    }
    sandbox.xtask(&["review", "--accept"]).exits(0);
    sandbox.verify(&[]).gives("a AC");

    // This checker would pass anything against an empty answer.
    sandbox.write("crates/p/stress/checker.rs", "fn main() {}");
    sandbox.write("testdata/p/a.in", "say three\n");
    sandbox.verify(&[]).exits(1).gives("a NEW").says("the input was edited");
}

#[test]
fn an_output_that_io_may_have_reordered_is_not_proposed() {
    let sandbox =
        Sandbox::with("fn main() { let mut io = io_util::Io::new(); io.print(1); println!(); }");
    sandbox.write("testdata/p/a.in", "");
    sandbox.xtask(&["test"]).exits(1).says("none is proposed");
    sandbox.verify(&[]).gives("a NEW").says("main.rs:1: `println!` can overtake");
    assert_eq!(sandbox.list("testdata/p"), ["a.in"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn alone_an_overflow_is_found_at_any_size_and_in_any_thread() {
    let sandbox = Sandbox::with(&format!(
        "{} fn main() {{ let _ = std::thread::spawn(solve).join(); }}",
        THOUSANDFOLD.replace("main", "solve")
    ));
    let generator = "--generator=f() { [ $2 = 51 ] && echo 3000000 || echo $2; }; f";
    let outcome = sandbox.xtask(&["stress", "--alone", "--runs=3", generator]);
    outcome.exits(1).says("RE on run 2").says("main.rs:3: attempt to multiply with overflow");
}

#[test]
fn an_output_that_comes_of_an_overflow_is_neither_proposed_nor_accepted() {
    let sandbox = Sandbox::with(THOUSANDFOLD);
    sandbox.write("testdata/p/a.in", "3");
    sandbox.write("testdata/p/b.in", "3000000");
    let line = "panics at crates/p/src/main.rs:3: attempt to multiply with overflow";
    sandbox.verify(&[]).exits(1).says(line);
    assert_eq!(sandbox.list("testdata/p"), ["a.in", "b.in"]);

    let digest = xtask_text::digest(b"3000000");
    let header = format!("---\nexpression: the output for input {digest:016x}\n---\n");
    sandbox.write("testdata/p/b.snap.new", format!("{header}-1294967296\n"));
    sandbox.xtask(&["review", "--accept"]).exits(1).says(line);
    sandbox.write("testdata/p/b.snap.new", format!("{header}3000000000\n"));
    sandbox.xtask(&["review", "--accept"]).exits(0);
}

#[test]
fn what_git_leaves_of_another_branch_is_no_fault() {
    let sandbox = Sandbox::with("");
    sandbox.case("a", "", "");
    sandbox.write("testdata/gone/1.snap.new", "");
    std::fs::create_dir(sandbox.path("testdata/empty")).unwrap();
    sandbox.verify(&["--program=true"]).exits(0);
    sandbox.write("testdata/gone/1.in", "");
    sandbox.verify(&["--program=true"]).exits(1).says("testdata/gone has no problem");
}

#[test]
#[cfg(unix)]
fn a_pasted_answer_never_joins_its_input() {
    let sandbox = Sandbox::with("");
    for (number, keys, answer) in [
        (1, "1\n1 3\x044\x04", Some("4\n")),
        (2, "2\n1 3\n\x044\n\x04", Some("4\n")),
        (3, "3\n1 3\x04\x044\x04", Some("4\n")),
        (4, "4\n1 3\x04\x04\x04", None),
    ] {
        let mut terminal = sandbox.terminal(&["add", "p", "case"]);
        terminal.exp_string("Paste").unwrap();
        terminal.send(keys).and_then(|_| terminal.flush()).unwrap();
        let screen = terminal.exp_string("Created").unwrap();
        let shown = if answer.is_some() { "answer:" } else { "no answer" };
        assert!(screen.contains("input:") && screen.contains(shown), "{screen}");
        let case = format!("testdata/p/custom-{number}");
        assert_eq!(sandbox.read(&format!("{case}.in")), format!("{number}\n1 3\n"));
        let saved = std::fs::read_to_string(sandbox.path(format!("{case}.ans"))).ok();
        assert_eq!(saved.as_deref(), answer);
    }
}

#[test]
fn an_example_helper_decides_nothing() {
    let sandbox = Sandbox::with("fn main() { println!(\"7\") }");
    sandbox.write("testdata/p/a.in", "2\n3 4\n");
    sandbox.xtask(&["add", "p", "reference"]).exits(0);
    let advice = "stress/reference.rs is still the example: fit it to the problem";
    sandbox.verify(&[]).says("proposed (unchecked: ").says(advice);
    sandbox.xtask(&["stress", "--generator=echo 1"]).exits(2).says(advice);

    sandbox.xtask(&["add", "p", "generator"]).exits(0);
    let outcome = sandbox.xtask(&["stress", "--alone", "--program=false"]);
    outcome.exits(1).says("stress/generator.rs is still the example");

    sandbox.xtask(&["add", "p", "checker"]).exits(0);
    let advice = "stress/checker.rs is still the example: fit it to the problem";
    sandbox.xtask(&["review", "--accept"]).exits(2).says(advice);
    sandbox.write("testdata/p/a.ans", "4\n");
    sandbox.verify(&[]).exits(2).says(advice).never_says("AC");

    sandbox.xtask(&["add", "p", "validator"]).exits(0);
    sandbox.write("testdata/p/a.in", "1\n7 more\n");
    sandbox.verify(&[]).exits(1).says("stress/validator.rs is still the example");
}

#[test]
#[cfg_attr(windows, ignore = "needs Python and sh")]
fn a_helper_that_dies_in_a_thread_has_no_opinion() {
    let sandbox = Sandbox::with("");
    sandbox.case("a", "", "");
    let in_thread = |body| {
        format!("import sys, threading\ndef main(): {body}\nthreading.Thread(target=main).start()")
    };
    sandbox.set("checker", "{ source = 'check.py' }");
    for (source, verdict) in [
        (in_thread("assert False"), "a JE"),
        (in_thread("sys.exit(1)"), "a WA"),
        (in_thread("sys.exit('no')"), "a WA"),
        (in_thread("sys.exit(0)"), "a AC"),
        ("assert False".into(), "a JE"),
        ("import sys\nassert (__name__, len(sys.argv)) == ('__main__', 4)".into(), "a AC"),
    ] {
        sandbox.write("crates/p/check.py", source);
        sandbox.verify(&["--program=true"]).gives(verdict);
    }

    let sandbox = Sandbox::with("");
    let stress = |flags: &[&str]| {
        sandbox.xtask(&[&["stress", "--program=cat", "--generator=echo"], flags].concat())
    };
    sandbox.write("crates/brute.py", in_thread("1 / 0"));
    stress(&["--reference=python3 brute.py"]).exits(2).says("ZeroDivisionError");
    let source = "fn main() { let _ = std::thread::spawn(|| panic!()).join(); }";
    sandbox.write("crates/p/stress/reference.rs", source);
    stress(&[]).exits(2).says("the reference had a thread that panicked");
    assert!(sandbox.list("testdata/p").is_empty());
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn runs_of_one_input_do_not_pass_unless_the_size_is_fixed() {
    let sandbox = Sandbox::with("");
    let stress = |flag| {
        sandbox.xtask(&[
            "stress",
            "--program=cat",
            "--reference=cat",
            "--generator=echo 4; :",
            flag,
        ])
    };
    stress("--runs=9").exits(1).says("all 9 runs had the same input");
    stress("--runs=1").exits(0);
    stress("--size=5").exits(0);
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn with_no_full_marks_only_the_official_answers_score_passes() {
    let sandbox = Sandbox::with("");
    for (name, output, answer) in [("above", 9, 5), ("below", 4, 5), ("same", 5, 5), ("zero", 0, 0)]
    {
        sandbox.case(name, output.to_string(), answer.to_string());
    }
    sandbox.write("testdata/p/unanswered.in", "6");
    sandbox.write("testdata/p/unofficial.in", "7");
    sandbox.write("testdata/p/unofficial.snap", "---\nsource: x\n---\n7\n");
    for (protocol, script) in
        [("testlib", "echo points $(cat $2) >&2; exit 7"), ("kattis", "cat >$3score.txt; exit 42")]
    {
        sandbox.helper("checker", protocol, script);
        let outcome = sandbox.verify(&["--program=cat"]);
        outcome.gives("above WA, below WA, same AC, unanswered WA, unofficial WA, zero WA");
        assert_eq!(outcome.text.matches("checker.full-marks=[").count(), 5, "{}", outcome.text);
    }
    let stress = sandbox.xtask(&["stress", "--program=echo 1", "--generator=echo"]);
    stress.exits(2).says("checker.full-marks=[").never_says("Saved");
}
