//! `submit`: the right file goes out, and there is always a way to send one that compiles.
#![cfg(unix)]

use crate::bundle::{MAIN, with_library};
use crate::sandbox::{Outcome, Sandbox, run};
use crate::watch::with_clipboard;
use std::fs::File;
use std::time::{Duration, SystemTime};

fn submit(sandbox: &Sandbox, args: &[&str]) -> Outcome {
    run(&mut with_clipboard(sandbox, &[&["submit"], args].concat()))
}

fn set_age(sandbox: &Sandbox, problem: &str, milliseconds: u64) {
    let file = File::open(sandbox.path(format!("crates/{problem}/src/main.rs"))).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_millis(milliseconds)).unwrap();
}

#[test]
fn the_profile_s_command_gets_only_a_passing_file() {
    let sandbox = with_library("fn main() { print!(\"{}\", lib::N) }", "", "pub const N: u8 = 1;");
    let url = "https://judge.example/a b?c=1&d=$(false);{file}";
    sandbox.set("url", &format!("'{url}'"));
    sandbox.case("a", "1", "1");
    submit(&sandbox, &[]).exits(0).says(url).says("Copied");
    assert_eq!(sandbox.read("clipboard"), sandbox.read(MAIN));

    sandbox.script("bin/send", "echo \"$# words: $1\"; cp \"$2\" sent; exit $(cat status)");
    let profile = "submit = 'send {url} {file}'\n";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + profile);
    sandbox.write("status", "0");
    submit(&sandbox, &[]).exits(0).says(&format!("2 words: {url}"));
    assert_eq!(sandbox.read("sent"), sandbox.read(MAIN));
    sandbox.write("status", "9");
    submit(&sandbox, &[]).exits(1).says("`send` ended with exit status: 9");
    sandbox.case("a", "1", "2");
    submit(&sandbox, &[]).exits(1).never_says("2 words").says("cargo xtask submit p --force");

    sandbox.write("status", "0");
    sandbox.write("crates/lib/src/lib.rs", "pub const N: u8 = 3;");
    submit(&sandbox, &["--force"]).exits(0);
    assert!(sandbox.read("sent").contains("= 3"));
}

#[test]
fn whatever_holds_a_file_back_names_force_which_takes_all_that_compiles() {
    let sandbox = Sandbox::with("fn main() {}");
    let is_held_back = |status, reason| {
        submit(&sandbox, &["p"])
            .exits(status)
            .says(reason)
            .says("submit p --force")
            .never_says("Copied");
        submit(&sandbox, &["p", "--force"]).exits(0).says("Copied");
    };
    is_held_back(1, "there are no cases");
    sandbox.write("testdata/p/a.in", "");
    is_held_back(1, "no case has passed");
    sandbox.set("interactive", "true");
    is_held_back(1, "has no interactor");
    run(&mut with_clipboard(&sandbox, &["test", "--copy"])).says("submit p --force");
    sandbox.write("crates/p/stress/interactor.rs", "typo");
    is_held_back(2, "does not compile");

    for refused in
        ["fn main() { typo }".into(), format!("// {}\nfn main() {{}}", "x".repeat(70_000))]
    {
        sandbox.write(MAIN, refused);
        submit(&sandbox, &["p", "--force"]).exits(1).says("CE").never_says("Copied");
    }
}

#[test]
fn with_no_name_it_takes_only_an_open_problem_that_was_saved_alone() {
    let sandbox = Sandbox::with("fn main() {}");
    sandbox.add_problem("q", "fn main() {}");
    set_age(&sandbox, "q", 10_300);
    set_age(&sandbox, "p", 10_000);
    submit(&sandbox, &["--force"]).exits(2).says("p and q were saved at once");
    set_age(&sandbox, "q", 60_000);
    submit(&sandbox, &["--force"]).exits(0).says("Copied p's");
    sandbox.set("status", "'accepted'");
    submit(&sandbox, &["--force"]).exits(2).says("as in `cargo xtask submit p --force`");
    submit(&sandbox, &["p", "--force"]).exits(0);
}

#[test]
fn a_letter_is_taken_only_if_its_contest_is_beyond_doubt() {
    let sandbox = Sandbox::with("fn main() {}");
    for (name, age) in [("abc1-a", 10_000), ("abc1-b", 10_100), ("abc2-b", 10_300)] {
        sandbox.add_problem(name, "fn main() {}");
        set_age(&sandbox, name, age);
    }
    submit(&sandbox, &["b", "--force"]).exits(2).says("of abc1-b or of abc2-b");
    set_age(&sandbox, "abc2-b", 60_000);
    let mut in_old_folder = with_clipboard(&sandbox, &["submit", "b", "--force"]);
    run(in_old_folder.current_dir(sandbox.path("crates/abc2-b"))).exits(2).says("or of abc2-b");
    submit(&sandbox, &["b", "--force"]).exits(0).says("Copied abc1-b's");
    sandbox.xtask(&["mark", "accepted", "b"]).exits(0);
    submit(&sandbox, &["b", "--force"]).exits(2).says("as in `cargo xtask submit abc1-b --force`");
}

#[test]
fn a_send_that_fails_leaves_the_accepted_block() {
    let sandbox = with_library("fn main() { print!(\"{}\", lib::N) }", "", "pub const N: u8 = 1;");
    sandbox.xtask(&["mark", "accepted", "p"]).exits(0);
    let accepted = sandbox.read(MAIN);
    sandbox.write("crates/lib/src/lib.rs", "pub const N: u8 = 2;");
    let manifest = sandbox.read("Cargo.toml");
    for (command, status) in [("false", 1), ("not-installed", 2)] {
        sandbox.write("Cargo.toml", format!("{manifest}submit = '{command}'\n"));
        submit(&sandbox, &["p", "--force"]).exits(status);
        assert_eq!(sandbox.read(MAIN), accepted);
    }
}
