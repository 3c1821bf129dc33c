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
    outcome.gives("capitals WA, copied WA").says("compare = \"tokens\"").says("entities");
}
