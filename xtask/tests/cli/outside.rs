//! Libraries from a folder elsewhere, from git and from the registry.

use crate::bundle::{MAIN, depend, with_library};
use crate::like_cargo::assert_same_output;
use crate::sandbox::{Sandbox, run};

const SOLUTION: &str = "fn main() { print!(\"{}\", far::seven()); }";

/// The package `far`, in a folder of its own.
fn far_library() -> Sandbox {
    let folder = Sandbox::empty();
    let manifest = "[package]\nname = 'far'\nversion = '1.2.3-beta'\nedition = '2021'\n\
        license = \"MIT\\n;\"\nrepository = 'https://me:secret@git.example/far'\n";
    folder.write("Cargo.toml", manifest);
    folder.write("src/lib.rs", "pub fn seven() -> u8 { 7 }");
    folder
}

#[test]
fn a_library_in_another_folder_goes_in_with_its_credit() {
    let (sandbox, far) = (Sandbox::with(SOLUTION), far_library());
    depend(&sandbox, &format!("far.path = {:?}", far.path("")));
    assert_same_output(&sandbox);
    assert!(sandbox.read(MAIN).contains("\n// far 1.2.3-beta, MIT ;, https://git.example/far\n"));

    for (file, old, new) in [("src/lib.rs", "7", "8"), ("Cargo.toml", "MIT", "ISC")] {
        far.replace(file, old, new);
        sandbox.xtask(&["bundle", "--check"]).exits(1);
        sandbox.xtask(&["bundle"]).exits(0);
    }
}

#[test]
fn a_git_library_goes_in_as_the_lock_file_pins_it() {
    let (sandbox, far) = (Sandbox::with(SOLUTION), far_library());
    let git = |args: &[&str]| {
        let mut git = far.command("git", &["-c", "user.name=a", "-c", "user.email=a@b.example"]);
        run(git.args(args).current_dir(far.path(""))).exits(0);
    };
    git(&["init", "-q"]);
    git(&["add", "."]);
    git(&["commit", "-qm", "Seven"]);
    depend(
        &sandbox,
        &format!("far.git = 'file:///{}'", far.path("").to_str().unwrap().trim_start_matches('/')),
    );
    // Offline, cargo would not clone even a folder. Its checkout stays in the sandbox.
    let bundle = || {
        let mut command = sandbox.xtask_command(&["bundle"]);
        run(command.env("CARGO_NET_OFFLINE", "false").env("CARGO_HOME", sandbox.path("home")))
    };
    bundle().exits(0).says("Bundled");
    assert!(sandbox.read(MAIN).contains("{ 7 }"));

    far.replace("src/lib.rs", "7", "8");
    git(&["commit", "-qam", "Eight"]);
    bundle().exits(0).says("Fresh");
}

#[test]
fn crates_from_the_registry_go_in() {
    let solution = "use proconio::{input, marker::Usize1, source::once::OnceSource};
        fn main() {
            input! { from OnceSource::from(\"2 5 9\"), n: usize, a: [Usize1; n] }
            print!(\"{a:?} {}\", fastrand::Rng::with_seed(1).u32(..1000));
        }";
    let sandbox = Sandbox::with(solution);
    depend(&sandbox, "proconio = '0.6'\nfastrand = '2'");
    sandbox.set("judge", "'codeforces'");
    // Unless io-util's benchmark was ever built, proconio is yet to be downloaded.
    let mut fetch = sandbox.command("cargo", &["fetch"]);
    if run(&mut fetch).status != 0 {
        run(fetch.env("CARGO_NET_OFFLINE", "false")).exits(0);
    }
    assert_same_output(&sandbox);
    assert!(sandbox.read(MAIN).contains(", MIT OR Apache-2.0, https://github.com/statiolake/"));
}

#[test]
fn a_dependency_that_cargo_cannot_get_matters_only_if_it_is_used() {
    let sandbox = Sandbox::with("fn main() {}");
    depend(&sandbox, "fastrand = '=99.0.0'");
    sandbox.xtask(&["bundle"]).exits(0);
    sandbox.write(MAIN, "fn main() { fastrand::bool(); }");
    sandbox.xtask(&["bundle"]).exits(2).says("`fastrand` cannot be had").says("99.0.0");
}

#[test]
fn randomness_from_the_system_is_refused_for_a_crate_that_fits() {
    let solution = "fn main() { lib::seed(); }";
    let manifest = "[dependencies]\ngetrandom = '0.4'";
    let library = "pub fn seed() -> u64 { getrandom::u64().unwrap() }";
    let sandbox = with_library(solution, manifest, library);
    sandbox.xtask(&["bundle"]).exits(2).says("`getrandom` is written for").says("`fastrand` fits");
}

#[test]
fn a_refusal_lists_the_features_that_may_have_caused_it() {
    let manifest = "[features]\ndefault = ['fast', 'pretty']\nfast = []\npretty = ['dep:derive']\n\
        [dependencies]\nderive = { path = '../derive', optional = true }";
    let library = "#[cfg_attr(feature = \"pretty\", derive(derive::Pretty))] pub struct S;
        #[cfg(feature = \"pretty\")] pub use derive::*;
        pub fn one() -> u8 { 1 }";
    let sandbox = with_library("fn main() { lib::one(); }", manifest, library);
    sandbox
        .write("crates/derive/Cargo.toml", "[package]\nname = 'derive'\n[lib]\nproc-macro = true");
    sandbox.write("crates/derive/src/lib.rs", "");
    sandbox.xtask(&["bundle"]).exits(0);

    for (source, attribute, advice) in [
        ("\n#[derive(Clone, lib::Pretty)] struct T;", "derive(lib::Pretty)", "use macro_rules!"),
        ("use lib::{fastout, one};\n#[fastout] fn main() {}", "fastout", "`BufWriter"),
        ("use lib::*; #[inline] fn f() {}\n#[memo(n)] fn g() {}", "memo", "write out the code"),
    ] {
        sandbox.write(MAIN, source);
        let place = format!("`#[{attribute}]` on line 2 is a procedural macro");
        sandbox.xtask(&["bundle"]).exits(2).says(&place).says(advice);
    }

    sandbox.write(MAIN, "fn main() { let _ = lib::S; }");
    sandbox.xtask(&["bundle"]).exits(2).says("of lib that needs it: fast, pretty");
    sandbox.replace("crates/p/Cargo.toml", "'../lib'", "'../lib', default-features = false");
    sandbox.xtask(&["bundle"]).exits(0);
}
