//! Helpers and a judge's crates are built as cargo would build them, and are never stale.

use crate::bundle::depend;
use crate::judge_crates::give_judge;
use crate::sandbox::{Sandbox, run};
use std::fs::File;
use std::time::SystemTime;

const CHECKER: &str = "crates/p/stress/checker.rs";

/// Makes a problem with one case, whose checker exits with the value of this expression.
fn with_checker(status: &str) -> Sandbox {
    let sandbox = Sandbox::with("fn main() {}");
    sandbox.case("a", "", "");
    sandbox.write(CHECKER, format!("fn main() {{ std::process::exit({status}) }}"));
    sandbox
}

/// Writes a library into the folder `dir`, which is given from the workspace.
fn library(sandbox: &Sandbox, dir: &str, name: &str, manifest: &str, source: &str) {
    let package = format!("[package]\nname = '{name}'\nversion = '1.0.0'\nedition = '2021'\n");
    sandbox.write(format!("{dir}/Cargo.toml"), package + manifest);
    sandbox.write(format!("{dir}/src/lib.rs"), source);
}

/// Saves a file as a restored backup would be, with a time before any build.
fn restore(sandbox: &Sandbox, path: &str, text: &str) {
    sandbox.write(path, text);
    let file = File::options().write(true).open(sandbox.path(path)).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
}

#[test]
fn a_helper_gets_a_feature_however_the_problem_turns_it_on() {
    let sandbox = with_checker("modulus::STATUS");
    let source = "pub const STATUS: i32 = if cfg!(feature = \"ntt\") { 0 } else { 1 };";
    library(&sandbox, "crates/modulus", "modulus", "[features]\nntt = []", source);
    let manifest = "[dependencies]\nmodulus = { path = '../modulus', features = ['ntt'] }";
    library(&sandbox, "crates/poly", "poly", manifest, "");
    depend(&sandbox, "modulus.path = '../modulus'");
    let plain = sandbox.read("crates/p/Cargo.toml");
    sandbox.verify(&[]).gives("a WA");
    for (old, new) in [
        ("modulus.path", "modulus.features = ['ntt']\nmodulus.path"),
        ("modulus.path", "poly.path = '../poly'\nmodulus.path"),
        ("default = [", "default = ['modulus/ntt', "),
    ] {
        sandbox.write("crates/p/Cargo.toml", plain.replace(old, new));
        sandbox.verify(&[]).gives("a AC");
    }
}

#[test]
fn a_helper_calls_a_dependency_by_the_name_of_its_library() {
    let sandbox = with_checker("tree::ZERO + other::ZERO + fastrand::i32(0..1)");
    let zero = "pub const ZERO: i32 = 0;";
    library(&sandbox, "crates/tree-rs", "tree-rs", "[lib]\nname = 'tree'", zero);
    library(&sandbox, "crates/long-name", "long-name", "", zero);
    library(&sandbox, "crates/slow", "slow", "", "is never built");
    depend(&sandbox, "other = { package = 'long-name', path = '../long-name' }");
    let more =
        "[dev-dependencies]\ntree-rs.path = '../tree-rs'\nslow.path = '../slow'\nfastrand = '2'\n";
    sandbox.write("crates/p/Cargo.toml", sandbox.read("crates/p/Cargo.toml") + more);
    sandbox.verify(&[]).gives("a AC");
}

#[test]
fn a_helper_follows_its_libraries_whatever_their_times() {
    let sandbox = with_checker("outer::STATUS");
    let manifest = "[dependencies]\ninner.path = '../inner'";
    library(&sandbox, "crates/outer", "outer", manifest, "pub use inner::STATUS;");
    library(&sandbox, "crates/inner", "inner", "", "pub const STATUS: i32 = 0;");
    sandbox.verify(&[]).gives("a AC");
    restore(&sandbox, "crates/inner/src/lib.rs", "pub const STATUS: i32 = 1;");
    sandbox.verify(&[]).gives("a WA");

    library(&sandbox, "crates/newer", "newer", "", "pub const STATUS: i32 = 2;");
    let renamed = "inner = { package = 'newer', path = '../newer' }";
    sandbox.replace("crates/outer/Cargo.toml", "inner.path = '../inner'", renamed);
    sandbox.verify(&[]).gives("a PE");
}

#[test]
fn a_helper_gets_the_patches_of_the_workspace() {
    let sandbox = with_checker("fastrand::PATCHED");
    library(&sandbox, "fork", "fastrand", "", "pub const PATCHED: i32 = 0;");
    depend(&sandbox, "fastrand = '1'");
    let patch = "\n[patch.crates-io]\nfastrand.path = 'fork'\n";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + patch);
    sandbox.verify(&[]).gives("a AC");
}

#[test]
#[cfg_attr(windows, ignore = "needs a C compiler")]
fn a_helper_follows_the_headers_of_each_of_its_sources() {
    let sandbox = with_checker("0");
    sandbox.write(
        "crates/p/check/a.c",
        "#include \"../status.h\"\nint status(void) { return STATUS; }",
    );
    sandbox.write("crates/p/check/b.c", "int status(void);\nint main(void) { return status(); }");
    sandbox.set("checker", "{ source = 'check' }");
    for (status, verdict) in [(0, "a AC"), (1, "a WA")] {
        restore(&sandbox, "crates/p/status.h", &format!("#define STATUS {status}"));
        sandbox.verify(&[]).gives(verdict);
    }
}

#[test]
fn a_solver_follows_a_crate_that_its_judge_has_by_path() {
    let sandbox = Sandbox::with("fn main() { print!(\"{}\", given::N) }");
    sandbox.case("a", "", "1");
    library(&sandbox, "crates/given", "given", "", "pub const N: u8 = 1;");
    depend(&sandbox, "given.path = '../given'");
    give_judge(&sandbox, "given.path = 'crates/given'");
    sandbox.verify(&[]).gives("a AC");
    restore(&sandbox, "crates/given/src/lib.rs", "pub const N: u8 = 2;");
    sandbox.verify(&[]).gives("a WA");
}

#[test]
fn libraries_are_found_wherever_cargo_is_told_to_put_them() {
    let version = run(std::process::Command::new("rustc").arg("-vV")).stdout;
    let host = version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap();
    for config in [
        "build.build-dir = 'elsewhere'\nbuild.dep-info-basedir = 'crates'".into(),
        format!(
            "build.target = '{host}'\nprofile.release.panic = 'abort'\nprofile.release.opt-level = 0"
        ),
    ] {
        let sandbox = with_checker("outer::STATUS");
        sandbox.write(".cargo/config.toml", config);
        let manifest = "[dependencies]\ninner.path = '../inner'";
        library(&sandbox, "crates/outer", "outer", manifest, "pub use inner::STATUS;");
        library(&sandbox, "crates/inner", "inner", "", "pub const STATUS: i32 = 0;");
        sandbox.verify(&[]).gives("a AC");
        restore(&sandbox, "crates/inner/src/lib.rs", "pub const STATUS: i32 = 1;");
        sandbox.verify(&[]).gives("a WA");
    }
}

#[test]
fn a_crate_of_xtask_s_own_is_no_library_of_the_user_s() {
    let sandbox = with_checker("part::STATUS");
    library(&sandbox, "xtask/part", "part", "", "pub const STATUS: i32 = 0;");
    sandbox.replace("Cargo.toml", "\"crates/*\"", "\"crates/*\", \"xtask/part\"");
    sandbox.verify(&[]).exits(2).says("checker.rs does not compile");
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_helper_may_need_a_shared_library() {
    with_checker("{ #[link(name = \"gcc_s\")] unsafe extern \"C\" {} 0 }")
        .verify(&[])
        .gives("a AC");
}

#[test]
#[cfg(unix)]
fn a_helper_with_a_typo_is_compiled_once() {
    let sandbox = with_checker("typo");
    let rustc = run(&mut sandbox.command("sh", &["-c", "command -v rustc"])).stdout;
    let log = sandbox.path("calls");
    sandbox.script("bin/rustc", &format!("echo \"$@\" >> {log:?}\nexec {} \"$@\"", rustc.trim()));
    let path = sandbox.path_with_bin();
    run(sandbox.xtask_command(&["verify"]).env("PATH", path)).exits(2).says("`typo`");
    assert_eq!(sandbox.read("calls").matches("checker.rs").count(), 1);
}

#[test]
#[cfg(unix)]
fn the_c_compiler_may_be_a_command_and_an_upgrade_builds_again() {
    let sandbox = with_checker("0");
    sandbox.write("crates/p/check.c", "int main(void) { return STATUS; }");
    sandbox.set("checker", "{ source = 'check.c' }");
    for (version, verdict) in [(0, "a AC"), (1, "a WA")] {
        let script =
            format!("[ $2 = --version ] && exec echo {version}\nexec \"$@\" -DSTATUS={version}");
        sandbox.script("crates/wrapper", &script);
        run(sandbox.xtask_command(&["verify", "--json"]).env("CC", "./wrapper cc")).gives(verdict);
    }
}
