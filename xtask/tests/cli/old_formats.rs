//! Workspaces as earlier releases stored them. The fixtures must never change.

use crate::sandbox::Sandbox;

#[test]
fn version_1_still_works() {
    let sandbox = Sandbox::empty();
    sandbox.unpack("", include_str!("fixtures/version-1.txt"));
    sandbox
        .xtask(&["review", "--accept"])
        .exits(0)
        .says("Accepted testdata/halve/waiting.snap.new");

    let all = "answer AC, out AC, reviewed AC, stress-1 AC, waiting AC";
    sandbox.verify(&[]).exits(0).gives(all).says("halve: 一半 (Halve), judged as mine");
    for judge in ["default", "codeforces", "dmoj", "hydro", "kattis", "luogu", "pta"] {
        sandbox.verify(&["--judge", judge]).exits(0).gives(all);
    }
    sandbox.xtask(&["stress", "--runs", "20"]).exits(0);

    sandbox.replace("crates/tiny/src/lib.rs", "/ 2.0", "* 0.5");
    sandbox.xtask(&["bundle"]).exits(0).says("Bundled");
    assert_eq!(sandbox.read("crates/halve/src/main.rs").matches("// BEGIN").count(), 1);
    sandbox.verify(&[]).exits(0).gives(all);
}

#[test]
fn version_2_still_works() {
    let sandbox = Sandbox::empty();
    sandbox.unpack("", include_str!("fixtures/version-2.txt"));
    sandbox.xtask(&["review", "--accept"]).exits(0).says("Accepted testdata/pair/waiting.snap.new");
    let all = "reviewed AC, sample-1 AC, waiting AC";
    sandbox.verify(&["mine7"]).exits(0).gives(all).says("judged as mine, reading pair.in");

    sandbox.xtask(&["mark", "open", "b"]).exits(0);
    sandbox.replace("crates/tiny/src/lib.rs", "(n / 2,", "(n >> 1,");
    sandbox.xtask(&["test"]).exits(0).says("Bundled");
    assert_eq!(sandbox.read("crates/pair/src/main.rs").matches("// BEGIN").count(), 1);
    for judge in ["atcoder", "hydro", "library-checker"] {
        sandbox.verify(&["--judge", judge]).exits(0).gives(all);
    }
}

/// `init` of 0.1.0 wrote this one. Its accepted problem has a block whose variables were renamed.
#[test]
fn version_3_still_works() {
    let sandbox = Sandbox::empty();
    sandbox.unpack("", include_str!("fixtures/version-3.txt"));
    let main_rs = "crates/sum/src/main.rs";
    let submitted = sandbox.read(main_rs);
    assert!(submitted.contains("pub fn write_fmt(&mut self,a:Arguments)"));
    sandbox.verify(&[]).exits(0).gives("mine AC, sample-1 AC");

    sandbox.xtask(&["upgrade"]).exits(0);
    let version = format!("version = \"{}\"", env!("CARGO_PKG_VERSION"));
    assert!(sandbox.read(".xtask.toml").contains(&version));
    sandbox.xtask(&["bundle"]).exits(0);
    sandbox.verify(&[]).exits(0).gives("mine AC, sample-1 AC");
    assert_eq!(sandbox.read(main_rs), submitted);
}
