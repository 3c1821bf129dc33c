//! Proposing snapshots, and reviewing them.

use crate::sandbox::{PUPPET, Sandbox, run};

const REFERENCE: &str = "crates/p/stress/reference.rs";

fn pending(sandbox: &Sandbox) -> Vec<String> {
    let names = sandbox.list("testdata/p");
    names.iter().filter_map(|name| name.strip_suffix(".snap.new")).map(String::from).collect()
}

/// With a reference that always answers "right".
fn with_inputs(inputs: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.write(REFERENCE, r#"fn main() { println!("right") }"#);
    inputs.iter().for_each(|(name, input)| sandbox.write(format!("testdata/p/{name}.in"), input));
    sandbox
}

#[test]
fn only_what_the_reference_allows_is_proposed() {
    let sandbox =
        with_inputs(&[("agreed", "say right"), ("contradicted", "say wrong"), ("crash", "panic")]);
    sandbox.case("official", "say other", "right");
    run(sandbox.xtask_command(&["verify"]).env("CI", "true"))
        .exits(1)
        .says("no snapshot is proposed in CI");
    sandbox.verify(&["--program", "echo right"]).exits(1);
    sandbox
        .verify(&[])
        .gives("agreed NEW, contradicted NEW, crash RE, official WA")
        .says("the reference contradicts the solver")
        .says("fails the case `official`");
    assert!(pending(&sandbox).is_empty());

    sandbox.case("official", "say right", "right");
    sandbox.verify(&["--case", "agreed"]).says("fails the case `contradicted`");
    assert!(pending(&sandbox).is_empty());

    std::fs::remove_file(sandbox.path("testdata/p/contradicted.in")).unwrap();
    sandbox.verify(&[]).says("fails the case `crash`");
    std::fs::remove_file(sandbox.path("testdata/p/crash.in")).unwrap();
    sandbox.verify(&[]).gives("agreed NEW, official AC");
    assert_eq!(pending(&sandbox), ["agreed"]);
    sandbox.xtask(&["review"]).exits(0).says("testdata/p/agreed.snap.new (the reference agrees)");
    sandbox.xtask(&["review", "--accept"]).exits(0);
    sandbox.verify(&["--case", "agreed"]).exits(0);
    sandbox.xtask(&["review"]).exits(0).says("No snapshots are pending");
}

#[test]
fn without_an_opinion_a_proposal_is_marked_unchecked() {
    let sandbox = with_inputs(&[("a", "say any")]);
    sandbox.write(REFERENCE, "fn main() { loop {} }");
    let manifest = sandbox.read("crates/p/Cargo.toml");
    sandbox.set("reference", "{ source = 'stress/reference.rs', time-limit-ms = 200 }");
    sandbox.verify(&[]).says_timed_out("unchecked: the reference");
    sandbox.write("crates/p/Cargo.toml", manifest);
    std::fs::remove_file(sandbox.path(REFERENCE)).unwrap();
    sandbox.verify(&[]).exits(1);
    assert!(sandbox.read("testdata/p/a.snap.new").contains("unchecked: there is no reference"));
    sandbox.xtask(&["review", "--reject"]).exits(0);

    sandbox.write(REFERENCE, "fn main() { oops }");
    sandbox.verify(&[]).exits(2).says("reference.rs does not compile");
    assert_eq!(sandbox.list("testdata/p"), ["a.in"]);
}

#[test]
fn a_pending_file_lasts_only_while_it_is_true() {
    let sandbox = with_inputs(&[("a", "say right")]);
    sandbox.write("testdata/p/a.snap", "---\nsource: x\n---\nold\n");
    for (input, verdict) in [("say old", "a AC"), ("say wrong", "a WA"), ("panic", "a RE")] {
        sandbox.write("testdata/p/a.in", "say right");
        sandbox.verify(&[]).gives("a WA");
        sandbox.verify(&["--program", "echo old"]).gives("a AC");
        assert_eq!(pending(&sandbox), ["a"]);
        sandbox.write("testdata/p/a.in", input);
        sandbox.verify(&[]).gives(verdict);
        assert!(pending(&sandbox).is_empty());
    }
}

#[test]
fn review_asks_the_reference_again() {
    let sandbox = with_inputs(&[("a", "say right")]);
    sandbox.verify(&[]).exits(1);
    sandbox.replace(REFERENCE, "right", "better");
    sandbox.xtask(&["review", "--accept"]).exits(1).says("Refused").says("better");
    assert_eq!(sandbox.list("testdata/p"), ["a.in", "a.snap.new"]);
}

#[test]
fn odd_answers_survive_the_round_trip_or_are_not_proposed() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.set("judge", "'pta'");
    let odd = if cfg!(windows) { "it's #" } else { "it's: \"#" };
    for (name, output) in [
        ("empty-line", "\n"),
        ("header", "---\nx: y\n---\n"),
        (odd, "\n a\n\nb\n"),
        ("space", "a \n"),
    ] {
        sandbox.write(format!("testdata/p/{name}.in"), format!("echo\n{output}"));
    }
    sandbox.verify(&[]).says("whitespace at the end").says("save it as .ans");
    sandbox.xtask(&["review", "--accept"]).exits(0);
    sandbox.verify(&[]).gives(&format!("empty-line AC, header AC, {odd} AC, space NEW"));
}

#[test]
#[cfg(unix)]
fn a_terminal_takes_one_key_for_each() {
    let sandbox =
        with_inputs(&[("a", "say right"), ("b", "say right"), ("c", "say right"), ("d", "")]);
    sandbox.write("testdata/p/a.snap", "---\nsource: x\n---\nold\n");
    sandbox.write("testdata/p/d.in", "say right");
    sandbox.verify(&[]).exits(1);
    sandbox.replace("testdata/p/d.snap.new", "right", "wrong");

    let mut terminal = sandbox.terminal(&["review"]);
    let mut screen = String::new();
    for (keys, result) in
        [("a", "Accepted"), ("r", "Rejected"), ("xs", "Skipped"), ("ar", "Rejected")]
    {
        screen += &terminal.exp_string("uit?").unwrap();
        terminal.send(keys).and_then(|_| terminal.flush()).unwrap();
        terminal.exp_string(result).unwrap();
    }
    terminal.exp_eof().unwrap();
    for text in
        ["say right", "- old", "+ right", "the reference agrees", "the reference contradicts it"]
    {
        assert!(screen.contains(text) && !screen.contains('\x1b'), "{text}: {screen}");
    }
    assert_eq!(
        sandbox.list("testdata/p"),
        ["a.in", "a.snap", "b.in", "c.in", "c.snap.new", "d.in"]
    );
    assert!(sandbox.read("testdata/p/a.snap").ends_with("---\nright\n"));
}

#[test]
fn a_solver_that_fails_a_confirmed_snapshot_proposes_nothing() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.write("testdata/p/new.in", "say any");
    sandbox.write("testdata/p/old.snap", "---\ndescription: from the editorial\n---\nright\n");
    for input in ["say wrong", "panic"] {
        sandbox.write("testdata/p/old.in", "say right");
        sandbox.verify(&[]).exits(1);
        assert_eq!(pending(&sandbox), ["new"]);
        sandbox.write("testdata/p/old.in", input);
        sandbox.verify(&["--case", "old"]).exits(1);
        sandbox.verify(&[]).says("fails the case `old`");
        assert!(pending(&sandbox).is_empty());
    }
}

#[test]
#[cfg(unix)]
fn only_a_key_puts_an_unchecked_output_over_a_confirmed_golden() {
    let sandbox = with_inputs(&[("a", "say right")]);
    sandbox.verify(&[]).exits(1);
    sandbox.xtask(&["review", "--accept"]).exits(0);
    sandbox.replace(REFERENCE, "right", "other");
    sandbox.write("crates/p/src/main.rs", sandbox.read(REFERENCE));
    sandbox.verify(&[]).gives("a WA").says("snapshot proposed");
    std::fs::remove_file(sandbox.path(REFERENCE)).unwrap();
    sandbox.xtask(&["review", "--accept"]).exits(1).says("only a key in a terminal");
    assert!(sandbox.read("testdata/p/a.snap").ends_with("right\n"));

    let mut terminal = sandbox.terminal(&["review"]);
    terminal.exp_string("[a]ccept").unwrap();
    terminal.send("a").and_then(|_| terminal.flush()).unwrap();
    terminal.exp_string("Accepted").unwrap();
    sandbox.verify(&[]).gives("a AC");
}

#[test]
fn a_proposal_for_an_input_since_edited_is_refused() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.write("testdata/p/a.in", "say one");
    sandbox.verify(&[]).exits(1);
    sandbox.write("testdata/p/a.in", "say two");
    sandbox.xtask(&["review", "--accept"]).exits(1).says("the input was edited");
    sandbox.write("testdata/p/a.in", "\u{feff}say one");
    sandbox.xtask(&["review", "--accept"]).exits(0);
}

#[test]
fn an_empty_answer_is_an_answer() {
    let sandbox = with_inputs(&[("a", "say junk")]);
    sandbox.write(REFERENCE, "fn main() {}");
    sandbox.verify(&[]).says("the reference contradicts the solver");
    assert!(pending(&sandbox).is_empty());
    sandbox.xtask(&["stress", "--runs=9", "--generator=echo echo"]).exits(0).says("9 runs agreed");
}

#[test]
fn a_failed_test_withdraws_what_was_proposed() {
    let sandbox = with_inputs(&[("a", "say right")]);
    sandbox.verify(&[]).exits(1);
    sandbox.case("sample", "say wrong", "right");
    sandbox.xtask(&["test", "--case", "sample"]).exits(1);
    assert!(pending(&sandbox).is_empty());
}

#[test]
fn rejecting_needs_no_helper_and_reaches_an_unsolved_problem() {
    let sandbox = with_inputs(&[("a", "say right")]);
    sandbox.verify(&[]).exits(1);
    sandbox.write("crates/p/stress/checker.rs", "does not compile");
    sandbox.xtask(&["mark", "unsolved", "p"]).exits(0);
    sandbox.xtask(&["review", "--accept"]).exits(2).says("checker.rs does not compile");
    sandbox.xtask(&["review", "--reject"]).exits(0).says("Rejected");
}
