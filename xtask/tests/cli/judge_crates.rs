//! The crates that a judge has.

use crate::bundle::{MAIN, depend, with_library};
use crate::like_cargo::assert_same_output;
use crate::listen::{Listener, task};
use crate::sandbox::{Sandbox, run};

/// Makes the problem's judge one with these `crates`.
pub fn give_judge(sandbox: &Sandbox, crates: &str) {
    let profile = format!("\n[workspace.metadata.judges.rich]\ncrates = {{ {crates} }}\n");
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + &profile);
    sandbox.set("judge", "'rich'");
}

#[test]
fn a_judge_s_crate_stays_out_of_the_block_and_is_built_once() {
    let solution = "fn main() { fastrand::seed(1); print!(\"{}\", lib::roll()); }";
    let library = "use fastrand::u8; pub fn roll() -> u8 { u8(..) }";
    let sandbox = with_library(solution, "[dependencies]\nfastrand = '2'", library);
    depend(&sandbox, "fastrand = '2'");
    // The second could not be built, and need not be.
    give_judge(&sandbox, "fastrand = '2', proconio = '=99.0.0'");
    assert_same_output(&sandbox);
    assert!(!sandbox.read(MAIN).contains("mod fastrand"));

    sandbox.replace(MAIN, "fn main", "fn  main");
    if cfg!(unix) {
        let cargo = env!("CARGO");
        sandbox.script("no-build", &format!("[ $1 != build ] && exec '{cargo}' \"$@\""));
        run(sandbox.xtask_command(&["verify"]).env("CARGO", sandbox.path("no-build"))).exits(0);
    }

    sandbox.verify(&["--judge", "codeforces"]).exits(1).gives("a CE");
    sandbox.set("judge", "'codeforces'");
    assert_same_output(&sandbox);
    assert!(sandbox.read(MAIN).contains("mod fastrand"));
}

#[test]
fn a_version_that_the_judge_lacks_is_named() {
    let sandbox = Sandbox::with("fn main() { print!(\"{}\", fastrand::u8(1..2)); }");
    depend(&sandbox, "fastrand = '3'");
    give_judge(&sandbox, "fastrand = { version = '2.1', features = ['std'] }");
    sandbox.case("a", "", "1");
    let cause = "rich has fastrand 2.1, and `p` asks for ^3";
    sandbox.xtask(&["bundle"]).exits(0).says(cause).says("add fastrand@^2.1 -F std");

    sandbox.replace(MAIN, "u8(", "new_in_3(");
    sandbox.xtask(&["bundle"]).exits(1).says(cause);
    sandbox.xtask(&["verify"]).exits(1).says(cause);
}

#[test]
fn a_judge_may_have_a_procedural_macro_and_link_with_lto() {
    let solution =
        "#[macro_use] extern crate seven; fn main() { print!(\"{}\", seven!() + tree::ONE); }";
    let sandbox = Sandbox::with(solution);
    let seven = "use proc_macro::TokenStream;
        #[proc_macro] pub fn seven(_: TokenStream) -> TokenStream { \"7\".parse().unwrap() }";
    let crates = [
        ("seven", "proc-macro = true", seven),
        ("tree-rs", "name = 'tree'", "#[cfg(feature = \"one\")] pub const ONE: u8 = 1;"),
    ];
    for (name, lib, source) in crates {
        let manifest =
            format!("[package]\nname = '{name}'\nedition = '2021'\n[features]\none = []\n");
        sandbox.write(format!("crates/{name}/Cargo.toml"), format!("{manifest}[lib]\n{lib}"));
        sandbox.write(format!("crates/{name}/src/lib.rs"), source);
        depend(&sandbox, &format!("{name} = {{ path = '../{name}', features = ['one'] }}"));
    }
    give_judge(
        &sandbox,
        "seven.path = 'crates/seven', tree-rs = { path = 'crates/tree-rs', features = ['one'] }",
    );
    sandbox
        .write("Cargo.toml", sandbox.read("Cargo.toml") + "rustc = ['--edition=2024', '-Clto']\n");
    assert_same_output(&sandbox);
    assert_eq!(sandbox.read(MAIN), solution);
}

#[test]
fn a_wrong_crates_key_is_explained() {
    let sandbox = Sandbox::with("fn main() {}");
    give_judge(&sandbox, "rand = 'latest'");
    sandbox.xtask(&["bundle"]).exits(2).says("profile `rich`").says("`crates.rand`");
}

const MANIFEST: &str = "crates/p/Cargo.toml";
const ROLL: &str = "fn main() { print!(\"{}\", fastrand::u8(1..2)); }";

/// Makes a library that is no member of the workspace, for a judge to have.
fn vendor(sandbox: &Sandbox, name: &str) {
    let manifest = format!("[package]\nname = '{name}'\nedition = '2021'\n");
    sandbox.write(format!("vendor/{name}/Cargo.toml"), manifest);
    sandbox.write(format!("vendor/{name}/src/lib.rs"), "pub const ONE: u8 = 1;");
}

#[test]
fn a_crate_that_main_rs_names_becomes_a_dependency() {
    let sandbox = Sandbox::with(ROLL);
    vendor(&sandbox, "one");
    give_judge(
        &sandbox,
        "fastrand = { version = '2', features = ['std'] }, one.path = 'vendor/one'",
    );
    sandbox.case("a", "", "1");
    let manifest = sandbox.read(MANIFEST).replace("[lints]", "# Mine.\n[lints]");
    sandbox.write(MANIFEST, manifest.replace('\n', "\r\n"));
    for args in [&["verify"][..], &["bundle", "--check"], &["bundle", "--print"]] {
        sandbox.xtask(args).exits(0);
    }
    assert!(!sandbox.read(MANIFEST).contains("fastrand"));

    sandbox.xtask(&["test"]).exits(0).says("Added fastrand to crates/p/Cargo.toml");
    sandbox.replace(MAIN, "1..2", "one::ONE..2");
    sandbox.xtask(&["bundle"]).exits(0).says("Added one to");
    sandbox.xtask(&["test"]).exits(0).never_says("Added");
    let added = "fastrand = { version = \"2\", features = [\"std\"] }\n\
        one = { path = \"../../vendor/one\" }\n\n# Mine.";
    assert_eq!(sandbox.read(MANIFEST), manifest.replace("\n# Mine.", added).replace('\n', "\r\n"));
    run(&mut sandbox.command("cargo", &["check", "--locked", "-p", "p"])).exits(0);
}

#[test]
fn a_crate_that_cargo_cannot_resolve_is_not_added() {
    let sandbox = Sandbox::with(ROLL);
    vendor(&sandbox, "io-util");
    give_judge(
        &sandbox,
        "fastrand = '=99.0.0', twin = { package = 'io-util', path = 'vendor/io-util' }",
    );
    let manifest = sandbox.read(MANIFEST);
    // The first does not exist, and the second clashes with a member of the workspace.
    for (source, status) in [(ROLL, 2), ("fn main() { print!(\"{}\", twin::ONE); }", 0)] {
        sandbox.write(MAIN, source);
        sandbox.xtask(&["bundle"]).exits(status).says("cannot add the crates");
        assert_eq!(sandbox.read(MANIFEST), manifest);
    }

    // A watcher would run for ever if it took its own attempt for a save.
    #[cfg(unix)]
    {
        sandbox.case("a", "", "1");
        let mut terminal = sandbox.terminal(&["test", "--watch"]);
        let run = terminal.exp_string("Watching").unwrap();
        assert!(run.contains("cannot add the crates") && !run.contains("Changed"), "{run}");
    }
}

#[test]
#[cfg(unix)]
fn the_watcher_sees_a_manifest_that_is_saved_while_it_tries_to_add_a_crate() {
    let sandbox = Sandbox::with("fn main() { print!(\"{}.0\", one::ONE); }");
    give_judge(&sandbox, "one.path = 'vendor/one'");
    sandbox.case("a", "", "1.01");
    let old = sandbox.read(MANIFEST);
    sandbox.set("tolerance", "0.1");
    sandbox.write("saved", sandbox.read(MANIFEST));
    sandbox.write(MANIFEST, old);
    vendor(&sandbox, "one");
    let cargo = env!("CARGO");
    let script = format!("[ $1 = tree ] && cp saved {MANIFEST} && exit 1\nexec '{cargo}' \"$@\"");
    sandbox.script("saving-cargo", &script);

    let mut watch = sandbox.xtask_command(&["test", "--watch"]);
    watch.env("CARGO", sandbox.path("saving-cargo")).env("NO_COLOR", "1");
    let mut terminal = rexpect::session::spawn_command(watch, Some(60_000)).unwrap();
    let run = terminal.exp_string("Watching").unwrap();
    assert!(run.contains("cannot add the crates") && run.contains("1 passed"), "{run}");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn listen_builds_a_template_s_crates_for_every_solution() {
    let sandbox = Sandbox::with("");
    vendor(&sandbox, "one");
    give_judge(&sandbox, "fastrand = '2', one.path = 'vendor/one'");
    sandbox.write("crates/template.rich.rs", "use fastrand::u8; use one::ONE; fn main() {}");
    let mut listener = Listener::start(&sandbox);
    listener.log_until("Built fastrand, one for rich");
    let mut task = task("Q", "");
    task["group"] = "Rich".into();
    task["tests"][0]["output"] = "1".into();
    listener.post(&task);
    run(&mut sandbox.command("cargo", &["check", "-p", "q"])).exits(0);

    sandbox.write("crates/q/src/main.rs", ROLL);
    let cargo = env!("CARGO");
    sandbox.script("no-build", &format!("[ $1 != build ] && exec '{cargo}' \"$@\""));
    run(sandbox.xtask_command(&["test", "q"]).env("CARGO", sandbox.path("no-build"))).exits(0);
}
