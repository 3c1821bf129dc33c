//! What is wrong with the machine is not held against the solver.
#![cfg(unix)]

use crate::bundle::{MAIN, with_library};
use crate::sandbox::{Sandbox, run};
use walkdir::WalkDir;

#[test]
fn a_compiler_that_dies_is_a_fault_and_leaves_no_trace() {
    let sandbox = Sandbox::with("fn main() {}");
    sandbox.write("testdata/p/a.in", "");
    sandbox.verify(&[]).gives("a NEW");
    sandbox.replace(MAIN, "{}", "{ }");
    let rustc = run(&mut sandbox.command("sh", &["-c", "command -v rustc"])).stdout;
    let rustc = rustc.trim();
    let xtask =
        |command| run(sandbox.xtask_command(&[command]).env("PATH", sandbox.path_with_bin()));
    for death in ["kill -9 $$".into(), format!("exec {rustc} \"$@\" -Clinker=false")] {
        sandbox.script("bin/rustc", &format!("[ $1 = -vV ] && exec {rustc} -vV\n{death}"));
        for command in ["verify", "test"] {
            xtask(command).exits(2).says("through no error in main.rs").never_says(" CE ");
            assert!(sandbox.path("testdata/p/a.snap.new").exists());
        }
    }
    sandbox.script("bin/rustc", &format!("exec {rustc} \"$@\""));
    xtask("verify").exits(1).says("NEW");
}

#[test]
fn a_damaged_store_is_built_again() {
    let sandbox = with_library("fn main() { print!(\"{}\", lib::N) }", "", "pub const N: u8 = 1;");
    sandbox.case("a", "", "1");
    sandbox.xtask(&["test"]).exits(0);
    for entry in WalkDir::new(sandbox.path("build out/xtask")).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() && !entry.file_name().as_encoded_bytes().starts_with(b".") {
            sandbox.write(entry.path(), "");
        }
    }
    sandbox.xtask(&["test"]).exits(0).never_says("Warning");
}

#[test]
fn cargo_s_build_dir_gains_nothing() {
    let sandbox = with_library("fn main() { print!(\"{}\", lib::N) }", "", "pub const N: u8 = 1;");
    sandbox.write(".cargo/config.toml", "build.build-dir = 'elsewhere/{workspace-path-hash}'");
    sandbox.case("a", "", "1");
    sandbox.xtask(&["test"]).exits(0);
    let is_built = |entry: walkdir::DirEntry| entry.file_name() == "deps";
    assert!(!WalkDir::new(sandbox.path("elsewhere")).into_iter().flatten().any(is_built));
}

#[test]
fn rustup_is_asked_for_the_compiler_in_the_workspace() {
    let sandbox = Sandbox::with("fn main() { print!(\"{}\", cfg!(pinned)) }");
    sandbox.case("a", "", "true");
    let rustc = run(&mut sandbox.command("sh", &["-c", "command -v rustc"])).stdout;
    let rustc = rustc.trim();
    sandbox.script("pinned", &format!("exec {rustc} \"$@\" --cfg=pinned"));
    // Like rustup, this goes by the folder that it runs in, and is its own proxy.
    let rustup = format!(
        "chosen={rustc}; [ -e ../rust-toolchain.toml ] && chosen={:?}
        [ $1 = which ] && exec echo \"$chosen\"
        exec \"$chosen\" \"$@\"",
        sandbox.path("pinned")
    );
    sandbox.script("bin/rustup", &rustup);
    sandbox.script("bin/rustc", &rustup);
    sandbox.write("rust-toolchain.toml", "");
    let mut verify = sandbox.xtask_command(&["verify", "--json"]);
    run(verify.env("PATH", sandbox.path_with_bin())).gives("a AC");
}
