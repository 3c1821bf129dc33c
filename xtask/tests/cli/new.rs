use crate::sandbox::{Sandbox, eventually, run};
use std::fs::File;
use std::process::Stdio;

#[test]
fn a_new_problem_is_clean() {
    let sandbox = Sandbox::new();
    sandbox.xtask(&["new", "a-b", "--judge", "luogu"]).exits(0).says("cargo xtask test a-b");
    sandbox.xtask(&["new", "old", "--judge", "hydro"]).exits(0);
    assert_eq!(sandbox.list("crates/a-b"), ["Cargo.toml", "README.md", "src"]);
    assert_eq!(sandbox.list("testdata"), ["a-b", "old"]);
    // The other tests start from this manifest.
    let manifest = include_str!("fixtures/problem.toml").replace("NAME", "old");
    assert_eq!(sandbox.read("crates/old/Cargo.toml"), manifest.replace("\"default\"", "\"hydro\""));
    sandbox.xtask(&["bundle"]).exits(0).says("Fresh crates/a-b").says("Fresh crates/old");
    for command in
        ["fmt --all --check", "clippy -p a-b -p old --all-targets -- -D warnings", "test -p a-b"]
    {
        run(&mut sandbox.command("cargo", &command.split(' ').collect::<Vec<_>>())).exits(0);
    }
}

#[test]
fn a_bad_name_or_judge_leaves_nothing() {
    let sandbox = Sandbox::with("mine");
    let listings = || [sandbox.list("crates"), sandbox.list("testdata")];
    let before = listings();
    for (name, cause) in [("p", "exists"), (" ", "is empty"), ("fn", "reserved")] {
        sandbox.xtask(&["new", name]).exits(2).says(cause);
    }
    sandbox.xtask(&["new", "q", "--judge", "nobody"]).exits(2).says("the judges are");
    assert_eq!(listings(), before);
    assert_eq!(sandbox.read("crates/p/src/main.rs"), "mine");
}

#[test]
fn each_helper_starts_as_a_working_example() {
    let sandbox = Sandbox::new();
    sandbox.replace("Cargo.toml", "fastrand = \"2\"", "");
    sandbox.xtask(&["new", "p", "--judge", "luogu"]).exits(0);
    let manifest = sandbox.read("crates/p/Cargo.toml");
    sandbox.xtask(&["add", "p", "reference", "generator", "validator", "checker"]).exits(0);
    assert_eq!(sandbox.read("crates/p/Cargo.toml"), manifest);
    for role in ["reference", "checker"] {
        sandbox.replace(&format!("crates/p/stress/{role}.rs"), "Replace this example, ", "");
    }
    sandbox.case("a", "2\n3 4\n", "7\n");
    sandbox.verify(&[]).exits(0);
    sandbox.xtask(&["stress", "--runs=20"]).exits(0).never_says("still the example");
    sandbox.verify(&["--program", "echo 8"]).gives("a WA").says("the sum is 7, not 8");
    sandbox.case("a", "2\n3 4 5\n", "7\n");
    sandbox.verify(&[]).exits(1).says("there is more after the last value");

    sandbox.write("crates/p/stress/checker.rs", "mine");
    sandbox.xtask(&["add", "p", "checker"]).exits(2).says("exists already");
    assert_eq!(sandbox.read("crates/p/stress/checker.rs"), "mine");

    sandbox.xtask(&["new", "q"]).exits(0);
    sandbox.xtask(&["add", "q", "interactor"]).exits(0);
    sandbox.write("testdata/q/a.in", "3");
    sandbox.verify(&["q", "--program", "seq 3"]).gives("a AC");
    sandbox.verify(&["q", "--program", "seq 2"]).gives("a WA").says("expected a guess");
}

#[test]
fn a_user_may_bring_a_template_and_use_unsafe() {
    let sandbox = Sandbox::new();
    sandbox.write("crates/my-algo/Cargo.toml", "[package]\nname = 'my-algo'\nedition = '2021'\n");
    sandbox.write("crates/my-algo/src/lib.rs", "pub static ONE: [u8; 1] = [1];");
    let template = "\u{feff}fn main() {\r\n    print!(\"{}\", unsafe { my_algo::ONE.get_unchecked(0) });\r\n}\r\n";
    sandbox.write("crates/template.rs", template);
    sandbox.xtask(&["new", "p"]).exits(0);
    assert_eq!(sandbox.list("crates/p/src"), ["main.rs"]);
    sandbox.case("a", "", "1");
    sandbox.verify(&[]).exits(0);
    assert_eq!(run(&mut sandbox.command("cargo", &["run", "-q", "-p", "p"])).exits(0).stdout, "1");
}

#[test]
fn a_name_may_be_a_title_or_a_url() {
    let sandbox = Sandbox::new();
    for (argument, name, keys) in [
        ("两数 之和", "liang-shu-zhi-he", "title = \"两数 之和\"\njudge = \"default\""),
        ("../1a", "problem-1a", "title = \"../1a\""),
        ("https://codeforces.com/gym/7/problem/B", "cf7-b", "B\"\njudge = \"codeforces\""),
        ("https://pintia.cn/problem-sets/1/problems/25/", "problem-25", "judge = \"pta\""),
    ] {
        sandbox.xtask(&["new", argument, "--time-limit-ms=2500", "--memory-limit-mb=64"]).exits(0);
        let manifest = sandbox.read(&format!("crates/{name}/Cargo.toml"));
        assert!(manifest.contains(keys), "{manifest}");
        assert!(manifest.contains("time-limit-ms = 2500\nmemory-limit-mb = 64"), "{manifest}");
        sandbox.xtask(&["new", argument]).exits(2).says(&format!("exists already, as `{name}`"));
    }
    sandbox.xtask(&["new", "q", "--time-limit-ms=0"]).exits(2);
}

#[test]
fn a_killed_new_is_finished_by_the_same_command() {
    let sandbox = Sandbox::new();
    sandbox.write("package/problem.yaml", "name: Many");
    for number in 0..1000 {
        sandbox.write(format!("package/data/secret/{number}.in"), number.to_string());
        sandbox.write(format!("package/data/secret/{number}.ans"), number.to_string());
    }
    let args = ["new", "p", "--from", "../package", "--time-limit-ms=2500"];
    let mut process = sandbox.xtask_command(&args).stdout(Stdio::null()).spawn().unwrap();
    let exists = |path| sandbox.path(path).exists();
    eventually("it starts to write", || exists(".new-problem") || exists("crates/p"));
    process.kill().and_then(|()| process.wait()).unwrap();
    if !exists("crates/p") {
        sandbox.xtask(&args).exits(0).never_says("no time limit");
        assert!(!exists(".new-problem"));
    }
    assert_eq!(sandbox.list("testdata/p").len(), 2000);
    assert!(sandbox.read("crates/p/Cargo.toml").contains("time-limit-ms = 2500"));
}

#[test]
fn a_judge_s_own_template_comes_first() {
    let sandbox = Sandbox::new();
    sandbox.write("crates/template.rs", "fn main() { /* any */ }");
    sandbox.write("crates/template.pta.rs", "fn main() { /* pta */ }");
    for (judge, comment) in [("pta", "/* pta */"), ("luogu", "/* any */")] {
        sandbox.xtask(&["new", judge, "--judge", judge]).exits(0);
        assert!(sandbox.read(&format!("crates/{judge}/src/main.rs")).contains(comment));
    }
}

#[test]
fn piped_text_is_the_input_of_a_case() {
    let sandbox = Sandbox::with("");
    let add = |input: &str| {
        sandbox.write("input", input);
        let input = File::open(sandbox.path("input")).unwrap();
        run(sandbox.xtask_command(&["add", "p", "case"]).stdin(input))
    };
    add("1\n\n2\n").exits(0).says("testdata/p/custom-1.in");
    add("3\n").exits(0);
    add("3\r\n").exits(0).says("Kept custom-2");
    add("").exits(2).says("the input is empty");
    assert_eq!(sandbox.list("testdata/p"), ["custom-1.in", "custom-2.in"]);
    assert_eq!(sandbox.read("testdata/p/custom-1.in"), "1\n\n2\n");
}

#[test]
#[cfg(unix)]
fn a_case_is_pasted_with_or_without_its_answer() {
    let sandbox = Sandbox::with("");
    let long_line = "1 ".repeat(2100) + "\n";
    for (texts, result) in [
        (&["1\n\n2\n", "3\n"][..], "custom-1.in"),
        (&["4\n", "\n"], "custom-2.in"),
        (&["1\n\n2\n", "5\n"], "a different answer"),
        (&[long_line.as_str()], "pipe the input in"),
    ] {
        let mut terminal = sandbox.terminal(&["add", "p", "case"]);
        for text in texts {
            terminal.exp_string("Ctrl-D").unwrap();
            terminal.send(text).unwrap();
            terminal.send_control('d').unwrap();
        }
        terminal.exp_string(result).unwrap();
    }
    assert_eq!(sandbox.list("testdata/p"), ["custom-1.ans", "custom-1.in", "custom-2.in"]);
    assert_eq!(sandbox.read("testdata/p/custom-1.in"), "1\n\n2\n");
    assert_eq!(sandbox.read("testdata/p/custom-1.ans"), "3\n");
}

#[test]
fn the_alias_keeps_cargo_quiet_but_for_errors() {
    let sandbox = Sandbox::new();
    sandbox.copy(".cargo");
    sandbox.write("crates/xtask/Cargo.toml", "[package]\nname = 'xtask'\nedition = '2021'\n");
    sandbox.write("crates/xtask/src/main.rs", "fn main() { print!(\"ran\") }");
    let xtask = || run(&mut sandbox.command("cargo", &["xtask"]));
    assert_eq!(xtask().stdout, "ran");
    xtask().exits(0).never_says("Finished").never_says("Running");
    sandbox.write("crates/xtask/src/main.rs", "fn main() { missing() }");
    xtask().exits(101).says("cannot find function");
}
