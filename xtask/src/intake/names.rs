//! Chooses and checks the name of a new crate.

use crate::model;
use crate::workspace::{Workspace, layout};
use anyhow::{Result, bail, ensure};

const MAX_NAME: usize = 48;
/// Cargo or rustc refuses these names.
const RESERVED: &str = "alloc build core deps examples incremental proc-macro proc_macro std test";

/// Returns an unused crate name for any title. Other scripts are transliterated: Chinese to pinyin.
pub fn unused_name(workspace: &Workspace, title: &str) -> String {
    let mut slug = model::slug(&deunicode::deunicode_with_tofu(title, " "));
    if !slug.starts_with(char::is_alphabetic) {
        slug.insert_str(0, "problem-");
    }
    // The cut leaves room for a number.
    let slug = slug[..slug.len().min(MAX_NAME - 8)].trim_end_matches('-');
    let mut names =
        [slug.to_string()].into_iter().chain((2..).map(|number| format!("{slug}-{number}")));
    names.find(|name| check(workspace, name).is_ok()).expect("the names never end")
}

/// Fails if a new crate cannot have this name.
pub fn check(workspace: &Workspace, name: &str) -> Result<()> {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    ensure!(
        is_plain && name.starts_with(char::is_alphabetic) && name.len() <= MAX_NAME,
        "{name:?} cannot name a crate: use up to {MAX_NAME} ASCII letters, digits, `-` and `_`, with a letter first"
    );
    let lower = name.to_ascii_lowercase();
    if model::is_device(name)
        || RESERVED.split(' ').any(|word| word == lower)
        || xtask_bundler::is_reserved_word(name)
    {
        bail!("`{name}` is a reserved name; choose another");
    }
    let is_same =
        |other: &str| other.replace('_', "-").eq_ignore_ascii_case(&name.replace('_', "-"));
    let is_package = workspace.packages.iter().any(|package| is_same(&package.name));
    ensure!(
        !is_package && !layout::new_crate(&workspace.root, name).exists(),
        "`{name}` exists already"
    );
    Ok(())
}
