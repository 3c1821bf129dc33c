use crate::sandbox::{Sandbox, run};

pub const MAIN: &str = "crates/p/src/main.rs";

/// Prints the sum and the largest of n numbers.
pub const SOLUTION: &str = r##"use mine::largest;
use mine::prelude::*;

fn main() {
    let text = "中文 // crate::texta \"/* b */\"\n    // c\n";
    assert_eq!(mine::text::both(), (text.to_string(), '"'));
    io_util::run(|input| {
        let n = input.int("n")?;
        let (mut sums, mut top): (mine::Sums, _) = (Fenwick::new(n), -99);
        for i in 0..n {
            let value = input.int("a value")?;
            sums.add(i, value);
            top.raise(largest!(-99, value, -98));
        }
        let mut answer = String::new();
        write!(answer, "{} {}", sums.sum(n), top).unwrap();
        Ok(answer)
    });
}
"##;

pub fn add_libraries(sandbox: &Sandbox) {
    for file in include_str!("fixtures/libraries.txt").split("== ").skip(1) {
        let (path, text) = file.split_once('\n').unwrap();
        sandbox.write(format!("crates/{}", path.trim()), text);
    }
    depend(sandbox, "mine = { package = 'algo', path = '../algo' }");
}

pub fn depend(sandbox: &Sandbox, line: &str) {
    sandbox.replace(
        "crates/p/Cargo.toml",
        "[dependencies]\n",
        &format!("[dependencies]\n{line}\n"),
    );
}

/// Makes the solution `p` and the library `lib`, whose manifest gets the lines in `manifest`.
pub fn with_library(solution: &str, manifest: &str, library: &str) -> Sandbox {
    let sandbox = Sandbox::with(solution);
    add_library(&sandbox, manifest, library);
    let lock = include_str!("fixtures/lock.toml").replace("\"io-util\",", "\"lib\",");
    let lib = "name = \"lib\"\nversion = \"0.0.0\"\n\n[[package]]\nname = \"p\"";
    sandbox.write("Cargo.lock", lock.replace("name = \"p\"", lib));
    sandbox
}

fn add_library(sandbox: &Sandbox, manifest: &str, source: &str) {
    sandbox.write(
        "crates/lib/Cargo.toml",
        format!("[package]\nname = 'lib'\nedition = '2021'\n{manifest}"),
    );
    sandbox.write("crates/lib/src/lib.rs", source);
    depend(sandbox, "lib = { path = '../lib' }");
}

#[test]
fn libraries_mean_the_same_under_cargo_and_in_every_edition() {
    let sandbox = Sandbox::with(SOLUTION);
    add_libraries(&sandbox);
    sandbox.case("a", "3 4 9 -1", "12 9");
    sandbox.xtask(&["bundle"]).exits(0);
    let bundled = sandbox.read(MAIN);
    assert!(bundled.starts_with(SOLUTION) && !bundled.to_lowercase().contains("gone"), "{bundled}");
    for judge in ["hydro", "pta", "kattis", "luogu"] {
        sandbox.verify(&["--judge", judge]).exits(0);
    }
    run(&mut sandbox.command("cargo", &["build", "-p", "p"])).exits(0);
    sandbox.verify(&["--program", "../build out/debug/p"]).exits(0);
    run(&mut sandbox.command("cargo", &["fmt", "-p", "p", "--check"])).exits(0);
}

#[test]
fn one_structure_of_a_huge_library_fits() {
    let module = |i| {
        let methods: String = (0..20)
            .map(|k| format!("pub fn f{k}(&self) -> u64 {{ helper(self.0.0) * {k} + {i} }}\n"))
            .collect();
        let types = format!(
            "pub struct Tree{i}(pub Node);\npub struct Node(pub u64);\npub fn helper(x: u64) -> u64 {{ x }}\n"
        );
        let impls = format!(
            "impl Tree{i} {{ pub fn new() -> Self {{ Self(Node(1)) }}\n{methods} }}\nnamed!(Tree{i});\n"
        );
        format!("pub mod m{i} {{ use crate::*;\n{types}{impls} }}\npub use m{i}::*;\n")
    };
    let shared = "pub trait Named { fn name() {} }\nmacro_rules! named { ($t:ty) => { impl Named for $t {} } }\n";
    let library = shared.to_string() + &(0..160).map(module).collect::<String>();
    assert!(library.len() > 200_000);
    let sandbox = Sandbox::with(
        "use lib::*;\nfn main() { Tree7::name(); println!(\"{}\", Tree7::new().f3()); }\n",
    );
    add_library(&sandbox, "", &library);
    sandbox.set("judge", "'pta'");
    sandbox.case("a", "", "10");
    sandbox.xtask(&["bundle"]).exits(0);
    sandbox.verify(&[]).exits(0);
    assert!(sandbox.read(MAIN).len() < 1000, "{}", sandbox.read(MAIN));
}

#[test]
fn what_only_a_macro_names_is_kept() {
    let library = "pub mod a { pub fn one() -> u8 { 1 } }\npub mod b { pub fn two() -> u8 { 2 } }\n\
        macro_rules! unit { ($name:ident) => { pub struct $name; } }\nunit!(Made);\npub fn unused() {}\n\
        #[macro_export] macro_rules! from { ($m:ident) => { $m::one() } }\n\
        #[macro_export] macro_rules! call { ($f:ident) => { $crate::b::$f() } }\n\
        pub trait Marked<T> { fn three(&self) -> u8 { 3 } }\npub struct Mark;\nimpl Marked<Mark> for u8 {}\n";
    let sandbox = Sandbox::with(
        "use lib::*;\nfn main() { let _ = Made; print!(\"{}\", from!(a) + call!(two)); }\n",
    );
    add_library(&sandbox, "", library);
    sandbox.case("a", "", "3");
    sandbox.xtask(&["bundle"]).exits(0);
    sandbox.verify(&[]).exits(0);
    assert!(!sandbox.read(MAIN).contains("fn unused"));

    // Only type inference leads to `Mark`, so the whole library goes in.
    sandbox.replace(MAIN, "from!(a) + call!(two)", "0u8.three()");
    sandbox.xtask(&["bundle"]).exits(0).says("the libraries go in whole");
    sandbox.verify(&[]).exits(0);
    assert!(sandbox.read(MAIN).contains("fn unused"));
}

#[test]
fn hand_written_lines_never_change() {
    let sandbox = Sandbox::new();
    sandbox.xtask(&["new", "p"]).exits(0);
    let fresh = format!("\u{feff}{}fn   below( ) {{}} // no newline", sandbox.read(MAIN))
        .replace('\n', "\r\n");
    let library = "crates/io-util/src/lib.rs";
    sandbox.write(library, sandbox.read(library).replace('\n', "\r\n"));
    sandbox.write(MAIN, &fresh);
    sandbox.xtask(&["bundle", "--check"]).exits(0);

    sandbox.replace(MAIN, "read at", "stale");
    sandbox.xtask(&["bundle", "--check"]).exits(1).says("run `cargo xtask bundle p`");
    assert_eq!(sandbox.xtask(&["bundle", "p", "--print"]).exits(0).stdout, fresh);
    assert_ne!(sandbox.read(MAIN), fresh);
    sandbox.xtask(&["bundle"]).exits(0).says("Bundled");
    assert_eq!(sandbox.read(MAIN), fresh);
}

#[test]
fn what_is_typed_inside_the_block_is_kept() {
    let sandbox = with_library("fn main() { lib::f(); }", "", "pub fn f() -> u8 { 1 }");
    sandbox.case("a", "", "");
    sandbox.xtask(&["bundle"]).exits(0);
    sandbox.replace("crates/lib/src/lib.rs", "1", "2");
    sandbox.xtask(&["bundle"]).exits(0).says("Bundled").never_says("by hand");
    assert_eq!(sandbox.list("crates/p/src"), ["main.rs"]);

    let fresh = sandbox.read(MAIN);
    let with = |name: &str| fresh.replace("// END", &format!("fn {name}() {{}}\n// END"));
    for (command, copy) in [("bundle", "src/main.rs.1.bak"), ("test", "src/main.rs.2.bak")] {
        sandbox.write(MAIN, with(command));
        sandbox.xtask(&[command]).exits(0).says("edited by hand").says(copy);
        assert_eq!(sandbox.read(MAIN), fresh);
    }
    assert_eq!(sandbox.read("crates/p/src/main.rs.1.bak"), with("bundle"));
    assert_eq!(sandbox.read("crates/p/src/main.rs.2.bak"), with("test"));

    let calling = with("helper").replace("lib::f();", "lib::f(); helper();");
    sandbox.write(MAIN, &calling);
    sandbox.xtask(&["test"]).exits(1).says("block may have been edited by hand");
    assert_eq!(sandbox.read(MAIN), calling);
}

#[test]
fn a_block_with_no_checksum_is_fresh_until_it_differs_and_is_then_kept() {
    let sandbox = with_library("fn main() { lib::f(); }", "", "pub fn f() -> u8 { 1 }");
    sandbox.xtask(&["bundle"]).exits(0);
    let old = without_checksum(&sandbox.read(MAIN));
    sandbox.write(MAIN, &old);
    sandbox.xtask(&["bundle"]).exits(0).says("Fresh");

    sandbox.replace("crates/lib/src/lib.rs", "1", "2");
    sandbox.xtask(&["bundle"]).exits(0).says("main.rs.1.bak");
    assert_eq!(sandbox.read("crates/p/src/main.rs.1.bak"), old);
}

fn without_checksum(source: &str) -> String {
    source.split_inclusive('\n').filter(|line| !line.starts_with("// Checksum")).collect()
}

#[test]
fn a_main_rs_past_a_limit_gets_one_line_and_not_the_compiler() {
    let (open, close) = ("(".repeat(100_000), ")".repeat(100_000));
    let sandbox = Sandbox::with(&format!("fn main() {{ {open}{close} }}"));
    let outcome = sandbox.xtask(&["bundle"]);
    assert_eq!(outcome.exits(2).says("main.rs:1: brackets nest").text.lines().count(), 1);
    sandbox.xtask(&["test"]).says("main.rs:1: brackets nest more than 256 deep");
}

#[test]
fn what_cannot_be_bundled_is_explained_and_left_alone() {
    let sandbox = with_library("", "[lib]\nproc-macro = true", "");
    for (source, status, cause) in [
        ("#[derive(lib::X)] struct S;", 2, "procedural macro"),
        ("fn main() { nothing() }", 1, "cannot find function `nothing`"),
    ] {
        sandbox.write(MAIN, source);
        sandbox.xtask(&["bundle"]).exits(status).says(cause);
        assert_eq!(sandbox.read(MAIN), source);
    }
}

#[test]
fn a_remembered_block_follows_every_file_and_feature() {
    let library = "mod part; pub fn f() -> u8 { part::N + u8::from(cfg!(feature = \"more\")) }";
    let sandbox = with_library("fn main() { lib::f(); }", "[features]\nmore = []", library);
    sandbox.xtask(&["bundle"]).exits(2).says("part.rs");
    let edits = [
        ("crates/lib/src/part.rs", "const N: u8 = 1", "const N: u8 = 2"),
        ("crates/lib/Cargo.toml", "more = []", "more = []\ndefault = ['more']"),
        (MAIN, "lib::f();", ""),
    ];
    sandbox.write("crates/lib/src/part.rs", "pub const N: u8 = 1;");
    for (file, old, new) in edits {
        sandbox.xtask(&["bundle"]).exits(0).says("Bundled");
        sandbox.xtask(&["bundle", "--check"]).exits(0);
        sandbox.replace(file, old, new);
        sandbox.xtask(&["bundle", "--check"]).exits(1);
    }
}

#[test]
fn an_error_that_main_rs_does_not_show_gets_its_cause() {
    let sandbox = with_library("fn main() { lib::f(); }", "", "pub fn f() -> u8 { \"text\" }");
    sandbox.case("a", "", "");
    for command in ["bundle", "test"] {
        sandbox.xtask(&[command]).exits(1).says("crates/lib/src/lib.rs:1:20");
    }
    sandbox.write(MAIN, "fn main() { nothing(); }");
    sandbox.xtask(&["test"]).exits(1).never_says("hint:");

    sandbox.add_problem("q", "use lib::*; fn main() {}");
    sandbox.verify(&["q"]).exits(1).says("lacks the library lib; `cargo xtask bundle q` adds it");
}
