//! The verdict is the one that each judge would give.

use crate::sandbox::{PUPPET, Sandbox, run};

const MAIN: &str = "crates/p/src/main.rs";

#[test]
fn the_stack_is_the_judges_and_counts_as_memory() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.case("deep", "recurse 100000", "");
    sandbox.verify(&[]).gives("deep AC");
    sandbox
        .verify(&["--judge", "pta"])
        .gives("deep RE")
        .says("stack overflow at 8 MB (`stack-mb`)");
    sandbox.set("memory-limit-mb", "32");
    sandbox.verify(&[]).gives("deep MLE").says("stack overflow").says("`stack-mb`");
    sandbox.verify(&["--judge", "codeforces"]).gives("deep MLE").says("`stack-mb`");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs `ulimit` to bound the stack")]
fn a_limit_that_the_machine_cannot_grant_is_not_the_solvers_fault() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.case("deep", "recurse 100000", "");
    sandbox.case("shallow", "panic", "");
    let script = "ulimit -Ss 4096; ulimit -Hs 4096; exec \"$0\" verify --json";
    run(&mut sandbox.command("sh", &["-c", script, env!("CARGO_BIN_EXE_xtask")]))
        .exits(2)
        .gives("shallow RE")
        .says("`deep` has no verdict: this machine cannot grant the judge's 256 MB of stack")
        .says("only 4 MB (`ulimit -Hs`)");
}

#[test]
fn a_submission_sees_its_judges_variables_and_no_others() {
    let sandbox = Sandbox::with(
        r#"fn main() {
            let at_run = |name| std::env::var(name).unwrap_or("-".into());
            print!("{} {} ", cfg!(ONLINE_JUDGE), option_env!("ONLINE_JUDGE").unwrap_or("-"));
            print!("{} {}{}", at_run("ONLINE_JUDGE"), at_run("LOCAL"), option_env!("LOCAL").unwrap_or("-"));
        }"#,
    );
    for (judge, answer) in [
        ("default", "false - - --"),
        ("codeforces", "true - - --"),
        ("luogu", "false luogu luogu --"),
        ("pta", "true 1 1 --"),
    ] {
        sandbox.case("a", "", answer);
        run(sandbox.xtask_command(&["verify", "--judge", judge]).env("LOCAL", "yes")).exits(0);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_solver_inherits_only_the_path_even_if_it_links_std_dynamically() {
    let sandbox =
        Sandbox::with(r#"fn main() { std::env::vars().for_each(|it| println!("{}", it.0)) }"#);
    let profile =
        "[workspace.metadata.judges.dynamic]\nrustc = ['--edition=2021', '-Cprefer-dynamic']\n";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + profile);
    let verify = |args: &[&str]| {
        let mut command = sandbox.xtask_command(&[&["verify"], args].concat());
        run(command.env("LD_LIBRARY_PATH", "/mine").env("SystemRoot", "/mine"))
    };
    sandbox.case("a", "", "PATH\nTMPDIR");
    verify(&[]).exits(0);
    verify(&["--judge", "dynamic"]).exits(0);
    sandbox.case("a", "", "/mine");
    verify(&["--program", "printenv LD_LIBRARY_PATH"]).exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_judge_may_link_statically() {
    let sandbox =
        Sandbox::with(r#"fn main() { println!("{}", cfg!(target_feature = "crt-static")) }"#);
    let profile = "[workspace.metadata.judges.static]\nrustc = ['-Ctarget-feature=+crt-static']\n";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + profile);
    sandbox.case("a", "", "true");
    sandbox.verify(&["--judge", "static"]).gives("a AC");
}

#[test]
fn main_rs_is_alone() {
    let sandbox = Sandbox::with(
        "fn main() { print!(\"{}\", std::fs::read_dir(\".\").unwrap().count()); std::fs::write(\"mark\", \"\").unwrap() }",
    );
    for case in ["a", "b", "c"] {
        sandbox.case(case, "", "0");
    }
    sandbox.verify(&[]).exits(0);

    sandbox.write("answer.txt", "0");
    let path = sandbox.path("answer.txt");
    sandbox.write(MAIN, format!("fn main() {{ print!(\"{{}}\", include_str!({path:?})) }}"));
    sandbox
        .verify(&["--case", "a"])
        .gives("a CE")
        .says("answer.txt, and a judge gets only main.rs");

    sandbox.write(MAIN, "fn main() { print!(env!(\"CARGO_PKG_NAME\")) }");
    run(sandbox.xtask_command(&["verify", "--json", "--case", "a"]).env("CARGO_PKG_NAME", "0"))
        .gives("a CE")
        .says("`CARGO_PKG_NAME` not defined");

    if cfg!(unix) {
        sandbox.script("crates/a.out", "cat ../answer.txt");
        sandbox.verify(&["--program", "./a.out"]).exits(0);
        sandbox.verify(&["--program", "sh a.out"]).exits(0);
    }
}

#[test]
fn the_output_limit_is_the_judges_whatever_the_answer() {
    let sandbox = Sandbox::with("");
    let text = "123456789\n".repeat(1 << 20);
    sandbox.case("ten-mb", &text, &text);
    let verify = |judge| sandbox.verify(&["--program", "cat", "--judge", judge]);
    verify("dmoj").gives("ten-mb AC");
    verify("kattis").gives("ten-mb OLE").says("more than 8 MB");
    sandbox.set("output-limit-mb", "11");
    verify("kattis").gives("ten-mb AC");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn a_case_that_hit_only_the_wall_clock_is_tried_again() {
    let sandbox = Sandbox::with("");
    sandbox.set("time-limit-ms", "200");
    sandbox.case("a", "", "done");
    let stalls_once = "mkdir tried 2>/dev/null && sleep 60; echo done";
    sandbox.verify(&["--program", stalls_once]).exits(0);
}

#[test]
fn a_near_miss_keeps_its_verdict_and_names_the_remedy() {
    let sandbox = Sandbox::with("");
    sandbox.case("capitals", "Yes", "YES");
    sandbox.case("copied", "1<2", "1&lt;2");
    let outcome = sandbox.verify(&["--program", "cat"]);
    outcome.gives("capitals WA, copied WA").says("set p compare=testlib").says("entities");
}

/// Adds keys to the `default` profile of a sandbox.
fn set_judge(sandbox: &Sandbox, keys: &str) {
    sandbox.write("Cargo.toml", format!("{}{keys}\n", sandbox.read("Cargo.toml")));
}

fn has_clippy() -> bool {
    let version = std::process::Command::new("clippy-driver").arg("--version").output();
    version.is_ok_and(|output| output.status.success())
}

/// `isqrt` came with Rust 1.84.
const NEW_STD: &str = "#![allow(clippy::all)] #![deny(warnings)]
fn main() { println!(\"{}\", std::hint::black_box(16u32).isqrt()) }";

#[test]
fn std_that_is_newer_than_the_judges_is_a_compile_error() {
    if !has_clippy() {
        return;
    }
    let sandbox = Sandbox::with(NEW_STD);
    sandbox.write("clippy.toml", "msrv = '1.99'");
    sandbox.case("a", "", "4");
    set_judge(&sandbox, "rust-version = '1.83'");
    for command in ["test", "verify"] {
        let outcome = sandbox.xtask(&[command]);
        outcome.exits(1).says("CE").says("crates/p/src/main.rs:2: `isqrt` needs Rust 1.84");
        outcome.says("default has Rust 1.83").says("rust-version");
    }
    sandbox.replace("Cargo.toml", "1.83", "1.84");
    sandbox.verify(&[]).gives("a AC");

    sandbox.replace("Cargo.toml", "1.84", "1.83");
    sandbox.write("crates/algo/Cargo.toml", "[package]\nname = 'algo'\nedition = '2021'\n");
    sandbox.write(
        "crates/algo/src/lib.rs",
        "pub fn four() -> u32 { 4 }\npub fn root() -> u32 { 16u32.isqrt() }",
    );
    sandbox.replace(
        "crates/p/Cargo.toml",
        "[dependencies]",
        "[dependencies]\nalgo.path = '../algo'",
    );
    sandbox.write(MAIN, "fn main() { println!(\"{}\", algo::four()) }");
    sandbox.xtask(&["test"]).exits(0);
    sandbox.replace(MAIN, "four", "root");
    sandbox.xtask(&["test"]).exits(1).says("crates/algo/src/lib.rs:2: `isqrt` needs Rust 1.84");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn with_no_clippy_that_is_said_once_and_checked_when_it_comes() {
    let sandbox = Sandbox::with(NEW_STD);
    sandbox.add_problem("q", "fn main() {}");
    sandbox.case("a", "", "4");
    sandbox.unpack("testdata/q", "== a.in\n== a.ans");
    set_judge(&sandbox, "rust-version = '1.83'");
    sandbox.script("bin/clippy-driver", "exit 1");
    let outcome = run(sandbox.xtask_command(&["verify"]).env("PATH", sandbox.path_with_bin()));
    let advice = outcome.exits(0).text.matches("rustup component add clippy");
    assert_eq!(advice.count(), 1, "{}", outcome.text);
    if has_clippy() {
        sandbox.verify(&["p"]).gives("a CE");
    }
}

#[test]
fn a_compiled_solver_gets_the_judges_line_ends() {
    let sandbox = Sandbox::with(
        "fn main() { print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap().len()) }",
    );
    set_judge(&sandbox, "line-ends = 'crlf'");
    for (name, answer) in [("crlf", "6"), ("lf", "4"), ("neither", "5")] {
        sandbox.case(name, "a\nb\n", answer);
    }
    let outcome = sandbox.verify(&[]);
    outcome.gives("crlf AC, lf WA, neither WA");
    assert_eq!(outcome.text.matches("it passes with LF").count(), 1, "{}", outcome.text);
    sandbox.xtask(&["test", "--case=lf"]).exits(1).says("it passes with LF");
    if cfg!(unix) {
        sandbox.verify(&["--program=wc -c"]).gives("crlf WA, lf AC, neither WA");
    }

    sandbox.set("input-file", "'a.in'");
    sandbox.replace(MAIN, "std::io::stdin()", "std::fs::File::open(\"a.in\").unwrap()");
    sandbox.verify(&[]).gives("crlf AC, lf WA, neither WA");
}

#[test]
fn codeforces_takes_either_edition_and_any_case_of_yes() {
    let sandbox =
        Sandbox::with("fn main() { if let Some(n) = Some(2) && n > 1 { print!(\"Yes\") } }");
    sandbox.set("judge", "'codeforces'");
    sandbox.case("other", "", "YES");
    sandbox.case("same", "", "Yes");
    sandbox.verify(&[]).gives("other CE, same CE");
    sandbox.replace("crates/p/Cargo.toml", "2021", "2024");
    let outcome = sandbox.verify(&[]);
    outcome.gives("other AC, same AC").says("judged as codeforces in edition 2024");
    assert_eq!(outcome.text.matches("if the statement allows any case").count(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_thread_is_an_error_where_the_judge_allows_none() {
    let sandbox = Sandbox::with("fn main() { std::thread::spawn(|| ()).join().unwrap() }");
    sandbox.case("a", "", "");
    sandbox.verify(&[]).gives("a AC");
    sandbox.verify(&["--judge=dmoj"]).gives("a RE").says("no thread").says("stack is unlimited");
    sandbox.verify(&["--judge=dmoj", "--program=true | true"]).gives("a AC");
}
