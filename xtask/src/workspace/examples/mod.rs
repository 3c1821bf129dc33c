//! The working examples that a new main.rs and a new helper start as.

use super::{Problem, Role, Workspace, files, helpers, layout};
use anyhow::{Context, Result};

pub const MAIN_RS: &str = include_str!("main.rs.txt");

/// Returns the user's template of a main.rs for this judge, or else ours.
pub fn template(workspace: &Workspace, judge: &str) -> Result<String> {
    let paths = layout::templates(&workspace.root, judge);
    let Some(own) = paths.iter().find(|path| path.exists()) else { return Ok(MAIN_RS.into()) };
    String::from_utf8(files::read_text(own)?).with_context(|| format!("{own} is not UTF-8 text"))
}

/// Tells whether the problem's helper is the example that nobody has fitted to it yet.
pub fn is_still_example(problem: &Problem, role: Role) -> bool {
    let Some(found) = helpers::find(problem, role) else { return false };
    files::read_text(&found.source).is_ok_and(|text| text == helper(role).as_bytes())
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
