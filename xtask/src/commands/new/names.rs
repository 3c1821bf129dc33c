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
                let is_same_title = title.is_some_and(|title| {
                    title == config.title
                        || url.is_some() && is_guessed_title(workspace, &package.name, url, title)
                });
                url.map(page) == config.url.as_deref().map(page) && is_same_title
            }
        }
    })
}

/// Tells whether two tables have addresses of one problem.
pub fn is_same_problem(workspace: &Workspace, one: &ProblemConfig, other: &ProblemConfig) -> bool {
    let [one, other] = [one, other].map(|config| {
        let url = config.url.as_deref()?;
        Some(workspace.profiles.problem_id(url, &config.title).unwrap_or(page(url).into()))
    });
    one == other
}

/// Returns the title for a problem of which only the URL is known: its short name, or else its last part.
pub fn title_from_url(workspace: &Workspace, url: &str) -> String {
    let last_part = url.trim_end_matches('/').rsplit('/').next().unwrap_or(url);
    workspace.profiles.problem_id(url, "").unwrap_or(last_part.into())
}

/// Tells whether a title is one that `new` makes up, and so not from the problem's page.
pub fn is_guessed_title(workspace: &Workspace, name: &str, url: Option<&str>, title: &str) -> bool {
    match url {
        Some(url) => title == title_from_url(workspace, url),
        None => title == name,
    }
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
        "`{name}` exists already; choose another name"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TempWorkspace;
    use serde_json::json;

    /// Returns the crate that a page gets, and adds it if it is new.
    fn receive(temp: &mut TempWorkspace, title: &str, url: &str) -> String {
        let config =
            ProblemConfig { url: Some(url.into()), ..ProblemConfig::new(title, "default") };
        if let Some(package) = existing(&temp.workspace, &config) {
            return format!("kept {}", package.name);
        }
        let name = unused_name(&temp.workspace, &config);
        temp.add(&name, json!(config));
        name
    }

    #[test]
    fn any_title_gives_an_unused_name() {
        let mut temp = TempWorkspace::new();
        temp.write("crates/io-util/Cargo.toml", "");
        let rows = [
            ("P1145 约瑟夫/a:b", "p1145-yue-se-fu-a-b"),
            ("拉马车", "la-ma-che"),
            ("拉马车", "la-ma-che-2"),
            ("两数 之和", "liang-shu-zhi-he"),
            ("Задача", "zadacha"),
            ("1+1", "problem-1-1"),
            ("../1a", "problem-1a"),
            ("fn", "fn-2"),
            ("../io util", "io-util-2"),
        ];
        for (page, (title, name)) in rows.into_iter().enumerate() {
            let url = format!("https://www.luogu.com.cn/training/{page}");
            assert_eq!(receive(&mut temp, title, &url), name);
        }
    }

    #[test]
    fn every_page_of_a_problem_leads_to_one_crate() {
        let atcoder = "https://atcoder.jp/contests/abc042/tasks";
        let codeforces = "https://codeforces.com/contest/9";
        let mut temp = TempWorkspace::new();
        temp.add("older", json!({"url": "https://codeforces.com/contest/1/problem/A"}));
        temp.add("arc058-a", json!({"title": "C - Cups", "url": format!("{atcoder}/arc058_a")}));
        temp.add(
            "a-apples",
            json!({"title": "A. Apples", "url": format!("{codeforces}/problems")}),
        );
        for (title, url, result) in [
            ("Title", "https://codeforces.com/contest/2999/problem/E1", "cf2999-e1"),
            (
                "Title",
                "http://m1.codeforces.com/problemset/problem/2999/e1/?locale=ru",
                "kept cf2999-e1",
            ),
            ("Title", "https://codeforces.com/problemset/problem/1/A#top", "kept older"),
            ("Title", "https://hydro.ac/d/school/p/1", "title"),
            ("Title", "http://hydro.ac/d/school/p/1/", "kept title"),
            ("2", "https://hydro.ac/d/school/p/2", "problem-2"),
            ("Real title", "https://hydro.ac/d/school/p/2", "kept problem-2"),
            ("A. Apples", &format!("{codeforces}/problem/A"), "kept a-apples"),
            ("B. Boats", &format!("{codeforces}/problems"), "cf9-b"),
            ("B. Boats", &format!("{codeforces}/problem/B"), "kept cf9-b"),
            ("C - Cups", &format!("{atcoder}/arc058_a"), "kept arc058-a"),
            ("A - Axes", &format!("{atcoder}/abc042_a"), "abc042-a"),
            ("D - Doors", &format!("{atcoder}/arc058_b"), "abc042-d"),
            ("D - Doors", "https://atcoder.jp/contests/arc058/tasks/arc058_b", "kept abc042-d"),
        ] {
            assert_eq!(receive(&mut temp, title, url), result, "{url}");
        }
    }

    #[test]
    fn a_name_that_is_taken_or_reserved_is_refused() {
        let mut temp = TempWorkspace::new();
        temp.add("a-b", json!({}));
        for (name, cause) in [
            ("a-b", "exists"),
            ("A-B", "exists"),
            ("a_b", "exists"),
            ("fn", "reserved"),
            ("std", "reserved"),
            ("COM1", "reserved"),
        ] {
            let error = check(&temp.workspace, name).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
