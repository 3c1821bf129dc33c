//! Tests `run`, which gives a solver the user's own streams.

use crate::sandbox::{Outcome, PUPPET, Sandbox, run};
use std::fs::File;

const MAIN: &str = "crates/p/src/main.rs";

fn run_on(sandbox: &Sandbox, input: &str, args: &[&str]) -> Outcome {
    sandbox.write("input", input);
    let mut command = sandbox.xtask_command(&[&["run"], args].concat());
    run(command.stdin(File::open(sandbox.path("input")).unwrap()))
}

#[test]
fn checks_are_on_unless_it_is_a_release_and_no_source_is_written() {
    let source =
        "fn main() { let mut io = io_util::Io::new(); let n: u8 = io.read(); io.print(n + 1) }";
    let sandbox = Sandbox::with(source);
    assert_eq!(
        run_on(&sandbox, "1", &[]).exits(0).says(" ms, ").never_says("compiler").stdout,
        "2\n"
    );
    assert_eq!(
        run_on(&sandbox, "255", &["p"]).exits(1).says("with overflow").says("status 101").stdout,
        ""
    );
    assert_eq!(run_on(&sandbox, "255", &["--release"]).exits(0).stdout, "0\n");
    assert_eq!(sandbox.read(MAIN), source);

    sandbox.write(MAIN, "fn main() {");
    assert_eq!(run_on(&sandbox, "", &[]).exits(1).says("unclosed delimiter").stdout, "");
    run_on(&sandbox, "", &["q"]).exits(2);
}

#[test]
fn it_has_the_judges_stack_and_no_other_limit() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.set("time-limit-ms", "1");
    sandbox.set("memory-limit-mb", "16");
    sandbox.set("output-limit-mb", "1");
    sandbox.set("stack-mb", "256");
    for order in ["recurse 100000", "reserve-mb 3000", "hold-mb 100"] {
        run_on(&sandbox, order, &["--release"]).exits(0);
    }
    let long = "y".repeat(2 << 20);
    assert!(run_on(&sandbox, &format!("echo\n{long}"), &["--release"]).stdout == long);

    sandbox.set("stack-mb", "8");
    run_on(&sandbox, "recurse 100000", &["--release"]).exits(1).says("overflowed its stack");
}

#[test]
fn the_streams_stand_in_for_named_files() {
    let sandbox = Sandbox::with(
        r#"fn main() {
            let input = std::fs::read_to_string("a.in").unwrap();
            if input != "none" { std::fs::write("a.out", input.repeat(2)).unwrap() }
        }"#,
    );
    sandbox.set("input-file", "'a.in'");
    sandbox.set("output-file", "'a.out'");
    sandbox.write("crates/a.out", "mine");
    assert_eq!(run_on(&sandbox, "ab", &[]).exits(0).stdout, "abab");
    run_on(&sandbox, "none", &[]).exits(1).says("a.out is missing");
    assert_eq!(sandbox.read("crates/a.out"), "mine");
}

#[test]
#[cfg(target_os = "linux")]
fn the_user_plays_the_judge_until_ctrl_c() {
    let sandbox = Sandbox::with(
        r#"fn main() {
            let mut io = io_util::Io::new();
            loop {
                let n: u32 = io.read();
                io.print((n * 2, "from", std::process::id()));
            }
        }"#,
    );
    sandbox.set("interactive", "true");
    let mut terminal = sandbox.terminal(&["run"]);
    terminal.exp_string("Running").unwrap();
    terminal.send_line("21").unwrap();
    terminal.exp_string("42 from ").unwrap();
    let status = format!("/proc/{}/status", terminal.read_line().unwrap().trim());
    assert!(std::fs::exists(&status).unwrap());
    terminal.send_control('c').unwrap();
    terminal.exp_eof().unwrap();
    crate::sandbox::eventually("the solver ends", || {
        std::fs::read_to_string(&status).map_or(true, |it| it.contains("zombie"))
    });
}
