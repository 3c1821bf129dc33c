//! The wrong test of a case is named by every command that judges.

use crate::bundle::MAIN;
use crate::sandbox::Sandbox;

/// It prints the largest number of each array, but never less than 0.
const WITH_IO: &str = "fn main() {
    let mut io = io_util::Io::new();
    for _ in 0..io.read() {
        let n = io.read();
        let largest = io.vec::<i64>(n).into_iter().fold(0, i64::max);
        io.print(largest);
    }
}";
const WITH_READ_LINE: &str = "fn line() -> Vec<i64> {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    line.split_whitespace().map(|token| token.parse().unwrap()).collect()
}
fn main() {
    for _ in 0..line()[0] {
        assert_eq!(line().len(), 1);
        println!(\"{}\", line().into_iter().filter(|&x| x > 0).max().unwrap());
    }
}";
const INPUT: &str = "3\n2\n5 1\n2\n-3 -1\n1\n8\n";
const ANSWER: &str = "5\n-1\n8\n";
const NAMED: &str = "│ test 2 of 3:\n        │   2\n        │   -3 -1\n";

#[test]
fn a_wrong_answer_and_a_panic_are_traced_unless_a_checker_judges() {
    let sandbox = Sandbox::with(WITH_IO);
    sandbox.case("a", INPUT, ANSWER);
    let wrong = format!("{NAMED}        │ - -1\n        │ + 0\n");
    sandbox.xtask(&["test"]).exits(1).says(&wrong).never_says("input:");
    sandbox.verify(&["--junit=../junit.xml"]).gives("a WA").says(&wrong);
    assert!(sandbox.read("junit.xml").contains("test 2 of 3"));

    sandbox.write(MAIN, WITH_READ_LINE);
    sandbox.xtask(&["test"]).exits(1).says(NAMED).says("main.rs:9: called `Option::unwrap()`");
    sandbox.write("crates/p/stress/checker.rs", "fn main() {}");
    sandbox.xtask(&["test"]).exits(1).says("input:").never_says("test 2");
}

#[test]
fn stress_names_the_test_of_its_finding() {
    let sandbox = Sandbox::with(WITH_IO);
    sandbox.write("crates/p/stress/generator.rs", format!("fn main() {{ print!({INPUT:?}) }}"));
    sandbox.write("crates/p/stress/reference.rs", WITH_IO.replace("fold(0", "fold(-9"));
    sandbox.xtask(&["stress", "--max-size=1"]).exits(1).says(NAMED);
}
