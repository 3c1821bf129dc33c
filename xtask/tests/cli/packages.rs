//! Tests `new --from` on small packages of our own.

use crate::import::zip;
use crate::sandbox::{Outcome, Sandbox};

fn packages() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.unpack("packages", include_str!("fixtures/packages.txt"));
    sandbox
}

fn new(sandbox: &Sandbox, name: &str, package: &str) -> Outcome {
    sandbox.xtask(&["new", name, "--from", &format!("../packages/{package}")])
}

#[test]
fn a_legacy_kattis_package_brings_its_limits_and_flags() {
    let sandbox = packages();
    new(&sandbox, "p", "legacy").exits(0).says("2500 ms, 512 MB").says("only passes or fails");
    assert!(sandbox.read("crates/p/Cargo.toml").contains("output-limit-mb = 2\n"));
    let verify = |name| sandbox.verify(&[name, "--program", "cat"]);
    verify("p").gives("sample-1 AC, secret-big-1 WA").says("Half: \"it\", judged as kattis");

    for (name, flags, verdicts) in [
        ("q", "float_tolerance 1e-4 case_sensitive", "sample-1 WA, secret-big-1 WA"),
        ("r", "float_absolute_tolerance 0.15", "sample-1 AC, secret-big-1 AC"),
        ("s", "float_relative_tolerance 0.15", "sample-1 AC, secret-big-1 WA"),
    ] {
        sandbox.write("packages/legacy/problem.yaml", format!("validator_flags: {flags}"));
        new(&sandbox, name, "legacy").exits(0);
        verify(name).gives(verdicts);
    }
    sandbox.xtask(&["import", "p", "../packages/legacy"]).exits(0).says("new NAME --from");
}

#[test]
#[cfg_attr(windows, ignore = "needs Python and a C compiler")]
fn a_kattis_package_brings_its_checker_or_interactor() {
    let sandbox = packages();
    new(&sandbox, "p", "custom").exits(0).says("for Near: 700 ms").says("`verify` will run");
    sandbox
        .verify(&["--program", "cat"])
        .gives("secret-a AC, secret-b WA, secret-c AC")
        .says("within 2");

    new(&sandbox, "q", "talk").exits(0).says("3000 ms");
    sandbox.verify(&["q", "--program", "head -n1"]).gives("secret-1 AC");
    sandbox.verify(&["q", "--program", "echo 8"]).gives("secret-1 WA");
}

#[test]
#[cfg_attr(windows, ignore = "needs a C compiler")]
fn a_polygon_package_may_be_a_zip() {
    let sandbox = packages();
    let files = [
        "problem.xml",
        "files/check.c",
        "files/first.h",
        "tests/01",
        "tests/01.a",
        "tests/03",
        "tests/03.a",
    ];
    let files = files.map(|file| {
        (format!("copy-3$linux/{file}"), sandbox.read(&format!("packages/polygon/{file}")))
    });
    let mut files: Vec<(&str, &str)> =
        files.iter().map(|(name, text)| (&**name, &**text)).collect();
    files.push(("copy-3$linux/files/../../../escape.h", ""));
    sandbox.write("packages/polygon.zip", zip(&files));
    for (name, package) in [("p", "polygon"), ("q", "polygon.zip")] {
        new(&sandbox, name, package)
            .exits(0)
            .says("Copy & paste: 1500 ms, 64 MB")
            .says("lacks 1 test");
        assert_eq!(sandbox.list(&format!("crates/{name}/stress")), ["checker.c", "first.h"]);
        sandbox.verify(&[name, "--program", "cat copy.in"]).gives("01 AC, 03 WA");
    }
}

#[test]
fn what_cannot_be_judged_is_refused_by_name_and_leaves_nothing() {
    for (file, text, cause) in [
        ("custom/problem.yaml", "type: [interactive, multi-pass]", "a multi-pass problem"),
        ("custom/problem.yaml", "type: submit-answer", "a submit-answer problem"),
        ("custom/problem.yaml", "limits: {memory: -1}", "its memory is -1"),
        ("custom/problem.yaml", "name: [", "cannot read problem.yaml"),
        ("custom/data/secret/a.yaml", "output_validator_args: [far]", "different flags"),
        ("talk/output_validators/second.py", "", "several output validators"),
        ("polygon/problem.xml", "<problem><judging run-count='2'/></problem>", "multi-pass"),
        ("other/notes.txt", "", "none of problem.yaml (kattis), problem.xml"),
    ] {
        let sandbox = packages();
        sandbox.write(format!("packages/{file}"), text);
        new(&sandbox, "p", file.split('/').next().unwrap()).exits(2).says(cause);
        assert_eq!(sandbox.list("crates"), ["io-util"]);
        assert!(!sandbox.path("testdata").exists());
    }
    new(&packages(), "p", "").exits(2).says("several problems");
}
