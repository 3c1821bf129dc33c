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
fn a_function_may_have_the_name_of_a_dependency() {
    let library = "fn dice<const N: u8>() -> u8 { N * dice::FACES }
        mod other { pub use dice::dice; pub fn f() -> u8 { dice::<2>() + dice::FACES } }
        pub fn f() -> u8 { dice::<3>() + other::f() }";
    let manifest = "[dependencies]\ndice.path = '../dice'";
    let sandbox = with_library("fn main() { print!(\"{}\", lib::f()); }", manifest, library);
    add_crate(&sandbox, "dice", "pub const FACES: u8 = 6; pub fn dice<const N: u8>() -> u8 { N }");
    assert_same_output(&sandbox);
}

#[test]
fn an_old_library_compiles_in_2024() {
    let library = "static mut SEEN: Vec<i32> = Vec::new();
        extern \"C\" { fn abs(x: i32) -> i32; }
        #[no_mangle] pub fn note() -> usize { unsafe { SEEN.push(abs(-1)); SEEN.len() } }
        #[export_name = \"other\"] pub fn named() {}
        #[cfg_attr(unix, no_mangle)] pub fn plain() {}
        #[cfg_attr(target_os = \"linux\", used, link_section = \".rodata.own\")]
        static PLACED: [u8; 2] = [1, 2];";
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
fn a_module_of_the_solution_reaches_a_library_through_the_root() {
    let solution =
        "mod solver { use crate::*;\n    use lib::add;\n    pub fn go() -> u8 { add(1, 2) }\n}
        fn main() { print!(\"{}\", solver::go()); }";
    let sandbox = with_library(solution, "", "pub fn add(a: u8, b: u8) -> u8 { a + b }");
    assert_same_output(&sandbox);
}

#[test]
fn code_that_an_edition_changes_gets_a_warning_with_both_editions() {
    let library = "pub fn f() { let a = [1, 2]; a.into_iter().count(); }";
    let sandbox = with_library("fn main() { lib::f() }", "", library);
    set_edition(&sandbox, "2018");
    let warning = "edition 2018, and the judge compiles it as 2021; check `lib::f`";
    sandbox.xtask(&["bundle"]).exits(0).says(warning);
}

#[test]
fn what_is_private_to_a_library_stays_hidden_from_the_solution() {
    let library = "pub struct Inner { pub n: u8, pub m: u8 }
        pub struct Outer { pub(crate) n: u8, pub(in crate) m: u8, inner: Inner }
        macro_rules! method { () => { pub(crate) fn get(&self) -> u8 { 1 } } }
        impl Outer { method!(); pub fn new() -> Self { Outer { n: 2, m: 3, inner: Inner { n: 4, m: 5 } } } }
        impl Inner { pub fn get(&self) -> u8 { N } }
        impl std::ops::Deref for Outer { type Target = Inner; fn deref(&self) -> &Inner { &self.inner } }
        pub(crate) const N: u8 = 6;
        #[macro_export] macro_rules! seven { () => { pub(crate) const SEVEN: u8 = 7; } }";
    let solution = "use lib::*; seven!();
        fn main() { let (it, N) = (Outer::new(), SEVEN); print!(\"{:?}\", [it.n, it.m, it.get(), N]); }";
    let sandbox = with_library(solution, "", library);
    assert_same_output(&sandbox);
    sandbox.verify(&["--judge", "hydro"]).exits(0);
}

#[test]
fn the_solution_s_macros_stay_out_of_the_block() {
    let library = "mod a { macro_rules! own { () => { 1 } } pub(crate) use own; }
        mod b { use crate::a::own; pub fn one() -> u8 { own!() } }
        macro_rules! near { () => { 2 } }
        pub fn f() -> String { let mut v = vec![b::one(), near!(), 3]; assert!(v.pop().is_some()); format!(\"{v:?}\") }
        #[macro_export] macro_rules! callers { () => { vec![0] } }";
    let solution = "macro_rules! own { () => { 7 } } macro_rules! near { () => { 8 } }
        macro_rules! assert { ($e:expr) => {} }
        #[macro_use] mod m { macro_rules! vec { ($($t:tt)*) => { [9] } } }
        fn main() { assert!(false); print!(\"{:?}\", (lib::f(), own!(), near!(), lib::callers!())); }";
    assert_same_output(&with_library(solution, "", library));
}

#[test]
fn an_exported_macro_replaces_no_other_of_its_name() {
    let library = "mod a { #[macro_export] macro_rules! n { () => { 1 } }
            #[macro_export] macro_rules! format { ($e:expr) => { String::new() } } }
        mod b { macro_rules! n { () => { 2 } } pub mod child { pub fn f() -> u8 { n!() } } }
        mod c { pub fn f() -> String { format!(\"std\") + &other::f() } }
        mod d { use crate::format; pub fn f() -> String { format!(\"own\") } }
        pub fn f() -> (u8, u8, u8, String, String) {
            let local = { macro_rules! n { () => { 3 } } n!() };
            (n!(), b::child::f(), local, c::f(), d::f())
        }";
    let solution = "fn main() { print!(\"{:?}\", (lib::f(), lib::n!(), lib::format!(1))); }";
    let sandbox = with_library(solution, "[dependencies]\nother.path = '../other'", library);
    add_crate(&sandbox, "other", "pub fn f() -> String { format!(\"other\") }");
    assert_same_output(&sandbox);
}

#[test]
fn a_macro_matches_and_calls_what_it_does_under_cargo() {
    let library = "#[macro_export] macro_rules! kind { ($e:expr) => { 1 }; (_) => { 2 } }
        pub struct S; impl S { pub fn clone(&self) -> u8 { 3 } } impl Clone for S { fn clone(&self) -> S { S } }
        #[macro_export] macro_rules! copy { ($($a:tt)*) => { $crate::S.clone $($a)* } }";
    let solution = "fn main() { print!(\"{} {}\", lib::kind!(_), lib::copy!(())); }";
    let sandbox = with_library(solution, "", library);
    sandbox.set("judge", "'luogu'");
    assert_same_output(&sandbox);

    let library = "#[macro_export] macro_rules! op { (gen) => { 1 }; ($i:ident) => { 0 } }
        pub fn f() -> (u8, &'static str) { (op!(gen), stringify!(gen)) }";
    let solution = "fn main() { print!(\"{} {:?}\", lib::op!(gen), lib::f()); }";
    assert_same_output(&with_library(solution, "", library));
}

#[test]
fn a_macro_that_may_mean_something_else_gets_a_warning() {
    let library = "#[macro_export] macro_rules! big { () => { cfg!(feature = \"big\") } }
        #[macro_export] macro_rules! is { ($p:pat) => { true } }";
    let solution = "fn main() { assert!(lib::big!() && lib::is!(1)); }";
    let sandbox = with_library(solution, "[features]\ndefault = ['big']\nbig = []", library);
    sandbox.xtask(&["bundle"]).exits(0).says("`lib::big!` tests a feature").never_says(":pat");
    sandbox.set("judge", "'pta'");
    sandbox.xtask(&["bundle"]).exits(0).says("check `lib::is`: a macro's `:pat`");
}

#[test]
fn a_facade_may_reexport_its_dependencies_through_a_macro() {
    let library = "macro_rules! flat { ($($lib:ident),*) => { $(pub use $lib::{self, *};)* } }
        macro_rules! wrap { ($lib:ident) => { pub mod $lib { pub use ::$lib::*; } } }
        macro_rules! each { ($($lib:ident)*) => { $(wrap!($lib);)* } }
        flat!(leaf, spare); each!(twig);
        pub mod both { pub use {leaf, twig}; }";
    let solution = "fn main() {
        print!(\"{:?}\", [lib::one(), lib::leaf::one(), lib::also!(), lib::twig::two(), lib::both::twig::two()]);
    }";
    let manifest =
        "[dependencies]\nleaf.path = '../leaf'\ntwig.path = '../twig'\nspare.path = '../spare'";
    let sandbox = with_library(solution, manifest, library);
    let leaf =
        "pub fn one() -> u8 { 1 } #[macro_export] macro_rules! also { () => { $crate::one() } }";
    add_crate(&sandbox, "leaf", leaf);
    add_crate(&sandbox, "twig", "pub fn two() -> u8 { 2 }");
    add_crate(&sandbox, "spare", "pub fn three() -> u8 { 3 }");
    assert_same_output(&sandbox);
    assert!(!sandbox.read(MAIN).contains("spare"));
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

#[test]
fn a_snippet_marker_is_dropped_with_its_import() {
    let library = r#"
        #[macro_use] extern crate cargo_snippet;
        pub mod a {
            use {cargo_snippet::snippet, std::cmp::max};
            #[snippet(name = "f", include = "g")] #[inline] #[snippet]
            pub fn f() -> u8 { max(1, super::g()) }
        }
        pub struct S;
        impl S { #[cargo_snippet::snippet("s")] pub fn s() -> u8 { 2 } }
        #[cfg_attr(not(miri), snippet("g"))] fn g() -> u8 { 3 }"#;
    let solution = "fn main() { print!(\"{}\", lib::a::f() + lib::S::s()) }";
    let sandbox =
        with_library(solution, "[dependencies]\ncargo-snippet.path = '../marker'", library);
    let manifest = "[package]\nname = 'cargo-snippet'\nedition = '2021'\n[lib]\nproc-macro = true";
    sandbox.write("crates/marker/Cargo.toml", manifest);
    sandbox.write(
        "crates/marker/src/lib.rs",
        "use proc_macro::TokenStream;
        #[proc_macro_attribute] pub fn snippet(_: TokenStream, item: TokenStream) -> TokenStream { item }",
    );
    assert_same_output(&sandbox);
    assert!(!sandbox.read(MAIN).contains("snippet"));
}
