//! The committed main.rs files, and programs that use `Io`, as a judge gets them.

use crate::bundle::MAIN;
use crate::sandbox::{Sandbox, repository, run, tutorials};
use std::fs;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

const EDITIONS: [&str; 4] = ["2015", "2018", "2021", "2024"];

/// Compiles a problem's main.rs into `folder`, and asserts that rustc has nothing to say.
fn compile(rustc: &str, flags: &[&str], problem: &str, folder: &Path) -> PathBuf {
    let main_rs = repository().join(format!("crates/{problem}/src/main.rs"));
    fs::copy(main_rs, folder.join("main.rs")).unwrap();
    let mut command = Command::new(rustc);
    command.args(flags).args(["-Funsafe-code", "main.rs"]).current_dir(folder);
    assert_eq!(run(&mut command).exits(0).text, "", "{problem} with {flags:?}");
    folder.join("main").with_extension(std::env::consts::EXE_EXTENSION)
}

fn passes_its_cases(problem: &str, binary: &Path) {
    let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
    run(xtask.args(["verify", problem, "--program"]).arg(binary)).exits(0);
}

fn start(command: &mut Command) -> Child {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The status, stdout and stderr. With `stays_open`, the input never ends, as at a terminal.
fn feed(binary: &Path, input: impl Read, stays_open: bool) -> (i32, String, String) {
    finish(start(&mut Command::new(binary)), input, stays_open)
}

fn finish(mut child: Child, mut input: impl Read, stays_open: bool) -> (i32, String, String) {
    let mut stdin = child.stdin.take().unwrap();
    io::copy(&mut input, &mut stdin).ok();
    let _open = stays_open.then_some(stdin);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn every_edition_takes_them_without_a_warning() {
    for problem in tutorials() {
        let folder = tempfile::tempdir().unwrap();
        for edition in &EDITIONS[1..] {
            compile("rustc", &["--edition", edition, "--emit=metadata"], &problem, folder.path());
        }
        // The golden test runs it in its judge's edition.
        let binary = compile("rustc", &["--edition", EDITIONS[0], "-O"], &problem, folder.path());
        passes_its_cases(&problem, &binary);
        takes_dirty_input_and_refuses_bad_input(&problem, &binary);
    }
    io_reads_and_prints_every_type("rustc", &EDITIONS);
}

#[test]
#[ignore = "needs OLD_RUSTC, the path of Rust 1.63"]
fn they_pass_their_cases_in_every_edition_of_the_oldest_compiler_and_the_newest() {
    let old_rustc = std::env::var("OLD_RUSTC").unwrap();
    for (rustc, editions) in [(old_rustc.as_str(), &EDITIONS[..3]), ("rustc", &EDITIONS)] {
        for problem in tutorials() {
            for edition in editions {
                let folder = tempfile::tempdir().unwrap();
                let binary = compile(rustc, &["--edition", edition, "-O"], &problem, folder.path());
                passes_its_cases(&problem, &binary);
            }
        }
        io_reads_and_prints_every_type(rustc, editions);
    }
}

fn takes_dirty_input_and_refuses_bad_input(problem: &str, binary: &Path) {
    let files = fs::read_dir(repository().join("testdata").join(problem))
        .unwrap()
        .map(|it| it.unwrap().path());
    let first = files.filter(|it| it.extension().is_some_and(|it| it == "in")).min().unwrap();
    let clean = fs::read_to_string(first).unwrap();
    let answered = feed(binary, clean.as_bytes(), true);
    assert!(
        matches!(&answered, (0, out, err) if !out.is_empty() && err.is_empty()),
        "{answered:?}"
    );

    let mut forms =
        vec![format!("\u{feff}{clean}"), format!("{clean}\x1a"), format!("\n \n{clean}")];
    forms.extend([
        clean.trim_end().into(),
        clean.trim_end().to_string() + "\x1a",
        clean.to_uppercase(),
        clean.to_lowercase(),
    ]);
    forms.extend(["\r\n", "\r", "\n\n\n", " \t\n\u{3000}"].map(|end| clean.replace('\n', end)));
    forms.extend(["\t", "\u{a0}", "\u{3000}", "   "].map(|space| clean.replace(' ', space)));
    for form in forms {
        assert_eq!(feed(binary, form.as_bytes(), false), answered, "{form:?}");
    }
    let (status, out, err) = feed(binary, format!("{clean}7 more").as_bytes(), false);
    assert!((status, out) == (0, answered.1) && err.starts_with("warning: line "), "{err}");

    let utf16: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let bad: [(&mut dyn Read, &str); 8] = [
        (&mut io::empty(), "the end of input"),
        (&mut clean.split_inclusive('\n').next().unwrap().as_bytes(), "the end of input"),
        (&mut "what?".as_bytes(), "\"what?\""),
        (&mut &utf16[..], "found UTF-16"),
        (&mut &b"\x89PNG\r\n\x1a\n"[..], "expected UTF-8"),
        (&mut io::repeat(0), "64 MiB"),
        (&mut io::repeat(b'2'), "64 MiB"),
        (&mut io::repeat(b'\n'), "64 MiB"),
    ];
    for (input, cause) in bad {
        let (status, out, err) = feed(binary, input, false);
        assert_eq!((status, out.as_str(), err.lines().count()), (1, "", 1), "{problem}: {err}");
        assert!(err.starts_with("error: line ") && err.contains(cause), "{problem}: {err}");
    }
}

/// A program that uses `Io`, bundled with only what it needs.
struct Program(Sandbox);

impl Program {
    fn bundle(source: &str) -> Self {
        let sandbox = Sandbox::with(source);
        let bundled = sandbox.xtask(&["bundle"]);
        assert!(!bundled.exits(0).text.contains("Warning"), "{}", bundled.text);
        Self(sandbox)
    }

    fn named(name: &str) -> Self {
        let path = repository().join(format!("crates/io-util/tests/programs/{name}.rs"));
        Self::bundle(&fs::read_to_string(path).unwrap())
    }

    fn compile(&self, rustc: &str, flags: &[&str]) -> &Self {
        let mut command = Command::new(rustc);
        command.args(flags).arg("main.rs").current_dir(self.0.path("crates/p/src"));
        assert_eq!(run(&mut command).exits(0).text, "", "with {flags:?}");
        self
    }

    fn start(&self, args: &[&str]) -> Child {
        start(
            Command::new(self.0.path("crates/p/src/main")).args(args).current_dir(self.0.path("")),
        )
    }

    fn feed(&self, args: &[&str], input: &str) -> (i32, String, String) {
        finish(self.start(args), input.as_bytes(), false)
    }
}

fn answered(output: &str) -> (i32, String, String) {
    (0, output.into(), String::new())
}

fn io_reads_and_prints_every_type(rustc: &str, editions: &[&str]) {
    let input = "\u{feff}one two 中 2.50\r\n340282366920938463463374607431768211455 -128 127 +0 0 0\r\n\
        1 -2 3 4\t9\u{3000}1 5\r\n#.#\r\nab\r\ncd\r\n\r\n  the  rest \r\n\x1a";
    let output = "one wo 中 2.5 true\n340282366920938463463374607431768211455 -128 127 0 0 0\n\
        0 1 2 3\n\n(1,-2) (3,4) 8 0 4\nCase #1: #.# 99 100 the  rest\n\n";
    let program = Program::named("habits");
    for edition in editions {
        program.compile(rustc, &["--edition", edition]);
        assert_eq!(program.feed(&["echo"], input), answered(output));
        assert_eq!(program.feed(&["iterators"], "ab c"), answered("2 1\n97 98\n99\nab\nc\n"));
        assert_eq!(program.feed(&["double"], "4 0 5"), answered("8\n0\n"));
    }
}

#[test]
fn on_pta_a_solution_with_io_has_5000_bytes_of_its_own() {
    let own = "fn main() {
        let mut io = io_util::Io::new();
        let n = io.read();
        let values: Vec<i64> = io.vec(n);
        io.print(&values);
        writeln!(io, \"{:.1}\", values[0] as f64 / 2.0);
    }\n";
    let with_size = |size: usize| format!("{own}//{}\n", "-".repeat(size - own.len() - 3));
    let sandbox = Sandbox::with(&with_size(5000));
    sandbox.set("judge", "'pta'");
    sandbox.case("a", "2\n5 -6\n", "5 -6\n2.5\n");
    sandbox.xtask(&["bundle"]).exits(0).never_says("Warning");
    assert!(sandbox.read(MAIN).starts_with(&with_size(5000)));
    sandbox.verify(&[]).exits(0);

    sandbox.write(MAIN, with_size(10_000));
    sandbox.xtask(&["bundle"]).exits(0).says("pta would refuse").says("`Scanner`");
    sandbox.xtask(&["verify"]).exits(1).says("the judge takes 16000").says("`Scanner`");
}

#[test]
fn the_example_of_io_runs() {
    let program = Program::named("example");
    // It reads two values only to show how.
    program.compile("rustc", &["--edition", "2021", "-A", "unused-variables"]);
    let input = "2\n2 1\n5 -6\n.#\n#.\n1 2\n1 6\n7\n#\n";
    assert_eq!(program.feed(&[], input), answered("5 -6\n0.333333333\n7\n2.000000000\n"));
}

#[test]
fn writeln_needs_no_other_use_of_io() {
    let program = Program::bundle("fn main() { writeln!(io_util::Io::new(), \"{}\", 7); }\n");
    assert_eq!(program.compile("rustc", &[]).feed(&[], ""), answered("7\n"));
}

#[test]
fn io_loses_no_output_and_explains_each_failure() {
    let program = Program::named("habits");
    program.compile("rustc", &["--edition", "2021"]);
    let source = program.0.read("crates/p/src/main.rs");
    let line_of = |code| 1 + source.lines().position(|line| line.contains(code)).unwrap();
    for mode in ["double", "thread"] {
        assert_eq!(program.feed(&[mode], "1 2"), answered("2\n4\n"));
        assert_eq!(program.feed(&[mode], "1 0 2\n"), answered("2\n0\n"));
        let (status, out, err) = program.feed(&[mode], "1 -1 2\n");
        assert!((status, &*out) == (101, "2\n-2\n") && err.contains("as asked"), "{out}{err}");
    }
    for (input, printed, error, code) in [
        ("1\n 2x\n", "2\n", "line 2, column 2: expected i64, found \"2x\"", "i64 = io.read()"),
        ("-2 0\n", "-4\n", "line 1, column 4: expected an index from 1, found \"0\"", "usize::MAX"),
        ("-2 1", "-4\n", "line 1, column 5: expected usize, found the end of input", "usize::MAX"),
    ] {
        let (status, out, err) = program.feed(&["double"], input);
        assert_eq!((status, &*out, err.lines().count()), (1, printed, 1), "{err}");
        let start = format!("error: {error} (read at main.rs:{}:", line_of(code));
        assert!(err.starts_with(&start), "{err}");
    }

    let mut child = program.start(&["double"]);
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for n in 1..4 {
        writeln!(child.stdin.as_mut().unwrap(), "{n}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), (2 * n).to_string());
    }
    drop(answers);
    let (status, _, err) = finish(child, &b"4\n"[..], false);
    assert_eq!((status, err.lines().count()), (1, 1), "{err}");
    assert!(err.starts_with("error: cannot write the output: "), "{err}");

    program.0.write("a.in", "3 0 ");
    assert_eq!(program.feed(&["files", "a.in", "-"], ""), answered("6\n0\n"));
    assert_eq!(program.feed(&["files", "a.in", "a.out"], ""), answered(""));
    let (status, _, err) = program.feed(&["files", "missing.in", "a.out"], "");
    assert!(status == 1 && err.starts_with("error: cannot open missing.in: "), "{err}");
    assert_eq!(program.0.read("a.out"), "6\n0\n");
}
