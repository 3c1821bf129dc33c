//! The working examples that a new main.rs and a new helper start as.

use super::{Role, Workspace, files, layout};
use anyhow::{Context, Result};
use camino::Utf8Path;

pub const MAIN_RS: &str = include_str!("main.rs.txt");

/// Returns the user's template of a main.rs for this judge, or else ours.
pub fn template(workspace: &Workspace, judge: &str) -> Result<String> {
    let paths = layout::templates(&workspace.root, judge);
    let Some(own) = paths.iter().find(|path| path.exists()) else { return Ok(MAIN_RS.into()) };
    String::from_utf8(files::read_text(own)?).with_context(|| format!("{own} is not UTF-8 text"))
}

/// Tells whether a helper is the example that nobody has fitted to its problem yet. An editor that
/// formats it on saving changes only whitespace and commas.
pub fn is_still_example(source: &Utf8Path, role: Role) -> bool {
    let unformatted = |mut text: Vec<u8>| {
        text.retain(|byte| !byte.is_ascii_whitespace() && *byte != b',');
        text
    };
    files::read_text(source).is_ok_and(|text| unformatted(text) == unformatted(helper(role).into()))
}

pub fn helper(role: Role) -> &'static str {
    match role {
        Role::Reference => include_str!("reference.rs.txt"),
        Role::Generator => include_str!("generator.rs.txt"),
        Role::Validator => include_str!("validator.rs.txt"),
        Role::Checker => include_str!("checker.rs.txt"),
        Role::Interactor => include_str!("interactor.rs.txt"),
    }
}
