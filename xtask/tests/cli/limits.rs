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
    for order in ["flood", "leak", "leak-untouched"] {
        sandbox.case(order, order, "");
    }
    let outcome = sandbox.verify(&[]);
    outcome.exits(1).gives("flood OLE, leak MLE, leak-untouched MLE");
    assert!(outcome.says("printed more than 64 MB").text.len() < 10_000);

    std::fs::remove_dir_all(sandbox.path("testdata/p")).unwrap();
    sandbox.set("time-limit-ms", "100");
    for order in ["loop", "sleep"] {
        sandbox.case(order, order, "");
    }
    sandbox.verify(&[]).exits(1).gives("loop TLE, sleep TLE").says("still running");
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

/// This solver's input names what its children do.
#[cfg(target_os = "linux")]
const FAMILY: &str = r#"use std::{hint::black_box, io::Read, thread::sleep, time::Duration};
extern "C" { fn fork() -> i32; fn wait(status: usize) -> i32; fn clock() -> i64; fn setsid() -> i32; }
fn child(work: impl FnOnce()) {
    if unsafe { fork() } == 0 { work(); std::process::exit(0) }
}
fn spin() { while unsafe { clock() } < 600_000 {} }
fn hold(megabytes: usize) { let _held = black_box(vec![1u8; megabytes << 20]); sleep(Duration::from_secs(1)) }
fn main() {
    let order = std::io::read_to_string(std::io::stdin()).unwrap();
    let _own = black_box(vec![1u8; if order.starts_with("share") { 40 << 20 } else { 0 }]);
    let (mut reader, writer) = std::io::pipe().unwrap();
    match order.trim() {
        "unwaited" => child(spin),
        "orphan" => child(|| child(spin)),
        "session" => child(|| { unsafe { setsid() }; spin() }),
        "together" => (0..3).for_each(|_| child(|| hold(30))),
        "in-turn" => (0..3).for_each(|_| { child(|| drop(black_box(vec![1u8; 30 << 20]))); unsafe { wait(0) }; }),
        "share-fork" => (0..3).for_each(|_| child(|| hold(0))),
        _ => (0..50).for_each(|_| drop(std::process::Command::new("true").status())),
    }
    drop(writer);
    reader.read_to_end(&mut Vec::new()).unwrap();
}"#;

#[test]
#[cfg(target_os = "linux")]
fn the_time_of_a_child_counts_though_nobody_waits_for_it() {
    let sandbox = Sandbox::with(FAMILY);
    sandbox.set("time-limit-ms", "400");
    for order in ["orphan", "session", "unwaited"] {
        sandbox.case(order, order, "");
    }
    sandbox.verify(&[]).gives("orphan TLE, session TLE, unwaited TLE");

    sandbox.set("time-limit-ms", "20000");
    let json = sandbox.verify(&["--case", "unwaited"]).exits(0).json();
    let milliseconds = json["cases"][0]["cpu_ms"].as_f64().unwrap();
    assert!((590.0..1100.0).contains(&milliseconds), "{milliseconds}");
}

#[test]
#[cfg(target_os = "linux")]
fn memory_adds_up_over_processes_and_shared_pages_count_once() {
    let sandbox = Sandbox::with(FAMILY);
    sandbox.set("time-limit-ms", "20000");
    sandbox.set("memory-limit-mb", "64");
    for order in ["in-turn", "share-fork", "share-spawn", "together"] {
        sandbox.case(order, order, "");
    }
    sandbox.verify(&[]).gives("in-turn AC, share-fork AC, share-spawn AC, together MLE");
}

#[test]
#[cfg(target_os = "linux")]
fn no_child_survives_its_case() {
    let sandbox = Sandbox::with(PUPPET);
    let shared = Sandbox::writable_by_solvers();
    let folder = shared.path("").display().to_string();
    sandbox.case(
        "group",
        format!("sh cd '{folder}'; sleep 600 & echo $! > group.pid; echo hi"),
        "hi",
    );
    let escape = "setsid sleep 600 & echo $! > session.pid; sleep 0.1; echo hi";
    sandbox.case("session", format!("sh cd '{folder}'; {escape}"), "hi");
    sandbox.verify(&[]).exits(0);
    assert!(!is_alive(&shared.read("group.pid")) && !is_alive(&shared.read("session.pid")));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs the right to mount a file system in a namespace of its own"]
fn a_full_temporary_folder_is_not_the_solvers_fault() {
    let sandbox = Sandbox::with(PUPPET);
    std::fs::create_dir(sandbox.path("small")).unwrap();
    let verify = || {
        let script = r#"mount -t tmpfs -o size=1m tmpfs "$TMPDIR" && exec "$0" verify --json"#;
        let args = ["-rm", "sh", "-c", script, env!("CARGO_BIN_EXE_xtask")];
        crate::sandbox::run(sandbox.command("unshare", &args).env("TMPDIR", sandbox.path("small")))
    };
    sandbox.case("a", "say hi", "hi");
    verify().exits(0).gives("a AC");
    for order in ["flood", "sh seq 600000", "sh seq 600000 > scratch; cat scratch | tail -n 1"] {
        sandbox.case("a", order, "600000");
        verify().exits(2).gives("").says("cannot write in the temporary folder");
    }
}

#[test]
#[cfg(unix)]
fn no_process_survives_ctrl_c_or_a_kill() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.set("time-limit-ms", "600000");
    let shared = Sandbox::writable_by_solvers();
    for signal in ["INT", "KILL"] {
        let file = format!("{signal}.pid");
        sandbox.case(
            "1",
            format!(
                "sh cd {:?}; sleep 600 & echo $PPID $$ $! > tmp; mv tmp {file}; wait",
                shared.path("")
            ),
            "",
        );
        let mut xtask = sandbox
            .xtask_command(&["verify"])
            .process_group(0)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        eventually("the solver starts", || shared.path(&file).exists());
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} -{}", xtask.id())])
            .status()
            .unwrap();
        assert!(!xtask.wait().unwrap().success());
        eventually("all is stopped", || !shared.read(&file).split_whitespace().any(is_alive));
    }
}
