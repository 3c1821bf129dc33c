use crate::sandbox::{Sandbox, eventually, run};
use std::io::{Cursor, Write};

pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(contents.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn patched(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    while let Some(at) = bytes.windows(old.len()).position(|window| window == old) {
        bytes[at..at + new.len()].copy_from_slice(new);
    }
    bytes
}

#[test]
fn a_folder_or_a_zip_gives_its_cases() {
    let pairs = [("1.in", "1.ans"), ("big/in/2.txt", "big/out/2.txt"), ("GBK!.in", "GBK!.out")];
    let others = ["__MACOSX/top/._1.in", "top/.DS_Store", "top/._1.ans", "top/lone.in"];
    let mut files: Vec<(String, &str)> = pairs
        .iter()
        .flat_map(|&(a, b)| [(format!("top/{a}"), a), (format!("top/{b}"), a)])
        .collect();
    files.extend(others.map(|name| (name.into(), "other")));

    for (source, chinese) in [("data.zip", "测试"), ("data", "gbk")] {
        let sandbox = Sandbox::with("");
        let archive =
            zip(&files.iter().map(|(name, text)| (name.as_str(), *text)).collect::<Vec<_>>());
        sandbox.write(
            "crates/io-util/data.zip",
            patched(archive, b"top/GBK!", b"top/\xb2\xe2\xca\xd4"),
        );
        files
            .iter()
            .for_each(|(name, text)| sandbox.write(format!("crates/io-util/data/{name}"), text));
        let import = || sandbox.xtask(&["import", "p", &format!("io-util/{source}")]);

        let outcome = import();
        outcome.exits(0).says("3 cases").says("Unpaired top/lone.in");
        assert!(!outcome.text.contains("MACOSX") && !outcome.text.contains("DS_Store"));
        sandbox.verify(&["--program", "cat"]).gives(&format!("1 AC, big-2 AC, {chinese} AC"));
        import().exits(0).says("0 cases into testdata/p; 3 already");
        assert_eq!(sandbox.list("testdata/p").len(), 6);
    }
}

#[test]
fn nothing_is_overwritten_and_nothing_escapes() {
    let sandbox = Sandbox::with("");
    sandbox.case("1", "mine", "mine");
    sandbox.write(
        "a.zip",
        zip(&[
            ("1.in", "a"),
            ("1.out", "b"),
            ("../../x.in", ""),
            ("../../x.out", ""),
            ("/abs.in", ""),
            ("/abs.out", ""),
        ]),
    );
    for _ in 0..2 {
        sandbox.xtask(&["import", "p", "../a.zip"]).exits(0).says("Unpaired ../../x.in");
        assert_eq!(
            sandbox.list("testdata/p"),
            ["1-2.ans", "1-2.in", "1.ans", "1.in", "abs.ans", "abs.in"]
        );
    }
    assert_eq!(
        [sandbox.read("testdata/p/1.in"), sandbox.read("testdata/p/1-2.ans")],
        ["mine", "b"]
    );
    assert_eq!(sandbox.list("testdata"), ["p"]);
}

#[test]
fn a_failed_import_leaves_nothing() {
    let sandbox = Sandbox::with("");
    std::fs::remove_dir(sandbox.path("testdata/p")).unwrap();
    let long = "x".repeat(0x7654);
    let archive = zip(&[("1.in", "a"), ("1.out", "b"), ("2.in", "c"), ("2.out", &long)]);
    let claiming =
        |size: u32| patched(archive.clone(), &0x7654u32.to_le_bytes(), &size.to_le_bytes());
    for (bytes, cause) in [
        (claiming(2 << 30), "the limit is 1 GiB"),
        (claiming(9), "cannot read \"2.out\""),
        (archive[..60].to_vec(), "neither a folder nor a zip"),
        (zip(&[("readme.txt", "")]), "no input with exactly one answer"),
    ] {
        sandbox.write("a.zip", bytes);
        sandbox
            .xtask(&["import", "p", "../a.zip"])
            .exits(2)
            .says("nothing was imported")
            .says(cause);
        assert!(sandbox.list("testdata").is_empty());
    }
}

#[test]
fn two_files_of_one_name_in_a_zip_are_not_imported() {
    let sandbox = Sandbox::with("");
    let archive = zip(&[("9.in", "one"), ("9.IN", "other"), ("9.out", "")]);
    sandbox.write("a.zip", patched(archive, b"9.IN", b"9.in"));
    sandbox.xtask(&["import", "p", "../a.zip"]).exits(2).says("Unpaired 9.in");
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_only_inside_the_data() {
    let sandbox = Sandbox::with("");
    let files = [("raw/text", "one"), ("1.ans", "one"), ("2.ans", "two"), ("3.ans", "three")];
    let links =
        [("1.in", "via"), ("via", "raw/../raw/text"), ("2.in", "../Cargo.toml"), ("3.in", "3.in")];
    let mut archive = zip::ZipWriter::new_append(Cursor::new(zip(&files))).unwrap();
    files.iter().for_each(|(name, text)| sandbox.write(format!("data/{name}"), text));
    for (name, target) in links {
        archive.add_symlink(name, target, zip::write::SimpleFileOptions::default()).unwrap();
        std::os::unix::fs::symlink(target, sandbox.path("data").join(name)).unwrap();
    }
    sandbox.write("data.zip", archive.finish().unwrap().into_inner());
    for source in ["../data", "../data.zip"] {
        std::fs::remove_dir_all(sandbox.path("testdata/p")).unwrap();
        sandbox
            .xtask(&["import", "p", source])
            .exits(0)
            .says("Unpaired 2.in")
            .says("Unpaired 3.in");
        sandbox.verify(&["--program", "cat"]).gives("1 AC");
    }
}

#[test]
fn an_input_is_stored_once_with_one_answer() {
    let sandbox = Sandbox::with("");
    sandbox.write("testdata/p/bare.in", "1\n");
    sandbox.case("same", "2\r\n", "two\r\n");
    sandbox.case("blank-line", "1\n\n", "other");
    sandbox.case("differs", "3\n", "three\n");
    sandbox.write("testdata/p/d.ans", "four");
    let files = [
        ("a.in", "1"),
        ("a.out", "one"),
        ("b.in", "2"),
        ("b.out", "two"),
        ("c.in", "3"),
        ("c.out", "drei"),
        ("d.in", "4"),
        ("d.out", "four"),
    ];
    sandbox.write("a.zip", zip(&files));
    sandbox
        .xtask(&["import", "p", "../a.zip"])
        .exits(1)
        .says("c is not stored: case differs has the same input and a different answer")
        .says("1 case into testdata/p; 1 already there; 1 answer for inputs that had none");
    let stored = [
        "bare.ans",
        "bare.in",
        "blank-line.ans",
        "blank-line.in",
        "d.ans",
        "d.in",
        "differs.ans",
        "differs.in",
        "same.ans",
        "same.in",
    ];
    assert_eq!(sandbox.list("testdata/p"), stored);
    assert_eq!(
        [sandbox.read("testdata/p/bare.ans"), sandbox.read("testdata/p/differs.ans")],
        ["one", "three\n"]
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn after_an_interruption_the_same_import_gives_the_clean_result() {
    const CASES: usize = 1000;
    let sandbox = Sandbox::with("");
    for number in 0..CASES {
        sandbox.write(format!("data/{number}.in"), number.to_string());
        sandbox.write(format!("data/{number}.ans"), number.to_string());
    }
    for signal in ["-INT", "-KILL"] {
        let mut command = sandbox.xtask_command(&["import", "p", "../data"]);
        let mut import = command.stdout(std::process::Stdio::null()).spawn().unwrap();
        eventually("a file arrives", || sandbox.path("testdata/p/0.in").exists());
        run(&mut sandbox.command("sh", &["-c", &format!("kill {signal} {}", import.id())]));
        import.wait().unwrap();
        assert!(signal == "-KILL" || sandbox.list("testdata/p") == sandbox.list("data"));

        sandbox.xtask(&["import", "p", "../data"]).exits(0);
        assert!(sandbox.list("testdata/p") == sandbox.list("data"));
        std::fs::remove_dir_all(sandbox.path("testdata/p")).unwrap();
    }
}
