use crate::sandbox::Sandbox;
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
fn every_naming_scheme_pairs_up() {
    let pairs = [
        ("game001.in", "game001.out"),
        ("1.in", "1.ans"),
        ("2.IN.txt", "2.OUT"),
        ("input3.txt", "OUTPUT3.TXT"),
        ("data/sample/1.in", "data/sample/1.ans"),
        ("data/secret/1.in", "data/secret/1.ans"),
        ("name.1.in", "name.1.out"),
        ("in/4.txt", "out/4.txt"),
        ("GBK!.in", "GBK!.out"),
    ];
    let litter = [
        "__MACOSX/top/._1.in",
        "top/.DS_Store",
        "top/._1.ans",
        "top/lone.in",
        "top/both.in",
        "top/both.out",
        "top/both.ans",
    ];
    let mut files: Vec<(String, &str)> = pairs
        .iter()
        .flat_map(|&(a, b)| [(format!("top/{a}"), a), (format!("top/{b}"), a)])
        .collect();
    files.extend(litter.map(|name| (name.into(), "litter")));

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
        outcome.exits(0).says("9 cases").says("Unpaired top/lone.in").says("Unpaired top/both.out");
        assert!(!outcome.text.contains("MACOSX") && !outcome.text.contains("DS_Store"));
        let mut names =
            vec!["1", "2", "3", "4", "data-sample-1", "data-secret-1", "game001", "name.1"];
        names.insert(if chinese == "gbk" { 7 } else { 8 }, chinese);
        sandbox.verify(&["--program", "cat"]).gives(&(names.join(" AC, ") + " AC"));
        import().exits(0).says("0 cases into testdata/p; 9 already");
        assert_eq!(sandbox.list("testdata/p").len(), 18);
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
