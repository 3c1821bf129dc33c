//! These tests go from one library file to the block's code. The command tests in `xtask/tests/cli`
//! compile and run such blocks.

use crate::{Block, BlockWarning, Crate, Edition, Extent, HandWritten, make_block};
use anyhow::Result;
use camino::Utf8PathBuf;

/// Bundles a main.rs with the library `algo`, in its own edition and in the judge's.
fn bundle(library: &str, main_rs: &str, [edition, judge_edition]: [u16; 2]) -> Result<Block> {
    let folder = tempfile::tempdir().unwrap();
    let root = Utf8PathBuf::try_from(folder.path().join("lib.rs")).unwrap();
    std::fs::write(&root, library).unwrap();
    let externs = [("algo".to_string(), 1)].into();
    let crates = vec![
        Crate { externs, edition: Edition(judge_edition), ..Crate::default() },
        Crate { package: "algo".into(), root, edition: Edition(edition), ..Crate::default() },
    ];
    make_block(crates, "main.rs".into(), &HandWritten::of(main_rs)?, Extent::Reachable, |_| true)
}

/// Returns the module `algo`, as it is bundled for a `main` with this body.
fn bundled(library: &str, body: &str) -> String {
    let code = bundle(library, &format!("fn main() {{ {body} }}"), [2021; 2]).unwrap().code;
    let Some(start) = code.find("pub mod algo") else { return code };
    code[start..code.find("// Checksum").unwrap()].replace('\t', "    ")
}

#[track_caller]
fn assert_refuses(library: &str, main_rs: &str, cause: &str) {
    let error = format!("{:#}", bundle(library, main_rs, [2021; 2]).unwrap_err());
    assert!(error.contains(cause) && error.lines().count() == 1, "{error}");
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
fn a_byte_of_the_block_leads_back_to_its_line() {
    let library = "// One.\npub fn gone() {}\npub fn f() {\n    // Four.\n    five(); also_five();\n\n    seven()\n}";
    for main_rs in ["fn main() { algo::f() }\n", "// 中文\r\nfn main() { algo::f() }\r\n"] {
        let block = bundle(library, main_rs, [2021; 2]).unwrap();
        let text = HandWritten::of(main_rs).unwrap().fill(&block.code) + "fn after() {}";
        for (code, line) in [
            ("main()", None),
            ("pub fn f", Some(3)),
            ("five", Some(5)),
            ("also_five", Some(5)),
            ("seven", Some(7)),
            ("after", None),
        ] {
            let origin = block.origin(&text, text.find(code).unwrap());
            assert_eq!(origin.map(|(_, line)| line), line, "{code}");
        }
    }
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

#[test]
fn source_past_a_limit_gets_one_line() {
    let nested = |open: &str, close: &str| open.repeat(100_000) + &close.repeat(100_000);
    let chain = |link: fn(usize) -> String| (0..300).map(link).collect::<String>();
    let multiplier = |body: &str, arguments: &str| {
        format!("macro_rules! m {{ ($($t:tt)*) => {{ m!({body}); }} }} m!({arguments});")
    };
    let table = [
        (nested("mod a {", "}"), "lib.rs:1: brackets nest more than 256 deep"),
        (format!("use {};", nested("a::{", "}")), "more than 256 deep"),
        (format!("#[cfg({})] fn g() {{}}", nested("not(", ")")), "more than 256 deep"),
        ("#[path = \"lib.rs\"] mod a;".into(), "more than 64 modules deep"),
        ("mod a {}".repeat(5000), "more than 4000 modules"),
        ("macro_rules! m { () => { m!(); m!(); m!(); } } m!();".into(), "`algo::m!` expands more"),
        // Each of these would take gigabytes if it were expanded to its end.
        (multiplier(&"$($t)* ".repeat(900), &"a ".repeat(1000)), "or to more than 1000000 tokens"),
        (multiplier(&format!("$({})*", "$t ".repeat(9000)), &"a ".repeat(9000)), "1000000 tokens"),
        (chain(|i| format!("use a{} as a{i};", i + 1)) + "fn a300() {}", "more than 64 others"),
        (chain(|i| format!("fn a{i}() {{ a{}() }}", i + 1)), "more than 256 other items"),
    ];
    for (library, cause) in table {
        assert_refuses(
            &format!("pub fn f() {{ a0() }} {library}"),
            "fn main() { algo::f() }",
            cause,
        );
    }
}

#[test]
fn what_cannot_work_in_one_file_is_explained() {
    let includes = "pub fn f() -> &'static str { include_str!(\"lib.rs\") }";
    for (library, main_rs, cause) in [
        ("", "#[derive(algo::X)] struct S;", "procedural macro"),
        ("", "extern crate algo;", "write `use algo::*;`"),
        ("", "use algo;", "`use algo;` clashes"),
        ("", "fn main() { ::algo::f() }", "write `algo` without the colons"),
        ("", "mod part;\nfn main() {}", "`mod part;` splits the solution"),
        ("", "mod solver { use algo::f; }", "write `use crate::*;` at the top of `mod solver`"),
        ("", "// END generated by `cargo xtask bundle`.\nfn main() {}", "do not pair up"),
        (includes, "fn main() { algo::f(); }", "`algo` calls `include_str!`"),
        ("pub fn f(", "fn main() { algo::f() }", "lib.rs:1:"),
        ("fn f(", "use algo::*; fn main() { f() }", "lib.rs:1:"),
    ] {
        assert_refuses(library, main_rs, cause);
    }
}

#[test]
fn code_gets_a_warning_only_between_editions_that_read_it_differently() {
    let array = "let a = [1, 2]; a.into_iter().count();";
    let boxed = "let a = v.into_boxed_slice(); a.into_iter().count();";
    let borrow = "if let Some(_) = *c.borrow() {} else { c.take(); };";
    let pattern = "macro_rules! is { ($p:pat) => {} }";
    for (body, editions, expected) in [
        (array, [2018, 2021], "ArrayIntoIter"),
        (array, [2021, 2015], "ArrayIntoIter"),
        (array, [2024, 2021], ""),
        ("let a = vec![1, 2]; a.into_iter().count();", [2018, 2021], ""),
        ("let b = [1, 2]; b.to_vec().into_iter().count();", [2018, 2021], ""),
        (boxed, [2021, 2024], "BoxedSliceIntoIter"),
        (boxed, [2018, 2021], ""),
        (borrow, [2024, 2021], "GuardInIfLet"),
        ("if let Some(_) = *c.borrow() {}", [2024, 2021], ""),
        (pattern, [2021, 2018], "PatFragment"),
        (pattern, [2021, 2024], ""),
    ] {
        let block =
            bundle(&format!("pub fn f() {{ {body} }}"), "fn main() { algo::f() }", editions);
        let found = match &block.unwrap().warnings[..] {
            [] => String::new(),
            [BlockWarning::Edition { difference, .. }] => format!("{difference:?}"),
            others => panic!("{others:?}"),
        };
        assert_eq!(found, expected, "{body} {editions:?}");
    }
}
