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
            .says("lacks 1 test that Polygon's full package has: 2")
            .says("the testset pretests");
        assert_eq!(sandbox.list(&format!("crates/{name}/stress")), ["checker.c", "first.h"]);
        sandbox.verify(&[name, "--program", "cat copy.in"]).gives("01 AC, 03 WA");
    }
}

#[test]
fn a_kattis_tolerance_applies_to_integers_and_not_to_infinity() {
    let sandbox = packages();
    for (name, input, answer) in
        [("a", "1000001", "1000000"), ("b", "5", "inf"), ("c", "nan", "NaN")]
    {
        sandbox.write(format!("packages/legacy/data/secret/{name}.in"), input);
        sandbox.write(format!("packages/legacy/data/secret/{name}.ans"), answer);
    }
    new(&sandbox, "p", "legacy").exits(0).never_says("`verify` will run");
    sandbox
        .verify(&["--program", "cat"])
        .gives("sample-1 AC, secret-a AC, secret-b WA, secret-big-1 WA, secret-c AC");
}

#[test]
fn whatever_is_not_used_is_named() {
    let sandbox = packages();
    new(&sandbox, "p", "custom").exits(0).never_says("Left out");
    for (file, text) in [
        (
            "problem.yaml",
            "{validation: custom, limits: {code: 1, memory: 9, memory: 64}, novel: yes}",
        ),
        ("domjudge-problem.ini", "timelimit = 1\ncolor = red\nspecial_run = talk"),
        ("data/secret/a.yaml", "{hint: easy, static_validator_args: [x]}"),
        ("data/secret/lost.ans", "1"),
        ("graders/best.py", ""),
        ("include/rust/main.rs", ""),
        ("input_validators/old.py", "#!/usr/bin/python2"),
        ("input_validators/rules.ctd", ""),
        ("statement/problem.en.tex", ""),
    ] {
        sandbox.write(format!("packages/custom/{file}"), text);
    }
    let outcome = new(&sandbox, "q", "custom");
    let lines = outcome.exits(0).says("64 MB").text.lines();
    assert_eq!(
        Vec::from_iter(lines.filter_map(|line| line.trim().strip_prefix("Left out "))),
        [
            "include/rust: the judge compiles it with a solution, which here stands alone",
            "input_validators/old.py: it is in Python 2",
            "in problem.yaml: limits.code, novel",
            "in domjudge-problem.ini: special_run",
            "in data/secret/a.yaml: static_validator_args",
            "data/secret/lost.ans, graders/, input_validators/rules.ctd",
        ]
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs Python and a C++ compiler")]
fn a_kattis_package_brings_its_constants_scores_and_input_validator() {
    let sandbox = packages();
    new(&sandbox, "p", "scored").exits(0).says("a score passes if it is 20 or more");
    assert!(sandbox.read("crates/p/Cargo.toml").contains("time-limit-ms = 30000"));
    sandbox
        .verify(&["--program", "cat"])
        .gives("sample-1 AC, secret-full AC, secret-part WA")
        .says("score 19")
        .says("the validator refuses testdata/p/secret-illegal.in");

    sandbox.write("packages/scored/data/secret/full.yaml", "input_validator_args: [0]");
    new(&sandbox, "q", "scored").exits(0).says("the cases give it different arguments");
}

#[test]
#[cfg_attr(windows, ignore = "needs a C compiler")]
fn a_legacy_output_validator_is_used_only_if_validation_is_custom() {
    let sandbox = packages();
    for (path, text) in [
        ("output_validators/any.c", "#include \"a.h\"\nint main() { return 42; }"),
        ("output_validators/B.java", ""),
        ("output_validators/a.h", "// One"),
        ("input_validators/v.c", "#include \"a.h\""),
    ] {
        sandbox.write(format!("packages/legacy/{path}"), text);
    }
    sandbox.write("packages/legacy/input_validators/a.h", "// Another");
    sandbox.write("packages/legacy/problem.yaml", "validation: custom");
    new(&sandbox, "p", "legacy")
        .exits(0)
        .says("Left out output_validators/B.java")
        .says("v.c: another of its programs has a different a.h");
    sandbox.verify(&["--program", "echo other"]).gives("sample-1 AC, secret-big-1 AC");

    std::fs::remove_dir_all(sandbox.path("packages/legacy/input_validators")).unwrap();
    for (name, keys) in [("q", "validation: default"), ("r", "name: R")] {
        sandbox.write("packages/legacy/problem.yaml", keys);
        new(&sandbox, name, "legacy").exits(0).says("Left out output_validators: `validation`");
        sandbox.verify(&[name, "--program", "echo 0.5"]).gives("sample-1 WA, secret-big-1 AC");
    }
}

#[test]
#[cfg(unix)]
fn a_link_that_leaves_the_package_is_named() {
    for (link, status) in [
        ("custom/output_validator/shared.h", 2),
        ("talk/output_validators/echo/shared.h", 2),
        ("legacy/input_validators/v.py", 0),
        ("legacy/data/secret/group", 0),
    ] {
        let sandbox = packages();
        let path = sandbox.path("packages").join(link);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(sandbox.path("packages/scored"), path).unwrap();
        let (package, inside) = link.split_once('/').unwrap();
        new(&sandbox, "p", package).exits(status).says(inside).says("put a copy of its target");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs Python")]
fn a_polygon_package_without_answers_has_its_samples_and_main_solution() {
    let sandbox = packages();
    new(&sandbox, "p", "standard")
        .exits(0)
        .says("lacks 2 tests that Polygon's full package has: 4-5")
        .says("solutions/Main.java: it is not Rust, C, C++ or Python");
    assert_eq!(
        sandbox.list("testdata/p"),
        ["01.ans", "01.in", "03.in", "sample-2.ans", "sample-2.in"]
    );
    let verify = |program| sandbox.verify(&["--program", program]);
    verify("read n; echo $((2 * n))").exits(0).gives("01 AC, 03 AC, sample-2 AC");
    verify("echo 2").gives("01 AC, 03 WA, sample-2 WA").says("points 50");
    sandbox.write("testdata/p/03.in", "-1");
    verify("echo 2").says("the validator refuses testdata/p/03.in");

    std::fs::remove_file(sandbox.path("packages/standard/solutions/twice.py")).unwrap();
    new(&sandbox, "q", "standard").exits(0).says("no solution that can give them");
}

#[test]
#[cfg_attr(windows, ignore = "needs a C++ compiler")]
fn a_library_checker_problem_takes_its_headers_from_common() {
    let sandbox = packages();
    new(&sandbox, "p", "yosupo/sum/p").exits(0).says("Sum: 2500 ms, 1024 MB").says("Left out sol/");
    sandbox
        .verify(&["--program", "cat"])
        .gives("example_00 AC, random_00 WA")
        .says("judged as library-checker");
    new(&sandbox, "q", "yosupo").exits(0);
    assert_eq!(
        sandbox.list("crates/q/stress"),
        ["checker.cpp", "lib", "params.h", "testlib.h", "validator.cpp"]
    );
    std::fs::remove_dir_all(sandbox.path("packages/yosupo/common")).unwrap();
    new(&sandbox, "r", "yosupo").exits(0).says("includes testlib.h, which the package lacks");
}

#[test]
#[cfg_attr(windows, ignore = "needs Python and sh")]
fn a_hydro_folder_brings_its_limits_files_and_checker() {
    let sandbox = packages();
    new(&sandbox, "p", "hydro")
        .exits(0)
        .says("2000 ms, 128 MB")
        .says("differ in their time limits")
        .says("in config.yaml: langs")
        .says("Left out unlisted.ans, unlisted.in");
    sandbox
        .verify(&["--program", "cp mark.in mark.out"])
        .gives("half WA, percent AC, whole AC")
        .says("judged as hydro");

    sandbox.write("packages/export/problem.yaml", "title: Echo");
    sandbox.unpack("packages/export/testdata", "== config.yaml\ntime: 3s\n== 1.in\na\n== 1.out\na");
    new(&sandbox, "q", "export").exits(0).says("for Echo: 3000 ms, 256 MB");
    sandbox.verify(&["q", "--program", "cat"]).gives("1 AC");
    std::fs::remove_file(sandbox.path("packages/export/testdata/config.yaml")).unwrap();
    new(&sandbox, "r", "export").exits(0).says("1000 ms, 256 MB").never_says("Left out");
    sandbox.verify(&["r", "--program", "cat"]).gives("1 AC").says("judged as hydro");
}

#[test]
fn hydros_stock_checkers_need_no_testlib() {
    let sandbox = packages();
    sandbox.write("packages/stock/config.yaml", "{checker_type: testlib, checker: wcmp}");
    for (name, output, answer) in [
        ("blank", "1\n\n2", "1\n2"),
        ("case", "Yes", "YES"),
        ("near", "1000000.5", "1000000"),
        ("order", "2 1", "1 2"),
        ("space", "1  2\n\n", "1 2"),
    ] {
        sandbox.write(format!("packages/stock/{name}.in"), output);
        sandbox.write(format!("packages/stock/{name}.out"), answer);
    }
    new(&sandbox, "p", "stock").exits(0);
    let manifest = sandbox.read("crates/p/Cargo.toml");
    for (checker, verdicts) in [
        ("wcmp", "blank AC, case WA, near WA, order WA, space AC"),
        ("lcmp", "blank WA, case WA, near WA, order WA, space AC"),
        ("fcmp", "blank WA, case WA, near WA, order WA, space WA"),
        ("uncmp", "blank AC, case WA, near WA, order AC, space AC"),
        ("nyesno", "blank AC, case AC, near WA, order WA, space AC"),
        ("rcmp6", "blank AC, case WA, near AC, order WA, space AC"),
        ("rncmp", "blank AC, case WA, near WA, order WA, space AC"),
    ] {
        sandbox.write("crates/p/Cargo.toml", manifest.replace("wcmp", checker));
        sandbox.verify(&["--program", "cat"]).gives(verdicts);
    }
}

#[test]
fn a_package_with_no_time_limit_gets_no_guess() {
    let sandbox = packages();
    std::fs::remove_file(sandbox.path("packages/legacy/.timelimit")).unwrap();
    new(&sandbox, "p", "legacy").exits(2).says("--time-limit-ms");
    assert_eq!(sandbox.list("crates"), ["io-util"]);
    let outcome = sandbox.xtask(&["new", "p", "--from=../packages/legacy", "--time-limit-ms=4000"]);
    outcome.exits(0).says("4000 ms");
}

#[test]
fn what_cannot_be_judged_is_refused_and_leaves_nothing() {
    let sandbox = packages();
    sandbox.write("packages/custom/problem.yaml", "type: submit-answer");
    let outcome = new(&sandbox, "p", "custom");
    outcome.exits(2).says("a submit-answer problem").says("cargo xtask import p");
    assert_eq!(sandbox.list("crates"), ["io-util"]);
    assert!(!sandbox.path("testdata").exists());
}
