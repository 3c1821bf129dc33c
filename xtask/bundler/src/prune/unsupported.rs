//! Rejects live code that cannot be bundled, and says what to do instead.

use super::live_set::LiveSet;
use crate::graph::crates::{Crate, SOLUTION, Unbundleable};
use crate::graph::item::{ItemId, ItemKind};
use crate::graph::tree::ItemTree;
use crate::lex::tokens::{Cursor, Token};
use anyhow::{Result, bail};

/// Fails if a live item, or the crate that it declares, cannot be bundled. The error names the
/// library that uses the crate, and the features that may have brought it in.
pub fn ensure_bundleable(tree: &ItemTree, live: &LiveSet, id: ItemId) -> Result<()> {
    let item = &tree.items[id];
    let (krate, cause) = if item.module != SOLUTION {
        (tree.crate_of(id), find_unsupported(&item.tokens))
    } else if let ItemKind::Module(root) = item.kind {
        (root, tree.crates[root].unbundleable.clone())
    } else {
        return Ok(());
    };
    let Some(cause) = cause else { return Ok(()) };
    let package = &tree.crates[krate].package;
    let message =
        format!("uses a dependency that cannot be bundled: `{package}` {}", explain(&cause));

    let mut users = live.reference_chain(id).map(|referrer| tree.crate_of(referrer));
    let Some(user) = users.find(|&user| user != krate && user != SOLUTION) else {
        bail!("the solution {message}");
    };
    let Crate { package: user, features, .. } = &tree.crates[user];
    let features: Vec<&str> =
        features.iter().map(String::as_str).filter(|&name| name != "default").collect();
    if features.is_empty() || matches!(cause, Unbundleable::SystemRandomness) {
        bail!("{user} {message}");
    }
    bail!(
        "{user} {message}, or turn off the feature of {user} that needs it: {}",
        features.join(", ")
    )
}

/// Returns the first construct in a library's item that cannot work in a single file.
fn find_unsupported(tokens: &[Token]) -> Option<Unbundleable> {
    Cursor::each(tokens).find_map(|at| match at.text() {
        "mod" if at.after(2) == ";" => Some(Unbundleable::ModuleFromMacro),
        name @ ("include" | "include_str" | "include_bytes") if at.is_macro_call() => {
            Some(Unbundleable::NeedsBuild(name.into()))
        }
        "env" if at.after(3).starts_with("\"CARGO_") => {
            Some(Unbundleable::NeedsBuild("env".into()))
        }
        _ => None,
    })
}

/// Returns the cause and the advice, worded to follow the package's name.
fn explain(cause: &Unbundleable) -> String {
    let copy_it = "put what you need of it in ordinary modules of a library of your own";
    match cause {
        Unbundleable::Unavailable(why) => {
            format!("cannot be had: {}; make `cargo fetch` work first", why.trim_end())
        }
        Unbundleable::ProceduralMacro => {
            "is a procedural macro or no library; use macro_rules! or write the code out".into()
        }
        Unbundleable::SystemRandomness => {
            "is written for each system and processor; for random numbers, `fastrand` fits".into()
        }
        Unbundleable::Unreadable(why) => {
            format!("cannot be read: {why}; mend that, or do without it")
        }
        Unbundleable::NeedsBuild(name) => {
            format!("calls `{name}!`, and a judge has only main.rs; {copy_it}")
        }
        Unbundleable::ModuleFromMacro => format!("has a `mod x;` in a macro; {copy_it}"),
    }
}
