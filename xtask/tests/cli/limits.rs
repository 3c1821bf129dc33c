//! Tests that solvers are held to their limits, and leave no process behind.

use crate::sandbox::{PUPPET, Sandbox};
#[cfg(unix)]
use {
    crate::sandbox::eventually,
    std::os::unix::process::CommandExt,
    std::process::{Command, Stdio},
};

#[cfg(unix)]
fn is_alive(pid: &str) -> bool {
    Command::new("sh")
        .args(["-c", &format!("kill -0 {pid}")])
        .stderr(Stdio::null())
        .status()
        .unwrap()
        .success()
}

#[test]
fn much_input_and_output_cause_no_deadlock() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.set("time-limit-ms", "20000");
    let big = format!("{}\n", "x".repeat(999)).repeat(20_000);
    sandbox.case("echo", format!("echo-twice\n{big}"), &big);
    sandbox.case("unread", format!("say hi\n{big}"), "hi\n");
    sandbox.verify(&[]).exits(0).gives("echo AC, unread AC");
}

#[test]
fn runaways_are_stopped() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.set("memory-limit-mb", "64");
    for order in ["flood", "leak", "leak-untouched", "loop", "sleep"] {
        sandbox.case(order, order, "");
    }
    let outcome = sandbox.verify(&[]);
    outcome.exits(1).gives("flood OLE, leak MLE, leak-untouched MLE, loop TLE, sleep TLE");
    assert!(outcome.says("printed more than 64 MB").says("still running").text.len() < 10_000);
}

#[test]
fn a_stack_overflow_is_not_a_failed_allocation() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.set("judge", "'pta'");
    sandbox.case("deep", "recurse 20000", "");
    sandbox.case("huge", "reserve-mb 1000000", "");
    sandbox.case("panic", "panic boom", "");
    sandbox.case("reserved", "reserve-mb 1024", "");
    sandbox
        .verify(&[])
        .gives("deep RE, huge MLE, panic RE, reserved AC")
        .says("overflowed its stack")
        .says("boom");

    sandbox.set("stack-mb", "128");
    sandbox.verify(&["--case", "deep"]).gives("deep AC");
}

#[test]
fn each_case_reports_its_own_peak() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.set("time-limit-ms", "20000");
    sandbox.case("1", format!("touch-mb 100\n{}", "x".repeat(50 << 20)), "");
    sandbox.case("2", "say hi", "hi");
    let json = sandbox.verify(&["--jobs", "1"]).exits(0).json();
    let peaks = [0, 1].map(|case| json["cases"][case]["memory_kb"].as_u64().unwrap() / 1024);
    assert!(peaks[0] >= 100 && (1..8).contains(&peaks[1]), "{peaks:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn no_child_survives_its_case() {
    let sandbox = Sandbox::with(PUPPET);
    let folder = sandbox.path("crates").display().to_string();
    sandbox.case(
        "group",
        format!("sh cd '{folder}'; sleep 600 & echo $! > group.pid; echo hi"),
        "hi",
    );
    let escape = "setsid sleep 600 & echo $! > session.pid; sleep 0.1; echo hi";
    sandbox.case("session", format!("sh cd '{folder}'; {escape}"), "hi");
    sandbox.verify(&[]).exits(0);
    assert!(
        !is_alive(&sandbox.read("crates/group.pid"))
            && !is_alive(&sandbox.read("crates/session.pid"))
    );
}

#[test]
#[cfg(unix)]
fn no_process_survives_ctrl_c_or_a_kill() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.set("time-limit-ms", "600000");
    for signal in ["INT", "KILL"] {
        let file = format!("crates/{signal}.pid");
        sandbox.case(
            "1",
            format!(
                "sh sleep 600 & echo $PPID $$ $! > tmp; mv tmp {:?}; wait",
                sandbox.path(&file)
            ),
            "",
        );
        let mut xtask = sandbox
            .xtask_command(&["verify"])
            .process_group(0)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        eventually("the solver starts", || sandbox.path(&file).exists());
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} -{}", xtask.id())])
            .status()
            .unwrap();
        assert!(!xtask.wait().unwrap().success());
        eventually("all is stopped", || !sandbox.read(&file).split_whitespace().any(is_alive));
    }
}
