//! Checkers, validators and named files.

use crate::sandbox::{PUPPET, Sandbox, run};

/// Any two numbers with the input's sum are right.
const SUM_CHECKER: &str =
    "read n <$1; read a b <$2; [ $((a + b)) = $n ] && exit; echo wrong sum >&2; exit 1";

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn a_checker_of_either_protocol_gives_the_verdict() {
    let sandbox = Sandbox::with("");
    sandbox.case("a", "text\n", "answer\n");
    let reads_all =
        "read out; read ans <$2; [ $out$ans = $(cat $1)answer ] && echo same >&2 && exit 42";
    for (protocol, script, verdict, message) in [
        ("kattis", reads_all, "AC", "same"),
        ("kattis", "echo too big >$3judgemessage.txt; exit 43", "WA", "checker: too big"),
        ("kattis", "exit 0", "JE", "the checker exited with status 0"),
        ("testlib", "echo ok fine >&2", "AC", "ok fine"),
        ("testlib", "echo 3rd token differs >&2; exit 1", "WA", "checker: 3rd token differs"),
        ("testlib", "kill -SEGV $$", "JE", "the checker was killed by signal 11"),
    ] {
        sandbox.helper("checker", protocol, script);
        let outcome = sandbox.verify(&["--program", "cat"]);
        outcome.gives(&format!("a {verdict}")).says(message).exits(i32::from(verdict != "AC"));
    }
    sandbox.helper("checker", "testlib", "while :; do :; done");
    sandbox.hurry("checker");
    sandbox.verify(&["--program", "cat"]).gives("a JE").says_timed_out("the checker");
    sandbox.verify(&["--program", "false"]).gives("a RE");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn a_case_with_no_golden_gets_the_references_answer_or_none() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.write("testdata/p/a.in", "say hi");
    sandbox.helper("checker", "testlib", "echo \"got [$(cat $3)]\" >&2");
    sandbox.verify(&[]).exits(0).says("got []");
    sandbox.write("crates/p/stress/reference.rs", "fn main() { print!(\"best\") }");
    sandbox.verify(&[]).exits(0).says("got [best]");
    assert_eq!(sandbox.list("testdata/p"), ["a.in"]);

    sandbox.helper("checker", "testlib", "cmp -s $2 $3");
    sandbox.write("crates/p/stress/reference.rs", "fn main() { panic!() }");
    sandbox.verify(&[]).exits(2).gives("").says("the reference exited with status 101");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn stress_and_review_ask_the_checker() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.helper("checker", "testlib", SUM_CHECKER);
    let stress = |program: &str| {
        sandbox.xtask(&[
            "stress",
            "--runs=9",
            "--generator=printf '%.0s%s\\n'",
            "--program",
            program,
        ])
    };
    stress("read n; echo 1 $((n - 1))").exits(0).says("9 runs agreed");
    stress("echo 1 0").exits(1).says("checker: wrong sum");
    assert_eq!(sandbox.list("testdata/p"), ["stress-1.in"]);

    let digest = xtask_text::digest(sandbox.read("testdata/p/stress-1.in").as_bytes());
    let header = format!("---\nexpression: the output for input {digest:016x}\n---\n");
    sandbox.write("testdata/p/stress-1.snap.new", format!("{header}5 5\n"));
    sandbox.xtask(&["review", "--accept"]).exits(1).says("wrong sum");
    sandbox.write("testdata/p/stress-1.snap.new", "---\nsource: x\n---\n1 1\n");
    sandbox.xtask(&["review", "--accept"]).exits(1).says("run `cargo xtask verify` again");
    sandbox.write("testdata/p/stress-1.snap.new", format!("{header}1 1\n"));
    sandbox.xtask(&["review", "--accept"]).exits(0);

    sandbox.helper("checker", "testlib", "exit 3");
    stress("cat").exits(2).says("JE");
    assert_eq!(sandbox.list("testdata/p"), ["stress-1.in", "stress-1.snap"]);
}

#[test]
fn with_no_comparison_a_case_only_runs() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.set("compare", "'none'");
    sandbox.case("a", "say any", "other");
    sandbox.write("testdata/p/b.in", "say any");
    let outcome = sandbox.verify(&["--junit", "../junit.xml"]);
    let json = outcome.exits(0).gives("a RAN, b RAN").json();
    assert_eq!([&json["passed"], &json["failed"], &json["ran"]], [0, 0, 2]);
    assert!(sandbox.read("junit.xml").contains(r#"skipped="2""#));
    sandbox.verify(&["--program", "false"]).exits(1).gives("a RE, b RE");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn a_case_that_the_validator_refuses_is_a_fault() {
    let sandbox = Sandbox::with("");
    sandbox.case("legal", "5", "5");
    sandbox.case("zero", "0", "0");
    for (protocol, [legal, illegal]) in [("testlib", [0, 3]), ("kattis", [42, 0])] {
        let script = format!("[ $(cat) = 0 ] || exit {legal}; echo n is 0 >&2; exit {illegal}");
        sandbox.helper("validator", protocol, &script);
        let outcome = sandbox.verify(&["--program", "cat"]);
        outcome
            .exits(1)
            .gives("legal AC")
            .says("the validator refuses testdata/p/zero.in")
            .says("n is 0");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn helpers_in_every_language_are_built_again_only_when_they_change() {
    let sandbox = Sandbox::with("");
    sandbox.case("a", "", "");
    sandbox.unpack("crates", include_str!("fixtures/languages.txt"));
    let verify = || sandbox.verify(&["--program", "true"]);
    for (source, part) in [
        ("c/check.c", "p/c/status.h"),
        ("cpp", "p/cpp/status.cpp"),
        ("python", "p/python/status.py"),
        ("scripts", "p/scripts/status"),
        ("rust.rs", "verdicts/src/lib.rs"),
    ] {
        sandbox.set("checker", &format!("{{ source = '{source}' }}"));
        verify().gives("a PE");
        sandbox.replace(&format!("crates/{part}"), "2", "0");
        verify().gives("a AC");
    }

    let without_compilers = || {
        run(sandbox
            .xtask_command(&["verify", "--program", "true"])
            .env("CC", "no-cc")
            .env("CARGO", cargo_for_metadata_only(&sandbox)))
    };
    without_compilers().exits(0);
    sandbox.set("checker", "{ source = 'c/check.c' }");
    without_compilers().exits(2).says("there is no C compiler: install no-cc");
    sandbox.set("checker", "{ source = 'Cargo.toml' }");
    verify().exits(2).says("it is not Rust, C, C++ or Python");
    sandbox.write("crates/p/broken.py", "def (");
    sandbox.set("checker", "{ source = 'broken.py' }");
    verify().gives("a JE").says("SyntaxError");
}

fn cargo_for_metadata_only(sandbox: &Sandbox) -> std::path::PathBuf {
    sandbox.script("cargo.sh", "[ $1 = metadata ] && exec cargo \"$@\"");
    sandbox.path("cargo.sh")
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn named_files_take_the_place_of_the_streams() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.set("output-file", "'paint.out'");
    sandbox.set("output-limit-mb", "1");
    sandbox.case("long", "sh head -c 2000000 /dev/zero >paint.out", "");
    sandbox.case("printed", "say 1", "1");
    sandbox.case("written", "sh echo 1 >paint.out; echo noise", "1");
    sandbox.verify(&[]).gives("long OLE, printed WA, written AC").says("paint.out is missing");
    sandbox.case("empty", "sh : >paint.out; echo 1", "1");
    sandbox.verify(&["--case", "empty"]).gives("empty WA").says("`println!` does not write to it");
    std::fs::remove_file(sandbox.path("testdata/p/empty.in")).unwrap();
    std::fs::remove_file(sandbox.path("testdata/p/empty.ans")).unwrap();

    std::fs::remove_dir_all(sandbox.path("testdata/p")).unwrap();
    sandbox.set("input-file", "'paint.in'");
    (0..8).for_each(|number| {
        sandbox.case(&number.to_string(), number.to_string(), number.to_string())
    });
    sandbox.script("crates/copy", "cat - paint.in >>paint.out");
    for program in ["./copy", "sh copy", "true && ./copy"] {
        sandbox.verify(&["--program", program, "--jobs", "4"]).exits(0);
    }
    for reference in ["cat", "./copy </dev/null"] {
        let args = [
            "stress",
            "--runs=5",
            "--generator=echo",
            "--program=./copy",
            "--reference",
            reference,
        ];
        sandbox.xtask(&args).exits(0);
    }
}
