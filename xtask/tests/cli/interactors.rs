//! Tests interactive problems. The interactor prints the input's number, and wants it doubled.

use crate::sandbox::{Outcome, Sandbox};

const RIGHT: &str = "read n; echo $((2 * n))";

/// Returns the doubling problem. Its interactor runs `before_refusing` before it rejects a reply.
fn doubling(protocol: &str, before_refusing: &str) -> Sandbox {
    let sandbox = Sandbox::with("");
    sandbox.set("time-limit-ms", "200");
    sandbox.write("testdata/p/a.in", "21\n");
    let [accept, refuse] = if protocol == "kattis" { [42, 43] } else { [0, 1] };
    let script = format!(
        "read n <$1; echo $n; read reply; [ \"$reply\" = $((2 * n)) ] && exit {accept}; \
         echo not doubled >&2; {before_refusing} exit {refuse}"
    );
    sandbox.helper("interactor", protocol, &script);
    sandbox
}

/// Asserts that consecutive lines of the report end with `lines`, however they are indented.
#[track_caller]
fn assert_shows(outcome: &Outcome, lines: &[&str]) {
    let report: Vec<&str> = outcome.text.lines().collect();
    let is_match =
        |window: &[&str]| window.iter().zip(lines).all(|(line, end)| line.ends_with(end));
    assert!(report.windows(lines.len()).any(is_match), "no {lines:?} in:\n{}", outcome.text);
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn a_wrong_reply_is_shown_with_the_interactors_reason() {
    let outcome = doubling("testlib", "").verify(&["--program", "read n; echo 7"]);
    assert_shows(outcome.gives("a WA"), &["< 21", "> 7", "interactor: not doubled"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn whoever_ends_first_decides() {
    doubling("testlib", "").verify(&["--program", RIGHT]).exits(0).gives("a AC");
    let sandbox = doubling("kattis", "");
    sandbox.verify(&["--program", RIGHT]).exits(0).gives("a AC");
    for (solver, verdict, message) in [
        ("read n;", "WA", "not doubled"),
        ("read n; exit 9", "RE", "exited with status 9"),
        ("read n; echo 7; read more || exit 9", "WA", "not doubled"),
        ("read n; echo 7; while :; do echo 7; done", "WA", "not doubled"),
        ("read n; echo 42; read more || exit 9", "RE", "exited with status 9"),
        ("read n; echo 42; while :; do :; done", "TLE", "> 42"),
        ("read n; printf 42; read more", "TLE", "is a flush missing?"),
    ] {
        sandbox.verify(&["--program", solver]).gives(&format!("a {verdict}")).says(message);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn a_tie_always_goes_to_the_interactor() {
    let sandbox = doubling("kattis", "echo -1;");
    (0..40).for_each(|number| sandbox.write(format!("testdata/p/{number}.in"), "21\n"));
    let outcome = sandbox.verify(&["--jobs", "8", "--program", "read n; echo 7; read no; exit 9"]);
    assert_eq!(outcome.stdout.matches("\"WA\"").count(), 41, "{}", outcome.stdout);

    let slow = doubling("kattis", "sleep 0.5;");
    slow.verify(&["--program", "read n; echo 7; exit 9"]).gives("a RE");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn an_interactor_that_breaks_is_not_the_solvers_fault() {
    let sandbox = doubling("kattis", "");
    for (script, message) in [
        ("exit 0", "the interactor exited with status 0"),
        ("echo 21; read reply; kill -SEGV $$", "signal 11"),
    ] {
        sandbox.helper("interactor", "kattis", script);
        sandbox.verify(&["--program", RIGHT]).exits(1).gives("a JE").says(message);
    }
    // Its child is busy, and it is only waiting.
    sandbox.helper("interactor", "kattis", "(while :; do :; done); exit 42");
    sandbox.hurry("interactor");
    sandbox.verify(&["--program", RIGHT]).gives("a JE").says_timed_out("the interactor");
}

#[test]
#[cfg(target_os = "linux")]
fn neither_side_pays_for_the_time_of_the_other() {
    // The wall limit of each is 1.4 s.
    let sandbox = doubling("testlib", "");
    let reply = "echo 21; read reply; [ $reply = 42 ]";
    let work = "timeout 1.6 sh -c 'while :; do :; done'; sleep 1.6";
    sandbox.helper("interactor", "testlib", &format!("{work}; {reply}"));
    let source = "source = 'interactor'";
    sandbox.replace("crates/p/Cargo.toml", source, &format!("time-limit-ms = 20000, {source}"));
    sandbox.verify(&["--program", RIGHT]).gives("a AC");

    sandbox.set("time-limit-ms", "20000");
    sandbox.helper("interactor", "testlib", reply);
    sandbox.hurry("interactor");
    sandbox.verify(&["--program", &format!("sleep 2; {RIGHT}")]).gives("a AC");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn the_solver_keeps_its_output_limit() {
    let sandbox = doubling("testlib", "");
    sandbox.set("time-limit-ms", "20000");
    sandbox.set("output-limit-mb", "1");
    sandbox.helper("interactor", "testlib", "cat >/dev/null");
    sandbox.verify(&["--program", "head -c 3000000 /dev/zero"]).gives("a OLE");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn a_checker_reads_what_a_testlib_interactor_wrote() {
    let sandbox = doubling("testlib", "");
    sandbox.case("a", "21\n", "42\n");
    sandbox.helper("interactor", "testlib", "cat $1; read reply; echo $reply >$2");
    sandbox.helper("checker", "testlib", "cmp -s $2 $3");
    sandbox.verify(&["--program", RIGHT]).gives("a AC");
    sandbox.verify(&["--program", "echo 7"]).gives("a WA");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn a_long_dialogue_is_judged_and_shows_its_end() {
    let sandbox = doubling("testlib", "");
    sandbox.set("time-limit-ms", "20000");
    let script = "for n in $(seq 3000); do echo $n; read reply; [ $reply = $n ] || exit 1; done";
    sandbox.helper("interactor", "testlib", script);
    sandbox.verify(&["--program", "cat"]).gives("a AC");
    let outcome = sandbox.verify(&["--program", "while read n; do echo $((n % 2999)); done"]);
    outcome.gives("a WA").never_says("< 2900");
    assert_shows(&outcome, &["> 2998", "< 2999", "> 0"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn a_long_dialogue_runs_once_and_under_the_output_limit() {
    let sandbox = doubling("testlib", "");
    sandbox.set("time-limit-ms", "20000");
    sandbox.set("output-limit-mb", "1");
    let script = "for n in $(seq 5000); do echo $n; read reply; [ $reply = $n ] || exit 1; done";
    sandbox.helper(
        "interactor",
        "testlib",
        &format!("{script}; echo end; exec >&-; head -c 1500000 >/dev/null"),
    );
    for (ending, verdict) in [("", "a AC"), ("head -c 1500000 /dev/zero", "a OLE")] {
        sandbox.write("crates/starts", "");
        let solver = format!(
            "echo started >>starts; while read n && [ $n != end ]; do echo $n; done; {ending}"
        );
        sandbox.verify(&["--program", &solver]).gives(verdict);
        assert_eq!(sandbox.read("crates/starts"), "started\n");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn stress_needs_no_reference() {
    let sandbox = doubling("testlib", "");
    let stress = |program| {
        sandbox.xtask(&[
            "stress",
            "--runs=20",
            "--generator=printf '%.0s%s\\n'",
            "--program",
            program,
        ])
    };
    stress(RIGHT).exits(0).says("20 runs agreed");
    stress("read n; echo $((2 * n % 6))").exits(1).says("< 3").says("> 0");
    assert_eq!(sandbox.read("testdata/p/stress-1.in"), "3\n");
}

#[test]
fn with_no_interactor_nothing_is_run() {
    let sandbox = Sandbox::with("fn main() {}");
    sandbox.case("a", "", "");
    sandbox.set("interactive", "true");
    sandbox.verify(&[]).exits(1).gives("").says("`cargo xtask add p interactor`");
    sandbox.xtask(&["stress"]).exits(2).says("`cargo xtask add p interactor`");
}
