//! Gives a problem a working example of a helper, to start from.

use crate::workspace::{Problem, Role, files, helpers, layout};
use anyhow::Result;
use camino::Utf8PathBuf;

#[derive(Debug)]
pub enum AddedHelper {
    Created(Utf8PathBuf),
    /// The problem has such a helper already.
    Exists(Utf8PathBuf),
}

/// Writes the example for this role, unless the problem has such a helper already.
pub fn add_example(problem: &Problem, role: Role) -> Result<AddedHelper> {
    if let Some(helper) = helpers::find(problem, role) {
        return Ok(AddedHelper::Exists(helper.source));
    }
    let path = layout::helper(problem, role);
    let is_new = files::create(&path, example(role).as_bytes())?;
    Ok(if is_new { AddedHelper::Created(path) } else { AddedHelper::Exists(path) })
}

/// Tells whether the problem's helper is the example that nobody has fitted to it yet.
pub fn is_still_example(problem: &Problem, role: Role) -> bool {
    let text = helpers::find(problem, role).and_then(|it| files::read_text(&it.source).ok());
    text.is_some_and(|text| text == example(role).as_bytes())
}

fn example(role: Role) -> String {
    let example = match role {
        Role::Reference => include_str!("reference.rs.txt"),
        Role::Generator => include_str!("generator.rs.txt"),
        Role::Validator => include_str!("validator.rs.txt"),
        Role::Checker => include_str!("checker.rs.txt"),
        Role::Interactor => include_str!("interactor.rs.txt"),
    };
    example.replace("\r\n", "\n")
}
