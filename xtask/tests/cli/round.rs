//! `test`: the loop of a live round.

use crate::listen::{Listener, task};
use crate::sandbox::{Sandbox, run};
use serde_json::json;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

const MAIN: &str = "crates/p/src/main.rs";

#[test]
fn a_round_goes_from_listen_to_green() {
    let sandbox = Sandbox::with_unoptimised_codeforces();
    let mut listener = Listener::start(&sandbox);
    let path: String = (1..200_000).map(|vertex| format!("{vertex} {}\n", vertex + 1)).collect();
    for (letter, input, output) in [
        ("A", "2\n3\n4 1 9\n1\n5\n", "1 9\n5 5\n"),
        ("B", "2 3\n#..\n.##\n", "3\n"),
        ("C", "7 3\n", "2.333333333333\n"),
        ("D", "10\n", "5 5\n"),
        ("E", "31337\n", ""),
        ("F", &format!("200000\n{path}"), "200000\n"),
    ] {
        let mut task = task("Title", &format!("https://codeforces.com/contest/7/problem/{letter}"));
        task["tests"] = json!([{"input": input, "output": output}]);
        task["interactive"] = (letter == "E").into();
        listener.post(&task);
    }
    sandbox.unpack("crates", include_str!("fixtures/round.txt"));
    // Those were all saved within one tick of the clock.
    let last = File::options().write(true).open(sandbox.path("crates/cf7-f/src/main.rs")).unwrap();
    last.set_modified(SystemTime::now() + Duration::from_millis(100)).unwrap();

    sandbox.xtask(&["test", "c"]).exits(1).says("cargo xtask set cf7-c tolerance=1e-9");
    sandbox.xtask(&["set", "cf7-c", "tolerance=1e-9"]).exits(0);
    sandbox.xtask(&["test", "e"]).exits(1).says("cargo xtask add cf7-e interactor");
    sandbox.xtask(&["add", "e", "interactor"]).exits(0);
    sandbox.xtask(&["test"]).exits(0).says("cf7-f, which you edited last");
    let mut in_folder = sandbox.xtask_command(&["test"]);
    run(in_folder.current_dir(sandbox.path("crates/cf7-b/src")))
        .exits(0)
        .says("cf7-b, whose folder");
    sandbox.xtask(&["test", "cf7"]).exits(0).says("6 passed, 0 failed");
    sandbox.verify(&[]).exits(0);
}

/// Squares an `i32`, with a warning and a line on stderr.
const SQUARE: &str = "fn main() {
    let unused = 0;
    let mut io = io_util::Io::new();
    let n: i32 = io.read();
    eprintln!(\"n is {n}\");
    io.print(n * n);
}";

#[test]
fn it_shows_warnings_and_stderr_on_every_run() {
    let sandbox = Sandbox::with(SQUARE);
    sandbox.case("small", "3", "9");
    sandbox.xtask(&["test"]).exits(0).says("Bundled").says("n is 3").says("unused variable");
    sandbox.xtask(&["test"]).exits(0).never_says("Bundled").says("unused variable");
}

#[test]
fn it_shows_the_line_of_an_overflow_that_a_judge_calls_wa() {
    let sandbox = Sandbox::with(SQUARE);
    sandbox.case("small", "3", "9");
    sandbox.case("large", "65536", "4294967296");
    sandbox
        .xtask(&["test"])
        .exits(1)
        .says("crates/p/src/main.rs:6: attempt to multiply with overflow")
        .says("n is 3")
        .says("1 passed, 1 failed");
    sandbox.verify(&[]).gives("large WA, small AC");
}

#[test]
fn it_shows_every_compile_error_in_colour_only_on_a_terminal() {
    let errors: String = (1..=9).map(|number| format!("    missing_{number}();\n")).collect();
    let broken = format!("fn main() {{\n{errors}}}");
    let sandbox = Sandbox::with(&broken);
    let outcome = sandbox.xtask(&["test"]);
    outcome.exits(1).says("`missing_7`").says("crates/p/src/main.rs:8:5").never_says("\x1b");
    run(sandbox.xtask_command(&["test"]).env("CLICOLOR_FORCE", "1")).says("merror[E0425]\x1b[");
    assert_eq!(sandbox.read(MAIN), broken);
}

#[test]
fn a_misspelt_method_keeps_the_compilers_suggestion() {
    let sandbox = Sandbox::with("fn main() { io_util::Io::new().prnt(1) }");
    sandbox.xtask(&["test"]).exits(1).says("a method `print` with a similar name");
}

#[test]
fn a_syntax_error_is_left_to_the_compiler_to_explain() {
    let sandbox = Sandbox::with("fn main() {");
    sandbox.xtask(&["test"]).exits(1).says("unclosed delimiter");
    sandbox.write(MAIN, "fn main() { let x = ; }");
    sandbox.xtask(&["test"]).exits(1).says("expected expression");
}

#[test]
fn output_that_may_be_lost_or_overtaken_fails_test_but_not_verify() {
    let source = "fn main() {
        let mut io = io_util::Io::new();
        let n: u8 = io.read(); io.print(1);
        if n == 0 { std::process::exit(0) }
    }";
    let sandbox = Sandbox::with(source);
    sandbox.case("a", "1", "1");
    let outcome = sandbox.xtask(&["test", "--copy"]);
    outcome
        .exits(1)
        .says("1 passed")
        .says("main.rs:4: `process::exit` can lose")
        .says("Not copied since it has a fault");
    sandbox.verify(&[]).exits(0);
    assert!(!sandbox.read(MAIN).contains("fn exit"), "only a call of `io.exit` may cost bytes");

    sandbox.write(MAIN, source.replace("std::process::exit(0)", "println!(\"2\")"));
    sandbox.case("b", "0", "1\n2");
    sandbox.xtask(&["test"]).exits(1).says("WA").says("main.rs:4: `println!` can overtake");

    sandbox.write(MAIN, source.replace("std::process::", "io.print(2); io."));
    sandbox.xtask(&["test"]).exits(0);

    sandbox.write("crates/p/stress/reference.rs", source);
    let outcome = sandbox.xtask(&["stress", "--generator=echo 0"]);
    outcome.exits(2).says("crates/p/stress/reference.rs:4: `process::exit` can lose");
}

#[test]
fn verbose_shows_whole_cases() {
    let sandbox = Sandbox::with("fn main() { (1..=2000).for_each(|i| eprintln!(\"<{i}>\")) }");
    sandbox.case("a", (1..100).map(|line| format!("line {line}\n")).collect::<String>(), "");
    sandbox.xtask(&["test"]).exits(0).never_says("line 50").says("<2000>").never_says("<500>");
    sandbox.xtask(&["test", "--verbose"]).exits(0).says("line 50").says("<500>");
}

#[test]
fn a_changed_output_is_proposed_as_verify_would() {
    let sandbox = Sandbox::with("fn main() { println!(\"1\") }");
    sandbox.write("testdata/p/a.in", "");
    sandbox.xtask(&["test"]).exits(1);
    sandbox.xtask(&["review", "--accept"]).exits(0);
    sandbox.replace(MAIN, "1", "2");
    sandbox.xtask(&["test"]).exits(1).says("WA");
    assert!(sandbox.read("testdata/p/a.snap.new").ends_with("\n2\n"));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "there is always a clipboard")]
fn with_no_clipboard_copy_says_so() {
    let sandbox = Sandbox::with("fn main() {}");
    sandbox.case("a", "", "");
    // Under WSL, the real one would take the text.
    sandbox.script("bin/clip.exe", "exit 1");
    let path = sandbox.path_with_bin();
    let mut command = sandbox.xtask_command(&["test", "--copy"]);
    command.env("PATH", path).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    run(&mut command).exits(2).says("xclip");
}

#[test]
#[ignore = "needs Xvfb and xclip"]
fn copy_puts_only_a_green_main_rs_on_the_clipboard() {
    let mut server = Command::new("Xvfb")
        .args(["-displayfd", "1", "-noreset"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let display = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let on_display = |mut command: Command| {
        run(command.env("DISPLAY", format!(":{display}")).env_remove("WAYLAND_DISPLAY"))
    };
    let sandbox = Sandbox::with("fn main() { io_util::run(|_| Ok(\"中文\")) }");
    let paste = || on_display(sandbox.command("xclip", &["-o", "-selection", "clipboard"])).stdout;
    let copy =
        |args: &[&str]| on_display(sandbox.xtask_command(&[&["test", "--copy"], args].concat()));

    sandbox.case("a", "", "中文");
    copy(&[]).exits(0).says("Copied");
    let green = sandbox.read(MAIN);
    assert_eq!(paste(), green);

    sandbox.replace(MAIN, "中文", "other");
    copy(&[]).exits(1).never_says("Copied");
    sandbox.case("b", "", "other");
    copy(&["--case", "b"]).exits(0).never_says("Copied");
    assert_eq!(paste(), green);
    server.kill().and_then(|()| server.wait()).unwrap();
}

#[test]
fn a_library_of_the_workspace_is_added_once_it_is_named() {
    let sandbox = Sandbox::with("fn main() { print!(\"{}\", algo::N) }");
    sandbox.write("crates/my-algo/Cargo.toml", "[package]\nname = 'my-algo'\n[lib]\nname = 'algo'");
    sandbox.write("crates/my-algo/src/lib.rs", "pub const N: u8 = 1;");
    sandbox.case("a", "", "1");
    sandbox.xtask(&["test"]).exits(0).says("Added my-algo");
    assert!(sandbox.read("crates/p/Cargo.toml").contains("my-algo = { path = \"../my-algo\" }"));
}

#[test]
fn a_module_from_a_glob_is_not_taken_for_a_library_of_its_name() {
    let sandbox = Sandbox::with("use algo::*; fn main() { print!(\"{}\", math::N) }");
    for (name, code) in
        [("algo", "pub mod math { pub const N: u8 = 1; }"), ("math", "pub const N: u8 = 2;")]
    {
        sandbox.write(format!("crates/{name}/Cargo.toml"), format!("[package]\nname = '{name}'"));
        sandbox.write(format!("crates/{name}/src/lib.rs"), code);
    }
    sandbox.case("a", "", "1");
    sandbox.xtask(&["test"]).exits(0).says("Added algo to").never_says("math");
    sandbox.replace("crates/p/src/main.rs", "math::N", "math::TYPO");
    sandbox.xtask(&["test"]).exits(1).never_says("Added").never_says("hint");
    sandbox.write(
        "crates/p/src/main.rs",
        "use std::io::*;\r\n// 题\r\nfn main() { print!(\"{}\", math::N - 1) }",
    );
    sandbox.xtask(&["test"]).exits(0).says("Added math to");
}

#[test]
fn a_crate_of_another_judge_gets_both_ways_on() {
    let outcome = Sandbox::with("use proconio::input; fn main() {}").xtask(&["test"]);
    outcome.exits(1).says("`cargo add proconio -p p`").says("`cargo xtask set p judge=atcoder`");
}
