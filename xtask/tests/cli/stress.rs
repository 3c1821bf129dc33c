use crate::sandbox::{Outcome, PUPPET, Sandbox};

const PRINTS_SIZE: &str = "--generator=printf '%.0s%s\\n'";

fn stress(sandbox: &Sandbox, program: &str, reference: &str, runs: &str) -> Outcome {
    let commands = ["--program", program, "--reference", reference, PRINTS_SIZE];
    sandbox.xtask(&[&["stress", "--seed", "1", "--runs", runs], &commands[..]].concat())
}

/// With one input there is none to try in its place, so a finding is soon reported.
fn stress_on(sandbox: &Sandbox, input: &str, program: &str) -> Outcome {
    let generator = format!("--generator=echo {input}; :");
    sandbox.xtask(&["stress", "--reference=cat", &generator, "--program", program])
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn an_edited_input_is_saved_only_if_a_validator_accepts_it() {
    let sandbox = Sandbox::with("");
    // Only multiples of 10 are legal, which the shrinker cannot learn.
    let generator = "--generator=echo 400; :";
    let faulty = "--program=read n; [ $n -lt 393 ] && echo $n";
    let stress =
        || sandbox.xtask(&["stress", "--seed=1", "--runs=9", generator, faulty, "--reference=cat"]);
    stress().exits(1).says("as the generator printed it").says("Unchecked").says("  393");
    assert_eq!(sandbox.read("testdata/p/stress-1.in"), "400\n");

    sandbox.helper("validator", "testlib", "read n; [ $((n % 10)) = 0 ]");
    stress().exits(1).says("stress-1.in already").never_says("393");
    sandbox.helper("validator", "testlib", "true");
    stress().exits(1).says("accepted by the validator").never_says("Unchecked");
    assert_eq!(sandbox.read("testdata/p/stress-2.in"), "393\n");

    sandbox.helper("validator", "testlib", "echo too large >&2; exit 3");
    stress()
        .exits(2)
        .says("the generator printed an input that the validator refuses")
        .says("too large");
    assert_eq!(sandbox.list("testdata/p").len(), 4);
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn a_huge_bound_shrinks_with_the_number_that_it_bounds() {
    let sandbox = Sandbox::with("");
    sandbox.helper("validator", "testlib", "read n k; [ $k -ge 1 ] && [ $k -le $n ]");
    let generator = "--generator=f() { echo $(($1 + 1)) $(($1 - $1 % 7 + 1)); }; f";
    let faulty = "--program=read n k; [ $k -lt 50 ] && echo $n $k";
    sandbox.xtask(&["stress", "--seed=1", generator, faulty, "--reference=cat"]).exits(1);
    assert_eq!(sandbox.read("testdata/p/stress-1.in"), "50 50\n");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn a_finding_is_saved_once_and_fails_verify() {
    let sandbox = Sandbox::with("");
    let faulty = "read n; [ $n -lt 42 ] && echo $n || echo big";
    stress(&sandbox, faulty, "cat", "20")
        .exits(1)
        .says("WA on run ")
        .says(" of --seed 1: generator ")
        .says("- 42")
        .says("+ big")
        .says("Saved");
    stress_on(&sandbox, "42", faulty).exits(1).says("testdata/p/stress-1.in already");
    assert_eq!(sandbox.list("testdata/p"), ["stress-1.in", "stress-1.snap"]);
    sandbox.verify(&["--program", faulty]).gives("stress-1 WA");
    sandbox.verify(&["--program", "cat"]).gives("stress-1 AC");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn a_crash_or_a_time_out_is_a_finding_that_keeps_its_kind() {
    let sandbox = Sandbox::with("");
    // Every smaller number but 1 fails too, as a WA.
    sandbox.helper("validator", "testlib", "true");
    let crashes = "read n; [ $n -ge 50 ] && exit 9; [ $n -eq 1 ] && echo 1";
    stress_on(&sandbox, "100", crashes).exits(1).says("RE").says("exited with status 9");
    assert_eq!(sandbox.read("testdata/p/stress-1.in"), "50\n");
    sandbox.set("time-limit-ms", "50");
    stress_on(&sandbox, "1", "while :; do :; done").exits(1).says("TLE");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn a_broken_helper_is_not_the_solvers_fault() {
    let sandbox = Sandbox::with("");
    sandbox
        .xtask(&["stress"])
        .exits(2)
        .says("write crates/p/stress/reference.rs")
        .says("write crates/p/stress/generator.rs");
    stress(&sandbox, "false", "false", "1").exits(2).says("the reference exited with status 1");
    for (generator, failure) in [("false", "exited with status 1"), ("true", "printed nothing")] {
        let args = ["stress", "--program=cat", "--reference=cat", "--generator", generator];
        sandbox.xtask(&args).exits(2).says(&format!("the generator {failure}"));
    }
    for (role, other) in [("reference", "--generator=echo"), ("generator", "--reference=cat")] {
        sandbox.helper(role, "testlib", "while :; do :; done");
        sandbox.hurry(role);
        let outcome = sandbox.xtask(&["stress", "--runs=1", "--program=false", other]);
        outcome.exits(2).says_timed_out(&format!("the {role}"));
    }
    assert!(sandbox.list("testdata/p").is_empty());
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn undecided_inputs_are_counted() {
    let sandbox = Sandbox::with("");
    stress(&sandbox, "cat", "read n; [ $n -gt 30 ] && exit 3; echo $n", "100")
        .exits(0)
        .says("30 runs agreed up to size 30, 70 undecided");
    stress(&sandbox, "cat", "sh -c 'exit 3'", "5").exits(1).says("nothing was compared");
    let slow = "read n; while [ $n -gt 90 ]; do :; done; echo $n";
    sandbox.helper("reference", "testlib", slow);
    sandbox.hurry("reference");
    sandbox
        .xtask(&["stress", "--runs=10", "--program=cat", PRINTS_SIZE])
        .exits(0)
        .says("at size 100")
        .says(", 1 undecided");
}

/// The sum of 1 to n, in an `i32`.
const OVERFLOWING: &str = "fn main() {
    let n: i32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    let sum: i32 = (1..=n).map(std::hint::black_box).sum();
    println!(\"{sum}\");
}";

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn a_large_size_finds_an_overflow_and_its_line() {
    let sandbox = Sandbox::with(OVERFLOWING);
    let stress = |generator| {
        let reference = "--reference=read n; echo $((n * (n + 1) / 2))";
        sandbox.xtask(&["stress", "--runs=3", "--seed=1", generator, reference])
    };
    stress(PRINTS_SIZE).exits(0);
    stress("--generator=echo 70000; :")
        .exits(1)
        .says("panics at crates/p/src/main.rs:3: attempt to add with overflow")
        .says("let sum: i32");

    let alone = |size| sandbox.xtask(&["stress", "--alone", "--runs=2", PRINTS_SIZE, size]);
    alone("--size=100").exits(0);
    alone("--size=70000")
        .exits(1)
        .says("RE on run 1")
        .says("main.rs:3: attempt to add with overflow");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn alone_it_needs_no_reference_and_reports_its_margins() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.set("memory-limit-mb", "64");
    let alone =
        |flags: &[&str]| sandbox.xtask(&[&["stress", "--alone", "--runs=3"], flags].concat());
    let outcome = alone(&["--size=30", "--generator=printf 'touch-mb %.0s%s'"]);
    outcome.exits(0).says("3 runs stayed within the limits").says("slowest");
    let largest = outcome.text.split_whitespace().skip_while(|word| *word != "largest").nth(1);
    assert!((30.0..64.0).contains(&largest.unwrap().parse::<f64>().unwrap()), "{}", outcome.text);
    alone(&["--size=5000000000000", "--generator=printf touch-mb\\ 5000000; :"])
        .exits(1)
        .says("MLE on run 1")
        .says(" 5000000000000\n")
        .says("Saved");
}
