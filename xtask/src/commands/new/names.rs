//! Chooses and checks the name of a new crate.

use crate::build::source;
use crate::workspace::{ProblemConfig, Workspace, is_device, layout, slug};
use anyhow::{Result, bail, ensure};
use cargo_metadata::Package;

const MAX_NAME: usize = 48;

/// Finds the crate that the workspace has for this problem already, even if its table has a slip.
pub fn existing<'a>(workspace: &'a Workspace, config: &ProblemConfig) -> Option<&'a Package> {
    let profiles = &workspace.profiles;
    let id = config.url.as_ref().and_then(|url| profiles.problem_id(url, &config.title));
    let name = short_name(workspace, config);
    workspace.packages.iter().find(|package| {
        let [url, title] = ["url", "title"].map(|key| package.metadata["problem"][key].as_str());
        match (&name, url) {
            (Some(_), Some(url)) => profiles.problem_id(url, title.unwrap_or("")) == id,
            (Some(name), None) => package.name == name && title.is_some(),
            // Some judges show a whole contest at one address, so the title counts too.
            (None, url) => {
                url.map(page) == config.url.as_deref().map(page) && title == Some(&config.title)
            }
        }
    })
}

/// Strips from a URL what makes no difference to the page.
fn page(url: &str) -> &str {
    let place = url.split_once("://").map_or(url, |(_, place)| place);
    place.trim_start_matches("www.").trim_end_matches('/')
}

fn short_name(workspace: &Workspace, config: &ProblemConfig) -> Option<String> {
    Some(workspace.profiles.short_name(config.url.as_ref()?, &config.title)?.name)
}

/// Returns an unused crate name, from the problem's URL or else its title. Other scripts are
/// transliterated: Chinese to pinyin.
pub fn unused_name(workspace: &Workspace, config: &ProblemConfig) -> String {
    let words = short_name(workspace, config).unwrap_or(config.title.clone());
    let mut slug = slug(&deunicode::deunicode_with_tofu(&words, " "));
    if !slug.starts_with(char::is_alphabetic) {
        slug.insert_str(0, "problem-");
    }
    // The cut leaves room for a number.
    let slug = slug[..slug.len().min(MAX_NAME - 8)].trim_end_matches('-');
    let mut names =
        [slug.to_string()].into_iter().chain((2..).map(|number| format!("{slug}-{number}")));
    names.find(|name| check(workspace, name).is_ok()).expect("the names never end")
}

/// Tells whether a text has the form of a crate's name.
pub fn is_plain(name: &str) -> bool {
    name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        && name.starts_with(char::is_alphabetic)
        && name.len() <= MAX_NAME
}

/// Fails if a plain name is reserved or taken.
pub fn check(workspace: &Workspace, name: &str) -> Result<()> {
    if is_device(name) || source::is_reserved_name(name) {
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
