//! The copy of `io-util` in a workspace that `init` made, and its upgrade.

use crate::workspace::receipt::{self, Receipt};
use crate::workspace::{files, layout};
use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use std::collections::{BTreeMap, BTreeSet};
use xtask_runner::interrupt;

/// The name and the text of each file in `io-util`'s `src`, from `build.rs`.
const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/io_util.rs"));
/// A workspace does not get the tests that this declares.
const TESTS: &str = "\n#[cfg(test)]\nmod tests;\n";

/// Returns this xtask's `io-util`: each file's path in the crate, and its text.
pub fn io_util() -> BTreeMap<String, String> {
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

/// Writes or removes each file that differs between the workspace's version and this one, and
/// returns how many. If the user has edited any of those, it changes nothing.
pub fn upgrade(root: &Utf8Path) -> Result<usize> {
    let old = Receipt::read(root)?
        .context("`xtask init` did not make this workspace; upgrade a clone with git")?;
    let texts = io_util();
    let new = Receipt::of(&texts);
    let dir = layout::io_util(root);
    let mut outdated = Vec::new();
    let mut conflicts = Vec::new();
    for path in BTreeSet::from_iter(old.io_util.keys().chain(new.io_util.keys())) {
        let file = dir.join(path);
        let text = file.exists().then(|| files::read_text(&file)).transpose()?;
        let current = text.map(|text| receipt::digest(&text));
        let before = old.io_util.get(path);
        let after = new.io_util.get(path);
        if current.as_ref() == after {
            continue;
        }
        if current.is_none() || current.as_ref() == before {
            outdated.push(path);
        } else if before != after {
            conflicts.push(file.into_string());
        }
    }
    ensure!(
        conflicts.is_empty(),
        "nothing was upgraded, since both you and the new version have changed:\n  {}\n\
         move each away, upgrade again, and then redo your edits",
        conflicts.join("\n  ")
    );

    let _guard = interrupt::defer();
    for &path in &outdated {
        match texts.get(path) {
            Some(text) => files::write(&dir.join(path), text.as_bytes())?,
            None => files::remove(&dir.join(path))?,
        }
    }
    files::write(&layout::receipt(root), new.render().as_bytes())?;
    Ok(outdated.len())
}
