//! Refusals, from whole packages. `tests/cli/packages.rs` has the problems that are made of them.

use super::read;
use crate::testing::TempWorkspace;

/// Returns the error for a folder of the fixture, once one of its files has this text.
fn refusal(folder: &str, file: &str, text: &str) -> String {
    let temp = TempWorkspace::new();
    let fixture = include_str!("../../tests/cli/fixtures/packages.txt").replace('\r', "");
    for part in format!("\n{fixture}").split("\n== ").skip(1) {
        let (path, text) = part.split_once('\n').unwrap_or((part, ""));
        temp.write(path, text);
    }
    temp.write(file, text);
    let package = read(&temp.workspace, "p", None, &temp.workspace.root.join(folder));
    format!("{:#}", package.unwrap_err())
}

#[test]
fn what_cannot_be_judged_is_refused_by_name_in_one_line() {
    let doubled = |at: usize| format!("a{}: &a{0} [*a{at}, *a{at}]\n", at + 1);
    let dotted =
        format!("a = {}1{}", format!("{{{}a = ", "a.".repeat(69)).repeat(70), "}".repeat(70));
    let aliases = "a0: &a0 x\n".to_string() + &(0..40).map(doubled).collect::<String>();
    for (file, text, cause) in [
        ("custom/problem.yaml", "type: [interactive, multi-pass]", "a multi-pass problem"),
        ("custom/problem.yaml", "type: submit-answer", "a submit-answer problem"),
        ("custom/problem.yaml", "limits: {memory: -1}", "its memory is -1"),
        ("custom/problem.yaml", "name: [", "cannot read problem.yaml"),
        ("custom/data/secret/a.yaml", "output_validator_args: [far]", "different flags"),
        ("talk/output_validators/second.py", "", "several output validators"),
        ("polygon/problem.xml", "<problem><judging run-count='2'/></problem>", "multi-pass"),
        ("polygon/problem.xml", &"<a>".repeat(100_000), "nested more than 100 deep"),
        ("custom/problem.yaml", &"- ".repeat(100_000), "nested more than 100 deep"),
        ("custom/problem.yaml", &"#".repeat(5 << 20), "problem.yaml is over 4 MiB"),
        ("custom/problem.yaml", &aliases, "its aliases expand to more than 4 MiB"),
        ("hydro/config.yaml", &aliases, "its aliases expand to more than 4 MiB"),
        ("hydro/config.yaml", "type: communication", "its type is communication"),
        ("hydro/config.yaml", "checker_type: lemon", "its checker_type is lemon"),
        (
            "hydro/config.yaml",
            "{checker_type: testlib, checker: pointscmp}",
            "its checker, pointscmp",
        ),
        (
            "polygon/files/check.c",
            "#include \"../tests/01\"",
            "includes ../tests/01, which is above",
        ),
        ("hydro/config.yaml", "cases: [{input: 9.in}]", "its 9.in is not in it"),
        ("yosupo/sum/p/info.toml", "[[tests]]\nnumber = 3", "python3 generate.py"),
        ("yosupo/sum/p/info.toml", &format!("a = {}", "[".repeat(100_000)), "at line 1"),
        ("yosupo/sum/p/info.toml", &dotted, "nested more than 100 deep"),
        ("other/notes.txt", "", "none of problem.yaml (kattis), problem.xml"),
    ] {
        let error = refusal(file.split('/').next().unwrap(), file, text);
        assert!(error.contains(cause) && error.lines().count() == 1, "{error}");
    }
    assert!(refusal("", "notes.txt", "").contains("several problems"));
}
