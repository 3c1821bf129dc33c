//! These tests go from one library file to the block's code. The command tests in `xtask/tests/cli`
//! compile and run such blocks.

use crate::emit::layout::Layout;
use crate::emit::render::render_libraries;
use crate::graph::crates::Crate;
use crate::graph::edition::Edition;
use crate::graph::load::load_tree;
use crate::prune::reachability::{Extent, find_live_items};
use camino::Utf8PathBuf;

/// Returns the module `algo`, as it is bundled for a `main` with this body.
fn bundled(library: &str, body: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let root = Utf8PathBuf::try_from(folder.path().join("lib.rs")).unwrap();
    std::fs::write(&root, library).unwrap();
    let externs = [("algo".to_string(), 1)].into();
    let crates = vec![
        Crate { externs, edition: Edition::E2021, ..Crate::default() },
        Crate { root, edition: Edition::E2021, ..Crate::default() },
    ];
    let tree = load_tree(crates, "main.rs".into(), &format!("fn main() {{ {body} }}")).unwrap();
    let code = render_libraries(
        &tree,
        &find_live_items(&tree, Extent::Reachable).unwrap(),
        Layout::Readable,
    );
    code.find("pub mod algo").map_or("", |start| &code[start..]).replace('\t', "    ")
}

/// Asserts that the block has each name with `kept` in it, and none with `gone`, in any letter
/// case.
#[track_caller]
fn assert_prunes(library: &str, body: &str) {
    let code = bundled(library, body);
    let count = |text: &str, word| text.to_lowercase().matches(word).count();
    assert_eq!(count(&code, "gone"), 0, "{code}");
    assert_eq!(count(&code, "kept"), count(library, "kept"), "{code}");
}

#[test]
fn the_worked_example_is_true() {
    let doc = include_str!("lib.rs").lines().filter_map(|line| line.strip_prefix("//! "));
    let doc: String = doc.map(|line| format!("{line}\n")).collect();
    let parts: Vec<&str> = doc.split("```").map(|part| part.trim_start_matches("text\n")).collect();
    assert_eq!(bundled(parts[1], "algo::math::lcm(4, 6);"), parts[3]);
}

#[test]
fn a_library_that_is_not_mentioned_leaves_nothing() {
    assert_eq!(bundled("pub fn f() {}", "f();"), "");
}

#[test]
fn a_name_is_followed_through_globs_and_aliases() {
    let library = "mod a { pub fn kept() {} pub fn gone() {} }
        mod b { pub use crate::a::kept as f; }
        pub use b::*;";
    assert_prunes(library, "algo::f();");
}

#[test]
fn an_item_shadows_a_glob() {
    assert_prunes("mod gone { pub fn f() {} } pub use gone::*; pub fn f() { kept }", "algo::f();");
}

#[test]
fn a_method_is_kept_once_it_is_mentioned() {
    let library = "pub struct S;
        impl S { pub fn f(&self) { self.kept() } fn kept(&self) {} pub fn gone(&self) {} }";
    assert_prunes(library, "algo::S.f();");
}

#[test]
fn an_impl_needs_both_its_type_and_its_trait() {
    let library = "pub struct S; pub struct Gone; pub trait T { fn f(&self); } pub trait GoneToo {}
        impl T for S { fn f(&self) { kept } }
        impl T for Gone { fn f(&self) {} }
        impl GoneToo for S {}";
    assert_prunes(library, "use algo::*; S.f();");
}

#[test]
fn paths_lead_to_the_same_items_from_inside_the_module() {
    let library = "mod a { pub fn g() {} } use a::g;
        #[macro_export] macro_rules! m { () => { $crate::f() } }
        pub fn f() { g(); m!(); ::core::mem::drop(gen) }";
    let code = bundled(library, "algo::f();");
    let expected = [
        "use self::a::g;",
        "macro_rules! __algo_m { () => { $crate::algo::f() } }",
        "g(); crate::__algo_m!(); std::mem::drop(r#gen)",
        "pub use crate::__algo_m as m;",
    ];
    for line in expected {
        assert!(code.contains(line), "no {line:?} in:\n{code}");
    }
}

#[test]
fn what_a_macro_defines_is_kept_only_if_it_is_reached() {
    let library = "macro_rules! counter { ($name:ident, $mix:ident) => {
            pub struct $name; impl $name { pub fn next(&self) { $mix() } }
        } }
        counter!(Kept, kept_mix); counter!(Gone, gone_mix);
        fn kept_mix() {} fn gone_mix() {}
        thread_local!(static GONE: Option<Gone> = None);";
    assert_prunes(library, "algo::Kept.next();");
}

#[test]
fn a_call_that_writes_an_impl_needs_both_its_type_and_its_trait() {
    let library = "pub trait Show { fn show(&self); } impl Show for u8 { fn show(&self) { kept } }
        pub struct Big;
        macro_rules! show { ($e:expr) => { impl Show for Big { fn show(&self) { $e } } } }
        show!(gone);";
    assert_prunes(library, "use algo::Show; 1.show();");
}

#[test]
fn a_call_loses_the_arguments_that_are_not_needed() {
    let library = "pub struct Gone; pub struct Kept; pub struct GoneToo;
        macro_rules! list { ($($t:ty),* $(,)?) => { $(impl Copy for $t {})* } }
        macro_rules! chain { () => {}; ($t:ty; $($r:tt)*) => { impl Eq for $t {} chain!($($r)*); } }
        list!(Gone, Kept, GoneToo, u8,); chain!(Gone; Kept; GoneToo;);";
    assert_prunes(library, "algo::Kept;");
    assert!(bundled(library, "algo::Kept;").contains("list!(Kept, u8,);"));
}

#[test]
fn a_method_that_a_macro_writes_is_kept_once_it_is_mentioned() {
    let library = "macro_rules! getter { ($name:ident) => { pub fn $name(&self) {} } }
        pub struct S; impl S { getter!(kept); getter!(gone); const GONE: u8 = 0; }";
    assert_prunes(library, "algo::S.kept();");
}

#[test]
fn a_trait_and_its_impls_lose_the_same_members() {
    let library = "pub trait T { fn f(&self) {} fn gone(&self); fn gone_too(&self) {} type Kept; }
        impl T for u8 { fn gone(&self) {} fn gone_too(&self) {} type Kept = u8; }";
    assert_prunes(library, "use algo::T; 1.f();");
}

#[test]
fn a_trait_keeps_the_members_that_an_impl_cannot_lose() {
    let library = "pub trait T { fn kept(); } pub trait U { fn kept_too(); }
        macro_rules! u { ($f:ident) => { impl U for u8 { fn $f() {} } } } u!(kept_too);
        impl Iterator for S { fn kept_for_std() {} } pub struct S;";
    assert_prunes(library, "impl algo::T for algo::S { fn kept() {} } use algo::U;");
}

#[test]
fn an_impl_for_an_alias_or_in_a_constant_goes_with_its_type() {
    let library = "pub struct S<T>(T); type A = S<u8>; impl Drop for A { fn kept() {} }
        const _: () = { impl Default for S<u8> { fn kept_too() {} } };
        struct Gone; type GoneAlias = Gone; impl Drop for GoneAlias {}
        const _: () = { impl Default for Gone {} };";
    assert_prunes(library, "algo::S(1);");
}

#[test]
fn a_method_may_be_all_that_leads_to_a_type_argument() {
    let library = "pub struct S<T>(T); struct Kept; impl S<Kept> { pub fn make() -> Self {} }";
    assert_prunes(library, "algo::S::make();");
}

#[test]
fn write_calls_a_method() {
    let library = "pub struct S; impl S { pub fn write_fmt(&self) { kept } }";
    assert_prunes(library, "writeln!(algo::S);");
}

#[test]
fn an_import_needs_its_module_even_if_nothing_comes_through_it() {
    for body in ["use algo::*;", "use algo as other;"] {
        assert_eq!(bundled("pub fn f() {}", body), "pub mod algo {\n}\n", "{body}");
    }
    assert_prunes("mod kept { pub fn gone() {} } pub fn f() { use kept::*; }", "algo::f();");
}

#[test]
fn a_macro_that_wraps_std_s_under_the_same_name_is_no_runaway() {
    let library = "macro_rules! thread_local { ($($t:tt)*) => { std::thread_local! { $($t)* } } }
        thread_local!(pub static KEY: u8 = kept());";
    assert_prunes(library, "algo::KEY;");
}
