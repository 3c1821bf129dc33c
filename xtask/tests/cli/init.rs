//! Tests a workspace of one's own: `init`, the commands in it, and `upgrade`.

use crate::sandbox::{Outcome, Sandbox, run};
use std::path::Path;
use std::{env, fs};

const MAIN: &str = "crates/p/src/main.rs";
const VERSION_FILE: &str = ".xtask.toml";

/// Runs xtask in the sandbox's root, where there may be no `crates/` yet.
fn init(sandbox: &Sandbox, dir: &str) -> Outcome {
    run(sandbox.xtask_command(&["init", dir]).current_dir(sandbox.path("")))
}

fn workspace() -> Sandbox {
    let sandbox = Sandbox::empty();
    init(&sandbox, ".").exits(0);
    sandbox
}

/// Runs cargo with xtask on the `PATH`, as it is after an install.
fn cargo(sandbox: &Sandbox, args: &[&str]) -> Outcome {
    let installed = Path::new(env!("CARGO_BIN_EXE_cargo-xtask-installed")).with_file_name("");
    let others: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap()).collect();
    let path = env::join_paths([installed].into_iter().chain(others)).unwrap();
    run(sandbox.command("cargo", args).env("PATH", path))
}

/// Makes it look as if an older xtask had written this text in a file of `io-util`.
fn backdate(sandbox: &Sandbox, path: &str, text: &str) {
    sandbox.write(format!("crates/io-util/{path}"), text);
    let mut version_file: toml_edit::DocumentMut = sandbox.read(VERSION_FILE).parse().unwrap();
    version_file["io-util"][path] = format!("{:016x}", xtask_text::digest(text.as_bytes())).into();
    sandbox.write(VERSION_FILE, version_file.to_string());
}

#[test]
fn cargo_works_in_a_new_workspace_and_a_failing_test_names_the_case() {
    let sandbox = workspace();
    cargo(&sandbox, &["check", "--workspace", "--all-targets", "--locked"])
        .exits(0)
        .never_says("warning");
    cargo(&sandbox, &["test", "--workspace"]).exits(0);
    let version = cargo(&sandbox, &["xtask", "--version"]);
    assert_eq!(version.exits(0).text, format!("xtask {}\n", env!("CARGO_PKG_VERSION")));

    cargo(&sandbox, &["xtask", "new", "p"]).exits(0);
    sandbox.case("right", "2\n3 4\n", "7\n");
    cargo(&sandbox, &["test", "--workspace"]).exits(0);
    sandbox.case("wrong", "1\n3\n", "4\n");
    cargo(&sandbox, &["xtask", "verify"]).exits(1);
    cargo(&sandbox, &["test", "--workspace"]).exits(101).says("verify p --case wrong");
}

#[test]
fn a_folder_that_cannot_be_used_is_left_as_it_was() {
    let sandbox = Sandbox::empty();
    sandbox.write("taken/README.md", "mine");
    sandbox.write("notes/a.txt", "mine");
    init(&sandbox, "taken").exits(2).says("README.md exists already");
    init(&sandbox, "notes/a.txt").exits(2).says("cannot be made a folder");
    init(&sandbox, "notes/a.txt/below").exits(2).says("cannot be made a folder");
    // Cargo takes the brackets for a pattern.
    init(&sandbox, "new/[2026]").exits(2).says("cargo cannot use it");
    assert_eq!(sandbox.list(""), ["notes", "taken"]);
    assert_eq!(sandbox.list("taken"), ["README.md"]);

    init(&sandbox, "notes").exits(0);
    assert_eq!(sandbox.read("notes/a.txt"), "mine");
}

#[test]
fn an_upgrade_keeps_edits_and_accepted_solutions_or_changes_nothing() {
    let sandbox = workspace();
    let [io, run, gone] = ["io", "run", "gone"].map(|it| format!("crates/io-util/src/{it}.rs"));
    let new_io = sandbox.read(&io);
    let old_io = new_io.replace("(read at", "(at");
    backdate(&sandbox, "src/io.rs", &old_io);
    backdate(&sandbox, "src/gone.rs", "// An old module.\n");
    let edited_run = sandbox.read(&run) + "// Mine.\n";
    sandbox.write(&run, &edited_run);
    sandbox.xtask(&["new", "p"]).exits(0);
    sandbox.xtask(&["mark", "accepted", "p"]).exits(0);
    let accepted = sandbox.read(MAIN);

    let edited_io = old_io.clone() + "// Mine.\n";
    sandbox.write(&io, &edited_io);
    sandbox.xtask(&["upgrade"]).exits(2).says("io.rs").never_says("run.rs");
    assert_eq!(sandbox.read(&io), edited_io);
    assert!(sandbox.path(&gone).exists());

    // A checkout with CRLF is no edit.
    sandbox.write(&io, old_io.replace('\n', "\r\n"));
    sandbox.xtask(&["upgrade"]).exits(0).says("2 files");
    sandbox.xtask(&["bundle"]).exits(0);
    assert_eq!(
        [&io, &run, MAIN].map(|it| sandbox.read(it)),
        [new_io.clone(), edited_run, accepted]
    );
    assert!(!sandbox.path(&gone).exists());
    sandbox.xtask(&["upgrade"]).exits(0).says("needs no upgrade");

    // Without the last two, cargo cannot read the workspace.
    for moved_away in [&io, "crates/io-util/src/lib.rs", "crates/io-util/Cargo.toml"] {
        fs::remove_file(sandbox.path(moved_away)).unwrap();
    }
    sandbox.xtask(&["upgrade"]).exits(0);
    assert_eq!(sandbox.read(&io), new_io);
    Sandbox::new().xtask(&["upgrade"]).exits(2).says("did not make this workspace");
}

#[test]
fn a_newer_workspace_asks_for_a_newer_xtask() {
    let sandbox = workspace();
    sandbox.replace(VERSION_FILE, env!("CARGO_PKG_VERSION"), "99.0.0");
    let new_key = "[workspace.metadata.judges.pta]\nfuture = 1\n";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + new_key);
    for command in ["verify", "upgrade"] {
        sandbox.xtask(&[command]).exits(2).says("needs xtask 99.0.0").never_says("unknown");
    }
}
