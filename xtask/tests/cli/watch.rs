//! `test --watch` and `--copy`.
#![cfg(unix)]

use crate::bundle::with_library;
use crate::sandbox::{Sandbox, run};
use rexpect::session::{PtySession, spawn_command};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

const MAIN: &str = "crates/p/src/main.rs";
const ECHO: &str =
    "fn main() { let mut io = io_util::Io::new(); let n: u8 = io.read(); io.print(n) }\n";

/// Makes an xtask whose clipboard is the file `clipboard`.
pub fn with_clipboard(sandbox: &Sandbox, args: &[&str]) -> Command {
    sandbox.script("bin/pbcopy", &format!("cat > '{}'", sandbox.path("clipboard").display()));
    let path = sandbox.path_with_bin();
    let mut command = sandbox.xtask_command(args);
    command.env("PATH", path).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

fn watch_and_copy(sandbox: &Sandbox) -> PtySession {
    let mut command = with_clipboard(sandbox, &["test", "--watch", "--copy"]);
    command.stdin(Stdio::inherit()).env("NO_COLOR", "1");
    spawn_command(command, Some(120_000)).unwrap()
}

#[test]
fn watch_follows_every_save_and_drops_a_run_that_is_out_of_date() {
    let sandbox = with_library("fn main() { print!(\"{}\", lib::N) }", "", "pub const N: u8 = 1;");
    sandbox.set("time-limit-ms", "600000");
    sandbox.case("a", "1", "1");
    let mut terminal = sandbox.terminal(&["test", "--watch"]);
    let mut next_run = || terminal.exp_string("Watching").unwrap();
    assert!(next_run().contains("Bundled"));

    sandbox.write("testdata/p/a.ans", "2");
    let run = next_run();
    assert!(run.contains("Changed testdata/p/a.ans") && run.contains("1 failed"), "{run}");
    sandbox.replace("crates/lib/src/lib.rs", "1", "2");
    assert!(next_run().contains("Bundled"));
    sandbox.set("compare", "'nonsense'");
    assert!(next_run().contains("unknown variant"));
    sandbox.set("compare", "'none'");
    assert!(next_run().contains("1 ran unjudged"));

    let shared = Sandbox::writable_by_solvers();
    sandbox.write("testdata/p/a.in", format!("sh touch {:?}; sleep 600", shared.path("started")));
    next_run();
    sandbox.write(MAIN, crate::sandbox::PUPPET);
    crate::sandbox::eventually("the slow run starts", || shared.path("started").exists());
    sandbox.write("testdata/p/a.in", "say quick");
    let run = next_run();
    assert!(run.contains("quick") && run.matches("Summary").count() == 1, "{run}");
}

#[test]
fn watch_moves_to_the_last_save_and_writes_the_blocks_only_when_it_stops() {
    let sandbox = Sandbox::new();
    let mut terminal = watch_and_copy(&sandbox);
    terminal.exp_string("Watching").unwrap();
    let mut solve = |name: &str| {
        sandbox.write(format!("testdata/{name}/a.in"), "7");
        sandbox.write(format!("testdata/{name}/a.ans"), "7");
        if !sandbox.path("crates").join(name).exists() {
            sandbox.xtask(&["new", name]).exits(0);
        }
        let source = format!("// {name}, {:?}\n{ECHO}", std::time::Instant::now());
        sandbox.write(format!("crates/{name}/src/main.rs"), &source);
        while !sandbox.path("clipboard").exists() || !sandbox.read("clipboard").starts_with(&source)
        {
            terminal.exp_string(&format!("Copied {name}'s")).unwrap();
        }
        assert_eq!(sandbox.read(&format!("crates/{name}/src/main.rs")), source);
        sandbox.read("clipboard")
    };
    assert!(solve("p").contains("mod io_util"));
    let copied_q = solve("q");
    assert!(!sandbox.read(MAIN).contains("mod io_util"), "it may be open in an editor");
    let copied_p = solve("p");
    terminal.send_control('c').unwrap();
    terminal.exp_eof().unwrap();
    assert_eq!([sandbox.read(MAIN), sandbox.read("crates/q/src/main.rs")], [copied_p, copied_q]);
    sandbox.verify(&[]).exits(0);
}

#[test]
fn the_watcher_stays_when_several_files_change_and_says_what_it_has_not_copied() {
    let sandbox = Sandbox::with("fn main() {}");
    sandbox.case("a", "", "");
    let mut terminal = watch_and_copy(&sandbox);
    let mut next_run = || terminal.exp_string("Watching").unwrap();
    next_run();
    sandbox.write(MAIN, "fn main() { }");
    for other in ["q", "r"] {
        sandbox.add_problem(other, "fn main() {}");
    }
    let mut run = next_run();
    while !run.contains("other file") {
        run = next_run();
    }
    assert!(run.contains("Copied p's"), "{run}");

    sandbox.write(MAIN, "mod missing; fn main() {}");
    assert!(next_run().contains("an older version"));
    sandbox.write("Cargo.toml", "[");
    assert!(next_run().contains("an older version"));
}

#[test]
fn any_signal_ends_the_watcher_as_ctrl_c_does_even_if_it_comes_twice() {
    let sandbox = with_library("", "", "pub const N: u8 = 1;");
    sandbox.case("a", "", "1");
    for signal in ["HUP", "TERM"] {
        sandbox.write(MAIN, "fn main() { print!(\"{}\", lib::N) }");
        let mut command = with_clipboard(&sandbox, &["test", "--watch", "--copy"]);
        let mut watcher = command.stdout(Stdio::piped()).spawn().unwrap();
        // The pipe is closed after this, as a terminal would be.
        let lines = BufReader::new(watcher.stdout.take().unwrap()).lines();
        assert!(lines.map(Result::unwrap).any(|line| line.contains("Watching")));
        let kill = format!("kill -{signal} {}", watcher.id());
        run(&mut sandbox.command("sh", &["-c", &format!("{kill}; sleep 0.01; {kill}")]));
        assert!(!watcher.wait().unwrap().success());
        assert_eq!(sandbox.read(MAIN), sandbox.read("clipboard"), "{signal}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_watcher_outlives_its_own_binary() {
    let sandbox = Sandbox::with("fn main() {}");
    sandbox.case("a", "", "");
    run(&mut sandbox.command("cp", &[env!("CARGO_BIN_EXE_xtask"), "../xtask"])).exits(0);
    let mut command = sandbox.command("../xtask", &["test", "--watch"]);
    command.stdin(Stdio::inherit());
    let mut terminal = spawn_command(command, Some(120_000)).unwrap();
    terminal.exp_string("Watching").unwrap();
    std::fs::remove_file(sandbox.path("xtask")).unwrap();
    // The runners of the next test were started before the file went.
    for name in ["b", "c"] {
        sandbox.write(MAIN, format!("fn main() {{ eprint!(\"<{name}>\") }}"));
        let run = terminal.exp_string("Watching").unwrap();
        assert!(run.contains(&format!("<{name}>")) && run.contains("1 passed"), "{run}");
    }
}

#[test]
fn watch_sees_what_is_read_however_far_away_and_nothing_else() {
    let sandbox = Sandbox::with("fn main() { print!(\"{}\", near::N) }");
    let outside = Sandbox::empty();
    let manifest = |name| format!("[package]\nname = '{name}'\nedition = '2021'\n");
    outside.write("far/Cargo.toml", manifest("far"));
    outside.write("far/src/lib.rs", "pub const N: u8 = 1;");
    outside.write("near/Cargo.toml", manifest("near") + "[dependencies]\nfar.path = '../far'");
    outside.write("near/src/lib.rs", "pub const N: u8 = far::N;");
    let dependency = format!("near.path = '{}'", outside.path("near").display());
    crate::bundle::depend(&sandbox, &dependency);
    sandbox.write("crates/rules/Cargo.toml", manifest("rules"));
    sandbox.write("crates/rules/src/lib.rs", "pub const STATUS: i32 = ;");
    sandbox.write("crates/p/stress/checker.rs", "fn main() { std::process::exit(rules::STATUS) }");
    sandbox.case("a", "", "1");
    let mut terminal = sandbox.terminal(&["test", "p", "--watch"]);
    let mut next_run = || terminal.exp_string("Watching").unwrap();
    assert!(next_run().contains("does not compile"));

    for file in ["crates/p/log.txt", "testdata/p/log.txt"] {
        sandbox.write(file, "");
    }
    sandbox.write("crates/rules/src/lib.rs", "pub const STATUS: i32 = 1;");
    let run = next_run();
    assert!(run.contains("Changed crates/rules/src/lib.rs") && run.contains("1 failed"), "{run}");
    outside.write("far/src/lib.rs", "pub const N: u8 = 22;");
    let run = next_run();
    assert!(run.contains("far/src/lib.rs") && run.contains("  22"), "{run}");
}

#[test]
fn watch_finds_a_library_that_is_made_while_it_runs() {
    let sandbox = Sandbox::with("fn main() {}");
    sandbox.case("a", "", "1");
    let mut terminal = sandbox.terminal(&["test", "--watch"]);
    terminal.exp_string("Watching").unwrap();
    sandbox.write("crates/nt/Cargo.toml", "[package]\nname = 'nt'");
    sandbox.write("crates/nt/src/lib.rs", "pub const N: u8 = 1;");
    sandbox.write(MAIN, "fn main() { print!(\"{}\", nt::N) }");
    let run = terminal.exp_string("Watching").unwrap();
    assert!(run.contains("Added nt") && run.contains("1 passed"), "{run}");
}

#[test]
fn watch_sees_the_repair_of_a_library_that_it_has_never_read() {
    let sandbox = with_library("fn main() { lib::f() }", "", "pub fn f() {");
    sandbox.case("a", "", "");
    let mut terminal = sandbox.terminal(&["test", "--watch"]);
    assert!(terminal.exp_string("Watching").unwrap().contains("unclosed delimiter"));
    sandbox.write("crates/lib/src/lib.rs", "pub fn f() {}");
    assert!(terminal.exp_string("Watching").unwrap().contains("1 passed"));
}

#[test]
fn an_input_with_no_answer_blocks_copy_only_if_the_reference_disagrees() {
    let sandbox = Sandbox::with(ECHO);
    sandbox.write("testdata/p/mine.in", "42");
    let copy = || run(&mut with_clipboard(&sandbox, &["test", "--copy"]));
    copy().exits(1).says("NEW").says("  42").says("Copied p's main.rs");
    sandbox.write("crates/p/stress/reference.rs", "fn main() { println!(\"41\") }");
    copy().exits(1).says("contradicts").never_says("Copied");
}

#[test]
fn a_dbg_is_named_before_it_is_copied() {
    let sandbox = Sandbox::with("// dbg!(0)\nfn main() { dbg!(1); }");
    sandbox.case("a", "", "");
    sandbox.xtask(&["test"]).exits(0).never_says("Warning");
    let outcome = run(&mut with_clipboard(&sandbox, &["test", "--copy"]));
    outcome.exits(0).says("main.rs:2 has a `dbg!`").never_says("main.rs:1").says("Copied");
}
