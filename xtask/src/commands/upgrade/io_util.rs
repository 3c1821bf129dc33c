//! The copy of `io-util` that this xtask carries, for `init` and `upgrade` to write.

use std::collections::BTreeMap;

/// The name and the text of each file in `io-util`'s `src`, from `build.rs`.
const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/io_util.rs"));
/// A workspace does not get the tests that this declares.
const TESTS: &str = "\n#[cfg(test)]\nmod tests;\n";

/// Returns this xtask's `io-util`: each file's path in the crate, and its text.
pub fn files() -> BTreeMap<String, String> {
    let mut files = BTreeMap::from([
        ("Cargo.toml".into(), include_str!("io-util.toml").into()),
        // With another style, `cargo fmt` would edit every file.
        (
            ".rustfmt.toml".into(),
            "style_edition = \"2024\"\nuse_small_heuristics = \"Max\"\n".into(),
        ),
    ]);
    for (name, text) in SOURCES {
        files.insert(format!("src/{name}"), text.replace("\r\n", "\n").replace(TESTS, ""));
    }
    files
}
