//! What other people's programs may and may not do.
#![cfg(target_os = "linux")]

use crate::sandbox::{PUPPET, Sandbox, run};
use std::net::TcpListener;
use xtask_runner::confinement;

/// What a program that keeps to its protocol may need.
const ALLOWED: &str = "mkdir a b && echo x >a/x && mv a/x b && : >b/x && rm -r a b \
    && t=$(mktemp) && [ \"${t%/*}\" = \"$PWD\" ] && rm $(mktemp -p /dev/shm) \
    && echo x >/dev/null && echo x >/dev/stderr";

/// Where the kernel lacks Landlock there is nothing to test, and `new --from` says so.
fn can_confine() -> bool {
    confinement::gap().is_none()
}

#[test]
fn a_helper_and_what_builds_it_see_no_token() {
    let sandbox = Sandbox::with("");
    sandbox.case("a", "", "");
    let verify = || {
        let mut command = sandbox.xtask_command(&["verify", "--program=true"]);
        run(command.env("TOKEN", "secret").env("LC_NUMERIC", "C").env("HOME", "/home/me"))
    };
    let test = "[ -z \"$TOKEN\" ] && [ $LC_NUMERIC = C ] && [ $HOME = /home/me ]";
    sandbox.helper("checker", "testlib", test);
    sandbox.script("crates/p/checker/build", test);
    verify().exits(0);

    sandbox.write("crates/p/check.rs", "fn main() { assert!(option_env!(\"TOKEN\").is_none()) }");
    sandbox.set("checker", "{ source = 'check.rs' }");
    run(sandbox.xtask_command(&["verify", "--program=true"]).env("TOKEN", "secret")).exits(0);

    sandbox.write("crates/p/check.c", "int main() {}");
    sandbox.set("checker", "{ source = 'check.c' }");
    sandbox.script("bin/gcc", "[ $1 = --version ] && [ -z \"$TOKEN\" ] || exec cc $TOKEN \"$@\"");
    let mut command = sandbox.xtask_command(&["verify", "--program=true"]);
    run(command.env("PATH", sandbox.path_with_bin()).env("TOKEN", "--no-such-flag")).exits(0);
}

#[test]
fn a_program_that_keeps_to_its_protocol_notices_nothing() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.case("a", format!("sh {ALLOWED} && echo 1 >/dev/stdout"), "1");
    let checker = "echo fine >$3new && mv $3new $3judgemessage.txt && read n && exit $((41 + n))";
    sandbox.helper("checker", "kattis", &format!("{ALLOWED} && {checker}"));
    sandbox.script("crates/p/checker/build", ALLOWED);
    sandbox.verify(&[]).gives("a AC").says("fine");
}

#[test]
fn nothing_but_the_users_own_command_changes_the_users_files() {
    if !can_confine() {
        return;
    }
    let sandbox = Sandbox::with(PUPPET);
    sandbox.write("notes", "mine");
    let notes = format!("'{}'", sandbox.path("notes").display());
    let spoil = format!("(: >{notes} || mv {notes} . || rm {notes} || touch {notes}2)");
    let hint = "write only in its working folder";
    sandbox.case("a", format!("sh {spoil} || echo denied"), "");
    sandbox.verify(&[]).gives("a WA").says(hint);
    for role in ["checker", "interactor", "validator"] {
        sandbox.helper(role, "testlib", &spoil);
        sandbox.verify(&["--program=true"]).exits(1).says(hint);
    }
    sandbox.script("crates/p/validator/build", &spoil);
    sandbox.verify(&["--program=true"]).exits(2).says(hint);
    assert_eq!(sandbox.read("notes"), "mine");
    assert!(!sandbox.path("notes2").exists());

    let typed = Sandbox::with("");
    typed.case("a", "", "");
    typed.verify(&["--program", &format!("echo typed >{notes}")]).exits(0);
    assert_eq!(sandbox.read("notes"), "typed\n");
}

#[test]
fn only_under_run_does_a_solver_connect() {
    if !can_confine() {
        return;
    }
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = server.local_addr().unwrap();
    let source = format!("fn main() {{ std::net::TcpStream::connect(\"{address}\").unwrap(); }}");
    let sandbox = Sandbox::with(&source);
    sandbox.case("a", "", "");
    sandbox.verify(&[]).gives("a RE").says("open no TCP connection");
    sandbox.xtask(&["run", "--release"]).exits(0);
}
