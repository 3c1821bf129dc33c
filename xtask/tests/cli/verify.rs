use crate::bundle::with_library;
use crate::sandbox::{PUPPET, Sandbox};

/// The report without its figures.
fn steady(report: &str) -> String {
    let is_figure = |word: &str| word.contains('.') && word.parse::<f64>().is_ok();
    let line = |line: &str| match line.split_whitespace().next() {
        Some("slowest" | "largest" | "source") => String::new(),
        _ if line.split(' ').any(is_figure) => {
            line.split_whitespace()
                .map(|word| if is_figure(word) { "#" } else { word })
                .collect::<Vec<_>>()
                .join(" ")
                + "\n"
        }
        _ => format!("{line}\n"),
    };
    report.lines().map(line).collect()
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn the_report_shows_each_failure() {
    let sandbox = Sandbox::with(PUPPET);
    sandbox.case("2", "say hi\n", "hi\n");
    sandbox.case("10", "echo\nsame\n a\tb \n\nlast", "same\na b\nlast\n");
    sandbox.case("bytes", b"echo\n\xff\x1b[0m\0<&]]>\xef\xbf\xbf\xc2\xa0\n", "ok\n");
    sandbox.case(
        "cut 中",
        format!("say x{}!{0}\n", "中".repeat(99)),
        format!("x{}?{0}\n", "中".repeat(99)),
    );
    sandbox.case(
        "late",
        format!("echo\n{}b\n", "a \n".repeat(500)),
        format!("{}c\n", "a\n".repeat(500)),
    );
    sandbox.case("noisy", "sh echo oops >&2\n", "1\n");
    sandbox.write("testdata/p/unseen.in", "say new\n");
    let outcome = sandbox.xtask(&["verify", "--junit", "../out/junit.xml"]);
    insta::assert_snapshot!(steady(
        &outcome.exits(1).says("slowest").says("largest").says(" of 65536 bytes").stdout
    ));

    let xml = sandbox.read("out/junit.xml");
    assert!(xml.contains(r#"tests="7" failures="6""#) && xml.contains("&lt;&amp;]]&gt;"), "{xml}");
    assert!(!xml.contains(|c: char| c.is_control() && c != '\n' || c == '\u{ffff}'));
    let mut reader = quick_xml::Reader::from_str(&xml);
    while reader.read_event().unwrap() != quick_xml::events::Event::Eof {}

    let json = sandbox.verify(&[]).json();
    assert_eq!(
        (&json["passed"], &json["failed"], &json["cases"][0]["problem"]),
        (&1.into(), &6.into(), &"p".into())
    );
    assert!(json["cases"][0]["cpu_ms"].is_f64() && json["cases"][0]["wall_ms"].is_f64());
}

#[test]
fn each_judge_compiles_and_compares_in_its_own_way() {
    let sandbox = Sandbox::with(r#"fn main() { println!("{:?}", u8::try_from(2)); }"#);
    sandbox.case("a", "", "Ok(2)");
    sandbox.verify(&[]).exits(0);
    sandbox.verify(&["--judge", "hydro"]).exits(1).gives("a CE").says("`try_from`");

    sandbox.write("crates/p/src/main.rs", r#"fn main() { println!("1\n2"); }"#);
    sandbox.case("a", "", "1 2\n");
    for (judge, verdict) in
        [("luogu", "a WA"), ("pta", "a PE"), ("kattis", "a AC"), ("dmoj", "a WA")]
    {
        sandbox.verify(&["--judge", judge]).gives(verdict);
    }
    sandbox.set("compare", "'tokens'");
    sandbox.verify(&[]).gives("a AC");
    sandbox.case("a", "", "1.001 2");
    sandbox.set("tolerance", "0.01");
    sandbox.verify(&[]).gives("a AC");
}

#[test]
fn a_user_can_add_a_judge() {
    let sandbox = Sandbox::with(r#"fn main() { println!("{}", cfg!(MINE)); } // 中文"#);
    sandbox.case("a", "", "true");
    let profile = "[workspace.metadata.judges.mine]\nrustc = ['--cfg', 'MINE']\nsource-limit = { characters = 47 }\n";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + profile);
    sandbox.verify(&["--judge", "mine"]).exits(0);
    sandbox.replace("Cargo.toml", "characters = 47", "bytes = 47");
    sandbox.verify(&["--judge", "mine"]).gives("a CE").says("has 51 bytes, and the judge takes 47");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn builds_are_cached_until_the_source_changes() {
    let sandbox = Sandbox::with("fn main() { print!(\"1\") }");
    sandbox.case("a", "", "1");
    sandbox.script("crates/rustc.sh", "echo \"$1\" >> \"${0%/*}/calls\"\nexec rustc \"$@\"");
    let compiles = |verdict| {
        sandbox.verify(&["--rustc", "./rustc.sh"]).gives(verdict);
        sandbox.read("crates/calls").matches("--edition").count()
    };
    assert_eq!([compiles("a AC"), compiles("a AC")], [1, 1]);
    sandbox.replace("crates/p/src/main.rs", "1", "2");
    assert_eq!(compiles("a WA"), 2);
}

#[test]
fn case_files_work_however_they_were_saved() {
    let sandbox = Sandbox::with("");
    sandbox.set("judge", "'pta'");
    let text = "one 1\n二\n";
    let utf16 = "\u{feff}one 1\r\n二\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    sandbox.case("a", Vec::from_iter(utf16), text.trim_end());
    sandbox.case("b", text.trim_end(), text);
    sandbox.write("testdata/p/c.in", text);
    sandbox.write("testdata/p/c.snap", format!("---\nsource: x\n---\n{}", text.trim_end()));
    sandbox.verify(&["--program", "cat"]).exits(0).gives("a AC, b AC, c AC");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn cases_and_programs_can_be_chosen() {
    let sandbox = Sandbox::with("does not compile");
    for name in ["a1", "a10", "b1"] {
        sandbox.case(name, "x", "y");
    }
    sandbox.verify(&["--program", "tr x y", "--case", "a"]).exits(0).gives("a1 AC, a10 AC");
    sandbox
        .verify(&["--program", "cat | tr x z", "--case", "a1"])
        .gives("a1 WA")
        .says("--case a1 --program 'cat | tr x z'");
    sandbox.verify(&["--case", "c"]).exits(2).says("no case's name contains \"c\"");
    sandbox.verify(&["--program", "no-such-program"]).exits(2).says("cannot run `no-such-program`");
}

#[test]
fn faults_fail_a_run_whose_cases_pass() {
    let sandbox = with_library("fn main() { print!(\"{}\", lib::N) }", "", "pub const N: u8 = 7;");
    sandbox.xtask(&["bundle"]).exits(0);
    sandbox.verify(&[]).exits(1).says("there are no cases");
    sandbox.case("a", "", "7");
    sandbox.verify(&[]).exits(0);

    sandbox.replace("crates/lib/src/lib.rs", "u8", "u16");
    let before = sandbox.read("crates/p/src/main.rs");
    sandbox.verify(&[]).exits(1).gives("a AC").says("stale: run `cargo xtask bundle p`");
    assert_eq!(sandbox.read("crates/p/src/main.rs"), before);
    sandbox.xtask(&["bundle"]).exits(0);

    sandbox.write("testdata/p/lost.ans", "");
    let json = sandbox.verify(&[]).exits(1).json();
    assert_eq!(
        json["faults"][0]["message"],
        "testdata/p/lost.ans has no input beside it: add that, or remove this"
    );
}

#[test]
fn a_wrong_set_up_is_named() {
    Sandbox::new().xtask(&["stress"]).exits(2).says("the workspace has no problems");
    let sandbox = Sandbox::with(PUPPET);
    sandbox.verify(&["q"]).exits(2).says("no problem `q`; the problems are: p");
    sandbox
        .verify(&["--judge", "lugou"])
        .exits(2)
        .says("kattis, library-checker, libreoj, luogu, pta");
    let missing = format!("no{}rustc", std::path::MAIN_SEPARATOR);
    sandbox.verify(&["--rustc", &missing]).exits(2).says(&missing);
    sandbox.verify(&["--jobs", "0"]).exits(2);

    sandbox.write("testdata/p/a.in", "say hi");
    for damaged in ["hi\n", "---\nsource: x\nhi\n", "---\n: [\n---\nhi\n"] {
        sandbox.write("testdata/p/a.snap", damaged);
        sandbox.verify(&[]).exits(1).says("a.snap is a damaged snapshot");
    }
    sandbox.write("testdata/p/a.out", "hi");
    sandbox.verify(&[]).exits(2).says("two goldens").says("a.out").says("a.snap");

    sandbox.set("time-limit", "5");
    sandbox
        .verify(&[])
        .exits(2)
        .says("crates/p/Cargo.toml")
        .says("`time-limit`")
        .says("`time-limit-ms`");
    sandbox.replace("crates/p/Cargo.toml", "metadata.problem", "metadata.probelm");
    sandbox.verify(&[]).exits(2).says("[package.metadata.problem]: the table is missing");
}
