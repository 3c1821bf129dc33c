//! Tests what differs between systems. These tests need no shell, so they run on Windows too.

use crate::sandbox::{PUPPET, Sandbox, eventually};
use std::fs::{self, File};
use std::process::Stdio;

const MAIN: &str = "crates/p/src/main.rs";

/// This solver starts a copy of itself that locks a file for ever, and then exits or waits for it.
const PARENT: &str = r#"fn main() {
    if let Some(path) = std::env::args().nth(1) {
        let file = std::fs::File::create(&path).unwrap();
        file.lock().unwrap();
        std::fs::write(path + ".held", "").unwrap();
        loop { std::thread::park() }
    }
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let (order, path) = input.trim().split_once(' ').unwrap();
    let mut child = std::process::Command::new(std::env::current_exe().unwrap()).arg(path).spawn().unwrap();
    while !std::fs::exists(format!("{path}.held")).unwrap() { std::thread::yield_now() }
    if order == "wait" { child.wait().unwrap(); }
}"#;

/// This solver recurses through some 50 MB of stack, and prints 0.
const DEEP: &str = "fn down(depth: u32) -> u32 {
    let frame = std::hint::black_box([0; 256]);
    if depth == 0 { 0 } else { down(depth - 1) + std::hint::black_box(&frame)[1] }
}
fn main() { println!(\"{}\", down(50_000)) }";

#[test]
fn a_solvers_child_ends_with_its_case_or_with_xtask() {
    let sandbox = Sandbox::with(PARENT);
    sandbox.set("time-limit-ms", "600000");
    let shared = Sandbox::writable_by_solvers();
    let is_free = |name| File::open(shared.path(name)).unwrap().try_lock().is_ok();
    sandbox.case("a", format!("end {}", shared.path("first").display()), "");
    sandbox.verify(&[]).exits(0);
    eventually("the child ends with its case", || is_free("first"));

    sandbox.case("a", format!("wait {}", shared.path("second").display()), "");
    let mut xtask = sandbox.xtask_command(&["verify"]).stdout(Stdio::null()).spawn().unwrap();
    eventually("the child starts", || shared.path("second.held").exists());
    assert!(!is_free("second"));
    xtask.kill().and_then(|()| xtask.wait()).unwrap();
    eventually("the child ends with xtask", || is_free("second"));
}

#[test]
fn every_build_gets_its_stack_and_a_new_one_when_that_changes() {
    let sandbox = Sandbox::with(DEEP);
    sandbox.set("time-limit-ms", "20000");
    sandbox.case("a", "", "0");
    sandbox.xtask(&["test"]).exits(0).never_says("Skipped");
    sandbox.write("crates/p/stress/reference.rs", DEEP);
    sandbox.write("crates/p/stress/generator.rs", DEEP);
    sandbox.xtask(&["stress", "--runs=2", "--size=1"]).exits(0).says("2 runs agreed");

    sandbox.set("stack-mb", "8");
    sandbox.verify(&[]).exits(1);
}

#[test]
fn memory_is_measured_and_a_runaway_is_stopped() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.set("time-limit-ms", "20000");
    for (name, order) in [("100", "hold-mb 100"), ("400", "hold-mb 400"), ("leak", "leak")] {
        sandbox.case(name, order, "");
    }
    let json = sandbox.verify(&[]).gives("100 AC, 400 MLE, leak MLE").json();
    let megabytes = json["cases"][0]["memory_kb"].as_u64().unwrap() / 1024;
    assert!((100..150).contains(&megabytes), "{megabytes}");
}

#[test]
fn the_memory_of_several_children_adds_up() {
    let sandbox = Sandbox::with(
        r#"fn main() {
            if std::env::args().count() > 1 {
                let _held = std::hint::black_box(vec![1u8; 40 << 20]);
                loop { std::thread::park() }
            }
            let start = || std::process::Command::new(std::env::current_exe().unwrap()).arg("child").spawn();
            for child in [start(), start(), start()] { child.unwrap().wait().unwrap(); }
        }"#,
    );
    sandbox.set("time-limit-ms", "20000");
    sandbox.set("memory-limit-mb", "100");
    sandbox.case("a", "", "");
    sandbox.verify(&[]).gives("a MLE");
}

#[test]
fn a_bad_address_is_named() {
    let sandbox = Sandbox::with("fn main() { unsafe { (8 as *mut u8).write_volatile(0) } }");
    sandbox.case("a", "", "");
    let name = if cfg!(windows) { "an access violation (0xC0000005)" } else { "a bad address" };
    sandbox.verify(&[]).gives("a RE").says(name);
}

#[test]
fn named_files_are_read_written_and_limited() {
    let sandbox = Sandbox::with(
        r#"fn main() {
            let input = std::fs::read_to_string("a.in").unwrap();
            let mut output = std::fs::File::create("a.out").unwrap();
            for _ in 0..input.trim().parse::<u64>().unwrap() {
                std::io::Write::write_all(&mut output, &[b'y'; 1000]).unwrap();
            }
        }"#,
    );
    sandbox.set("input-file", "'a.in'");
    sandbox.set("output-file", "'a.out'");
    sandbox.set("output-limit-mb", "1");
    sandbox.case("endless", u64::MAX.to_string(), "");
    sandbox.case("one", "1", "y".repeat(1000));
    sandbox.verify(&[]).gives("endless OLE, one AC");
}

#[test]
fn a_dialogue_can_end_in_ac_wa_re_or_a_deadlock() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.set("time-limit-ms", "500");
    sandbox.write(
        "crates/p/stress/interactor.rs",
        r#"fn main() {
            println!("{}", std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap());
            let reply = std::io::stdin().lines().next().map(Result::unwrap);
            std::process::exit(if reply.as_deref() == Some("hi") { 0 } else { 1 });
        }"#,
    );
    for (name, order) in [("1", "say hi"), ("2", "say no"), ("3", "panic"), ("4", "sleep")] {
        sandbox.write(format!("testdata/p/{name}.in"), order);
    }
    sandbox.verify(&[]).gives("1 AC, 2 WA, 3 RE, 4 TLE").says("> no").says("is a flush missing?");
}

#[test]
fn a_crash_caused_by_the_interactors_rejection_is_a_wrong_answer() {
    let sandbox = Sandbox::with(
        r#"fn main() {
            for line in std::io::stdin().lines() {
                println!("{}", line.unwrap().parse::<u32>().unwrap() % 2999);
            }
        }"#,
    );
    sandbox.set("time-limit-ms", "20000");
    sandbox.write(
        "crates/p/stress/interactor.rs",
        r#"fn main() {
            let input = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
            for n in 0..input.parse::<u32>().unwrap() {
                println!("{n}");
                if std::io::stdin().lines().next().unwrap().unwrap() != n.to_string() {
                    println!("-1");
                    std::process::exit(1);
                }
            }
        }"#,
    );
    sandbox.write("testdata/p/right.in", "2999");
    sandbox.write("testdata/p/wrong.in", "3000");
    sandbox.verify(&[]).gives("right AC, wrong WA").says("< 2999");
}

#[test]
fn a_case_is_never_named_for_a_device() {
    let sandbox = Sandbox::with("");
    let names = ["AUX.in", "AUX.out", "com1.a.in", "com1.a.out", "cone.in", "cone.out"];
    sandbox.write("a.zip", crate::import::zip(&names.map(|name| (name, name))));
    sandbox.xtask(&["import", "p", "../a.zip"]).exits(0);
    let mut inputs = sandbox.list("testdata/p");
    inputs.retain(|name| name.ends_with(".in"));
    assert_eq!(inputs, ["case-aux.in", "case-com1.a.in", "cone.in"]);
}

#[test]
fn a_checkout_with_crlf_is_fresh() {
    let sandbox = Sandbox::with("fn main() {\n    io_util::run(|_| Ok(\"a\nb\"))\n}\n");
    sandbox.case("a", "", "a\nb\n");
    sandbox.xtask(&["bundle"]).exits(0);
    let files =
        ["crates", "testdata"].into_iter().flat_map(|it| walkdir::WalkDir::new(sandbox.path(it)));
    for file in files.map(Result::unwrap).filter(|it| it.path().is_file()) {
        let text = fs::read_to_string(file.path()).unwrap();
        sandbox.write(file.path(), text.replace('\r', "").replace('\n', "\r\n"));
    }
    let source = sandbox.read(MAIN);
    sandbox.verify(&[]).exits(0);
    sandbox.xtask(&["bundle"]).exits(0);
    assert_eq!(sandbox.read(MAIN), source);
}

#[test]
#[cfg(windows)]
fn a_source_that_is_held_open_is_left_whole() {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    let source = "fn main() { io_util::run(|_| Ok(1)) }";
    let sandbox = Sandbox::with(source);
    let held = File::options().read(true).share_mode(FILE_SHARE_READ).open(sandbox.path(MAIN));
    sandbox.xtask(&["bundle"]).exits(2).says("another program has it open");
    assert_eq!(sandbox.read(MAIN), source);
    assert_eq!(sandbox.list("crates/p/src"), ["main.rs"]);
    drop(held);
    sandbox.xtask(&["bundle"]).exits(0).says("Bundled");
}

#[test]
#[cfg(windows)]
fn a_command_has_backslashes_and_pipes() {
    let sandbox = Sandbox::with("");
    sandbox.case("a", "1", "1");
    sandbox.write("my data/O'Neil", "1");
    for program in [r#"cat "..\my data\O'Neil""#, r#"cat "..\my data\O'Neil" | cat"#] {
        sandbox.verify(&["--program", program]).exits(0);
    }
    sandbox
        .xtask(&["verify", "--program", "cat | false"])
        .exits(1)
        .says(r#"--program "cat | false""#);
}
