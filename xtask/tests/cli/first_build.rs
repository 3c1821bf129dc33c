//! The first build of `test`: main.rs against its libraries as crates, with checks on.

use crate::bundle::{MAIN, with_library};
use crate::sandbox::{Sandbox, run};

const LIBRARY: &str = "crates/lib/src/lib.rs";
const PRINT_F: &str = "fn main() { print!(\"{}\", lib::f()) }";

/// Makes a problem whose one case wants `lib::f()` to be 1.
fn printing_f(library: &str) -> Sandbox {
    let sandbox = with_library(PRINT_F, "", library);
    sandbox.case("a", "", "1");
    sandbox
}

fn add_to_profile(sandbox: &Sandbox, keys: &str) {
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + keys);
}

#[test]
fn a_compile_error_is_the_editor_s_and_is_shown_once() {
    let sandbox = printing_f("\n\npub fn f(n: u8) -> u8 { n }");
    let outcome = sandbox.xtask(&["test"]);
    outcome.exits(1).says("crates/p/src/main.rs:1:").says("lib.rs:3:");
    assert_eq!(outcome.text.matches("error[E0061]").count(), 1, "{}", outcome.text);

    sandbox.write(LIBRARY, "\npub fn f() -> u8 { \"one\" }");
    sandbox.xtask(&["test"]).exits(1).says("lib.rs:2:").never_says("main.rs:");
    for (library, error) in [("pub fn f() {", "unclosed delimiter"), ("mod gone;", "E0583")] {
        sandbox.write(LIBRARY, library);
        sandbox.xtask(&["test"]).exits(1).says("lib.rs:1:").says(error).never_says("FAULT");
    }
    assert_eq!(sandbox.read(MAIN), PRINT_F);
}

#[test]
fn an_error_of_only_the_bundled_file_names_the_library_and_the_edition() {
    let sandbox = printing_f(
        "fn slots(text: &str) -> impl Iterator<Item = usize> { 0..text.len() }
        fn of_copy(text: &str) -> impl Iterator<Item = usize> { let copy = text.to_owned(); slots(&copy) }
        pub fn f() -> usize { of_copy(\"a\").count() }",
    );
    sandbox.replace("Cargo.toml", "\"--edition\", \"2021\"", "\"--edition\", \"2024\"");
    let outcome = sandbox.xtask(&["test"]);
    outcome.exits(1).says("crates/lib/src/lib.rs:2").says("edition 2024");
    outcome.never_says("cargo check").never_says("main.rs:");
}

#[test]
fn a_warning_is_never_about_the_block() {
    let sandbox = printing_f("pub fn f() -> u8 { let unused = 0; 1 }");
    sandbox.xtask(&["test"]).exits(0).never_says("warning");
}

#[test]
fn an_overflow_inside_a_library_is_caught_and_the_way_out_is_named() {
    let sandbox = printing_f("pub fn f() -> u8 { std::hint::black_box(171u8) * 3 }");
    let outcome = sandbox.xtask(&["test"]);
    outcome.exits(1).says("lib.rs:1, called from crates/p/src/main.rs:1: attempt to multiply");
    outcome.says("`wrapping_mul` or `Wrapping`");
    let stress = sandbox.xtask(&["stress", "--alone", "--generator=echo 1", "--max-size=1"]);
    stress.exits(1).says("crates/lib/src/lib.rs:1, called from");
    sandbox.replace(LIBRARY, " * 3", ".wrapping_mul(3)");
    sandbox.xtask(&["test"]).exits(0);
}

#[test]
fn a_library_gets_the_judge_s_cfgs_and_variables_and_not_the_user_s() {
    let sandbox = printing_f(
        "pub fn f() -> bool {
            cfg!(judge) && option_env!(\"OF_JUDGE\").is_some() && option_env!(\"OF_USER\").is_none()
        }",
    );
    sandbox.case("a", "", "true");
    sandbox.replace("Cargo.toml", "rustc = [", "rustc = [\"--cfg\", \"judge\", ");
    add_to_profile(&sandbox, "env = { OF_JUDGE = '1' }\n");
    run(sandbox.xtask_command(&["test"]).env("OF_USER", "1")).exits(0).never_says("WA");
}

#[test]
fn what_only_the_first_build_fails_is_no_failure() {
    let sandbox = Sandbox::with("fn main() { #[cfg(debug_assertions)] missing(); }");
    sandbox.case("a", "", "");
    sandbox.xtask(&["test"]).exits(0).says("`missing`").says("1 passed");
    sandbox.write(MAIN, "fn main() { if cfg!(debug_assertions) { println!(\"here\") } }");
    sandbox.xtask(&["test"]).exits(0).says("only the build with checks fails").says("1 passed");
    sandbox.write(MAIN, "fn main() { debug_assert!({ print!(\"here\"); true }) }");
    sandbox.xtask(&["test"]).exits(0);
    sandbox.write(MAIN, "fn main() { if cfg!(debug_assertions) { std::process::exit(1) } }");
    sandbox.xtask(&["test"]).exits(0);
}

#[test]
fn a_solver_that_reads_the_clock_gets_the_judge_s_verdict() {
    // So that no time is measured, the file's name stands for what the two builds get done.
    let sandbox =
        Sandbox::with("fn main() { let _ = std::time::Instant::now(); print!(\"{}\", file!()) }");
    sandbox.case("a", "", "main.rs");
    sandbox.xtask(&["test"]).exits(0).says("only the build with checks fails");
}

#[test]
fn a_wrong_answer_is_followed_by_any_fault_and_the_new_block() {
    let sandbox = printing_f("pub fn f() -> u8 { 2 }");
    sandbox.write("testdata/p/b.in", "");
    sandbox.write("testdata/p/b.snap", "damaged");
    let outcome = sandbox.xtask(&["test"]);
    let (_, after_verdict) = outcome.exits(1).text.split_once(" WA ").unwrap();
    assert!(
        after_verdict.contains("Bundled") && after_verdict.contains("FAULT"),
        "{}",
        outcome.text
    );
    sandbox.verify(&[]).gives("a WA").never_says("stale");
}

#[test]
fn a_case_that_is_too_slow_for_it_is_checked_on_another_build() {
    let sandbox = Sandbox::with(
        "fn main() {
            while cfg!(debug_assertions) {}
            print!(\"{}\", std::hint::black_box(255u8) + EXTRA);
        }
        const EXTRA: u8 = 0;",
    );
    sandbox.set("time-limit-ms", "200");
    sandbox.case("a", "", "255");
    sandbox.xtask(&["test"]).exits(0).never_says("TLE").never_says("not checked");
    sandbox.replace(MAIN, "u8 = 0", "u8 = 1");
    sandbox.case("a", "", "0");
    sandbox.xtask(&["test"]).exits(1).says("main.rs:3: attempt to add with overflow");
}

#[test]
#[cfg(target_os = "linux")]
fn an_endless_run_gets_the_judge_s_limits_only_once() {
    let shared = Sandbox::writable_by_solvers();
    let sandbox = Sandbox::with(&format!(
        "use std::io::Write;
        fn main() {{
            let limits = std::fs::read_to_string(\"/proc/self/limits\").unwrap();
            let stack = limits.lines().find(|line| line.starts_with(\"Max stack\")).unwrap();
            let mut log = std::fs::File::options().append(true).open({:?}).unwrap();
            writeln!(log, \"{{}} {{}}\", cfg!(debug_assertions), stack.split_whitespace().nth(3).unwrap()).unwrap();
            loop {{}}
        }}",
        shared.path("log")
    ));
    shared.write("log", "");
    sandbox.set("time-limit-ms", "400");
    sandbox.set("memory-limit-mb", "64");
    sandbox.case("a", "", "");
    sandbox.xtask(&["test"]).exits(1).says("it used more than 400 ms");
    assert_eq!(shared.read("log"), format!("true {0}\nfalse {0}\n", 64 << 20));
}

#[test]
#[cfg(unix)]
fn a_typo_is_compiled_once_each_way_and_a_new_problem_builds_no_library_again() {
    let sandbox = printing_f("pub fn f() -> u8 { 1 }");
    let rustc = run(&mut sandbox.command("sh", &["-c", "command -v rustc"])).stdout;
    let log = sandbox.path("calls");
    sandbox.script("bin/rustc", &format!("echo \"$@\" >> {log:?}\nexec {} \"$@\"", rustc.trim()));
    let test = || run(sandbox.xtask_command(&["test", "p"]).env("PATH", sandbox.path_with_bin()));
    test().exits(0);

    sandbox.xtask(&["new", "other"]).exits(0);
    sandbox.write("calls", "");
    sandbox.replace(MAIN, "lib::f()", "lib::f() + typo");
    test().exits(1).says("`typo`");
    let calls = sandbox.read("calls");
    assert_eq!(["main.rs", "lib.rs"].map(|file| calls.matches(file).count()), [2, 0], "{calls}");
}

#[test]
fn a_problem_outside_the_workspace_s_folder_keeps_its_main_rs() {
    let sandbox = Sandbox::with("fn main() { io_util::Io::new().print(1) }");
    sandbox.case("a", "", "1");
    let outside = Sandbox::empty();
    std::fs::rename(sandbox.path("crates/p"), outside.path("p")).unwrap();
    outside.replace(
        "p/Cargo.toml",
        "[package]",
        &format!("[package]\nworkspace = '{}'", sandbox.path("").display()),
    );
    sandbox.replace(
        "Cargo.toml",
        "members = [",
        &format!("members = ['{}', ", outside.path("p").display()),
    );
    sandbox.xtask(&["bundle"]).exits(0);
    let bundled = outside.read("p/src/main.rs");
    sandbox.xtask(&["test"]).exits(0);
    assert_eq!(outside.read("p/src/main.rs"), bundled);
}
