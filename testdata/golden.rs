//! Runs every golden, so that `cargo test` covers them.

#[test]
fn every_case_passes() {
    let output =
        std::process::Command::new(env!("CARGO_BIN_EXE_xtask")).arg("verify").output().unwrap();
    let report = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&report));
}
