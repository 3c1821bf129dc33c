//! The working examples that a new main.rs and a new helper start as.

use super::{Role, Workspace, files, layout};
use anyhow::{Context, Result};
use camino::Utf8Path;

pub const MAIN_RS: &str = include_str!("main.rs.txt");

/// Returns the user's template of a main.rs for this judge, or else ours.
pub fn template(workspace: &Workspace, judge: &str) -> Result<String> {
    let paths = layout::templates(&workspace.root, judge);
    let Some(own) = paths.iter().find(|path| path.exists()) else { return Ok(MAIN_RS.into()) };
    String::from_utf8(files::read_text(own)?)
        .with_context(|| format!("{own} is not UTF-8 text; save it as that"))
}

/// Tells whether a helper is the example that nobody has fitted to its problem yet. If the example
/// happens to fit, its user says so by deleting the comment that calls it one.
pub fn is_still_example(source: &Utf8Path, role: Role) -> bool {
    let text = files::read_text(source).unwrap_or_default();
    let text = String::from_utf8_lossy(&text);
    text.contains("example") && bare_code(&text) == bare_code(helper(role))
}

/// Strips the comments, and the whitespace and commas that an editor's formatting changes.
fn bare_code(text: &str) -> String {
    let lines = text.lines().map(|line| line.split_once("//").map_or(line, |(code, _)| code));
    lines.flat_map(str::chars).filter(|&c| !c.is_whitespace() && c != ',').collect()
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TempWorkspace;

    #[test]
    fn a_helper_is_the_example_until_its_code_changes_or_its_comment_goes() {
        for (old, new, is_example) in [
            ("\n", "\r\n", true),
            ("    ", "\t", true),
            ("io.print(sum);", "io.print(\n    sum,\n); // To do", true),
            ("Solves the problem", "Finds the longest path", true),
            ("sum +=", "sum ^=", false),
            ("/// Replace this example, which prints the sum of n integers.", "", false),
        ] {
            let temp = TempWorkspace::new();
            let path = temp.write("reference.rs", helper(Role::Reference).replace(old, new));
            assert_eq!(is_still_example(&path, Role::Reference), is_example, "{new}");
        }
    }
}
