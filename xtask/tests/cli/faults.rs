//! What goes wrong with one problem, one command or one stream harms no other.

use crate::sandbox::{PUPPET, Sandbox, eventually};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

const MAIN: &str = "crates/p/src/main.rs";

/// With `p`, and a problem `q` that passes.
fn two_problems() -> Sandbox {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.case("fine", "say hi", "hi");
    sandbox.add_problem("q", "fn main() {}");
    sandbox.write("testdata/q/other.in", "");
    sandbox.write("testdata/q/other.ans", "");
    sandbox
}

#[test]
fn a_damaged_file_is_a_fault_of_its_own_problem() {
    let sandbox = two_problems();
    let verify = || sandbox.verify(&["--junit", "../junit.xml"]);
    sandbox.write("testdata/p/bad.in", "say hi");
    sandbox.write("testdata/p/bad.snap", "no header");
    verify().exits(1).gives("fine AC, other AC").says("bad.snap is a damaged snapshot");
    assert!(sandbox.read("junit.xml").contains(r#"tests="3" failures="0" errors="1""#));

    // Only Linux allows such a name.
    #[cfg(target_os = "linux")]
    {
        use std::ffi::OsStr;
        use std::os::unix::ffi::OsStrExt;
        sandbox.write(OsStr::from_bytes(b"testdata/p/\xb2\xe2\xca\xd4.in"), "");
        verify().exits(1).gives("fine AC, other AC").says("testdata/p/测试.in is not UTF-8");
    }
    sandbox.write(MAIN, b"// \xb2\xe2\xca\xd4");
    verify().exits(2).gives("other AC").says("main.rs as UTF-8 text");
    sandbox.set("time-limit-ms", "'soon'");
    verify().exits(2).gives("other AC").says("crates/p/Cargo.toml");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn a_problem_is_reported_before_the_next_has_compiled() {
    let sandbox = two_problems();
    sandbox.write("crates/q/src/main.rs", "fn main() {} // slow");
    let wait = r#"grep -qs "// slow" main.rs && until [ -e "${0%/*}/go" ]; do sleep 0.05; done"#;
    sandbox.script("crates/rustc.sh", &format!("{wait}\nexec rustc \"$@\""));
    let mut command = sandbox.xtask_command(&["verify", "--rustc", "./rustc.sh"]);
    let mut verify = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(verify.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().ends_with("fine")));
    sandbox.case("a", "", "1");
    sandbox.write("crates/go", "");
    assert!(lines.any(|line| line.unwrap().contains("2 passed")));
    assert!(verify.wait().unwrap().success());
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn stress_outlives_a_verify_of_edited_source() {
    let sandbox = Sandbox::with("fn main() { print!(\"1\") }");
    sandbox.case("a", "", "2");
    let generator = "touch started; until [ -e go ]; do sleep 0.05; done; echo";
    sandbox.set("time-limit-ms", "60000");
    let args = ["stress", "--runs=9", "--reference=echo 1", "--generator", generator];
    let mut stress = sandbox.xtask_command(&args).stdout(Stdio::null()).spawn().unwrap();
    eventually("stress starts", || sandbox.path("crates/started").exists());

    sandbox.replace(MAIN, "1", "2");
    sandbox.verify(&[]).exits(0);
    sandbox.case("a", "", "1");
    sandbox.write("crates/go", "");
    assert!(stress.wait().unwrap().success());
}

#[test]
fn stress_refuses_what_the_judge_would() {
    let sandbox = Sandbox::with(&format!("// {}\nfn main() {{}}", "x".repeat(70_000)));
    let stress = || sandbox.xtask(&["stress", "--reference=echo 1", "--generator=echo"]);
    stress().exits(1).says("and the judge takes 65536").never_says("Passed");
    sandbox.write(MAIN, "fn main() {");
    stress().exits(1).says("unclosed delimiter");
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_is_lost_fails_the_command() {
    use crate::sandbox::run;
    let sandbox = two_problems();
    for args in [&["bundle", "q", "--print"][..], &["verify", "--json"], &["verify"]] {
        let full = std::fs::File::create("/dev/full").unwrap();
        run(sandbox.xtask_command(args).stdout(full)).exits(2).says("cannot write to stdout");
    }
}

#[test]
fn a_run_that_stops_early_leaves_no_green_junit() {
    let sandbox = two_problems();
    sandbox.verify(&["--junit", "../junit.xml"]).exits(0);
    sandbox.write("Cargo.toml", "[");
    sandbox.verify(&["--junit", "../junit.xml"]).exits(2);
    let xml = sandbox.read("junit.xml");
    assert!(xml.contains(r#"errors="1""#) && xml.contains("did not finish"), "{xml}");
}

#[test]
fn a_case_that_would_not_be_run_is_a_fault() {
    let sandbox = two_problems();
    sandbox.write("testdata/p/secret/2.in", "");
    sandbox.verify(&["p"]).exits(1).gives("fine AC").says("testdata/p/secret/2.in is not run");
}
