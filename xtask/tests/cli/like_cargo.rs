//! A library does in the block what it does under cargo.

use crate::bundle::{MAIN, depend, with_library};
use crate::sandbox::{Sandbox, run};

/// This allocator ends the program when it is asked for 12,345 bytes.
const EXITING_ALLOCATOR: &str = "
    use std::alloc::{GlobalAlloc, Layout, System};
    struct Exiting;
    unsafe impl GlobalAlloc for Exiting {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            if layout.size() == 12345 { std::process::exit(0) }
            System.alloc(layout)
        }
        unsafe fn dealloc(&self, at: *mut u8, layout: Layout) { System.dealloc(at, layout) }
    }
    #[global_allocator]
    static HEAP: Exiting = Exiting;";

/// Bundles `p`, which must then print for its judge what it prints under cargo.
#[track_caller]
pub fn assert_same_output(sandbox: &Sandbox) {
    let under_cargo = run(&mut sandbox.command("cargo", &["run", "-q", "-p", "p"]));
    assert!(!under_cargo.exits(0).stdout.is_empty());
    sandbox.case("a", "", &under_cargo.stdout);
    sandbox.xtask(&["bundle"]).exits(0).never_says("go in whole");
    sandbox.verify(&[]).exits(0);
}

fn add_crate(sandbox: &Sandbox, name: &str, source: &str) {
    let manifest = format!("[package]\nname = '{name}'\nedition = '2021'\n");
    sandbox.write(format!("crates/{name}/Cargo.toml"), manifest);
    sandbox.write(format!("crates/{name}/src/lib.rs"), source);
}

fn set_edition(sandbox: &Sandbox, edition: &str) {
    sandbox.replace("crates/lib/Cargo.toml", "2021", edition);
}

#[test]
fn what_works_without_a_name_is_kept_once_its_crate_is_linked() {
    let solution = "fn main() {
        extern \"C\" { fn seven() -> u8; }
        println!(\"{}\", lib::one() + unsafe { seven() });
        std::hint::black_box(Vec::<u8>::with_capacity(12345));
        println!(\"the allocator let this through\");
    }";
    let library = "use heap as _; pub fn one() -> u8 { 1 }
        mod hidden { #[no_mangle] extern \"C\" fn seven() -> u8 { 7 } }";
    let sandbox = with_library(solution, "[dependencies]\nheap.path = '../heap'", library);
    add_crate(&sandbox, "heap", EXITING_ALLOCATOR);
    assert_same_output(&sandbox);

    sandbox.replace("crates/lib/src/lib.rs", "use heap as _;", "");
    assert_same_output(&sandbox);
    assert!(!sandbox.read(MAIN).contains("global_allocator"));
}

#[test]
fn a_dependency_that_is_not_used_is_left_out_whatever_it_is() {
    let solution = "use std::io::{self, Write};
        fn main() { let (broken, derive) = (1, 2); write!(io::stdout(), \"{}\", broken + derive).unwrap(); }";
    let sandbox = Sandbox::with(solution);
    add_crate(&sandbox, "io", "pub fn stdout() {}");
    add_crate(&sandbox, "broken", "mod missing;");
    add_crate(&sandbox, "derive", "");
    sandbox.replace("crates/derive/Cargo.toml", "[package]", "[lib]\nproc-macro = true\n[package]");
    for name in ["io", "broken", "derive"] {
        depend(&sandbox, &format!("{name}.path = '../{name}'"));
    }
    sandbox.xtask(&["bundle"]).exits(0);
    assert_eq!(sandbox.read(MAIN), solution);
}

#[test]
fn a_library_s_own_dependency_takes_no_name_from_the_solution() {
    let solution = "use std::io;\nfn main() { let _ = io::stdin(); print!(\"{}\", lib::f()); }";
    let manifest = "[dependencies]\nio.path = '../io'";
    let sandbox = with_library(solution, manifest, "pub fn f() -> u8 { io::two() }");
    add_crate(&sandbox, "io", "pub fn two() -> u8 { 2 }");
    assert_same_output(&sandbox);
}

#[test]
fn an_old_library_compiles_in_2024() {
    let library = "static mut SEEN: Vec<i32> = Vec::new();
        extern \"C\" { fn abs(x: i32) -> i32; }
        #[no_mangle] pub fn note() -> usize { unsafe { SEEN.push(abs(-1)); SEEN.len() } }
        #[export_name = \"other\"] pub fn named() {}";
    let sandbox = with_library("fn main() { print!(\"{}\", lib::note()); }", "", library);
    sandbox.set("judge", "'luogu'");
    assert_same_output(&sandbox);
}

#[test]
fn a_library_keeps_the_paths_and_the_prelude_of_its_edition() {
    let solution = "fn main() { print!(\"{}\", lib::b::f()); }";
    let library = "mod a { pub fn one() -> u8 { 1 } }
        pub mod b { use a::one; use std::cmp; pub fn f() -> u8 { cmp::max(one(), 0) + ::a::one() } }";
    let sandbox = with_library(solution, "", library);
    set_edition(&sandbox, "2015");
    assert_same_output(&sandbox);

    let library =
        "pub mod b { pub fn f() -> u8 { Vec::from_iter([3u64])[0].try_into().unwrap() } }";
    let sandbox = with_library(solution, "", library);
    sandbox.set("judge", "'pta'");
    assert_same_output(&sandbox);
}

#[test]
fn a_module_of_the_solution_is_told_how_to_reach_a_library() {
    let solution = "mod solver {\n    use lib::add;\n    pub fn go() -> u8 { add(1, 2) }\n}
        fn main() { print!(\"{}\", solver::go()); }";
    let sandbox = with_library(solution, "", "pub fn add(a: u8, b: u8) -> u8 { a + b }");
    sandbox.xtask(&["bundle"]).exits(2).says("write `use crate::*;` at the top of `mod solver`");
    sandbox.replace(MAIN, "mod solver {", "mod solver { use crate::*;");
    assert_same_output(&sandbox);
}

#[test]
fn code_that_an_edition_changes_gets_a_warning_with_both_editions() {
    let warns = |edition: &str, body: &str| {
        let library = format!("pub fn f() {{ {body} }}");
        let sandbox = with_library("fn main() { lib::f() }", "", &library);
        set_edition(&sandbox, edition);
        let warning =
            format!("edition {edition}, and the judge compiles it as 2021; check `lib::f`");
        sandbox.xtask(&["bundle"]).exits(0).text.contains(&warning)
    };
    assert!(warns("2018", "let a = [1, 2]; a.into_iter().count();"));
    assert!(!warns("2018", "let a = vec![1, 2]; a.into_iter().count();"));
    assert!(!warns("2024", "let a = [1, 2]; a.into_iter().count();"));
    let borrow = "let c = std::cell::RefCell::new(Some(1));
        if let Some(_) = *c.borrow() {} else { c.take(); };";
    assert!(warns("2024", borrow));
}

#[test]
fn a_build_script_gets_a_warning() {
    let sandbox = with_library("fn main() { lib::f() }", "", "pub fn f() {}");
    sandbox.write("crates/lib/build.rs", "fn main() {}");
    sandbox.xtask(&["bundle"]).exits(0).says("without whatever its build script sets");
}

#[test]
fn attributes_that_choose_a_file_or_feed_a_macro_still_do() {
    let library = "#![no_std]
        #[cfg_attr(not(feature = \"off\"), path = \"chosen.rs\")] pub mod part;
        macro_rules! documented { (#[$doc:meta] $name:ident) => { #[$doc] pub const $name: u8 = 1; } }
        documented!(/** One. */ ONE);";
    let sandbox = with_library("fn main() { print!(\"{}\", lib::part::f()); }", "", library);
    let part = "extern crate std; use self::std::vec; pub fn f() -> u8 { vec![crate::ONE][0] }";
    sandbox.write("crates/lib/src/chosen.rs", part);
    assert_same_output(&sandbox);
}
