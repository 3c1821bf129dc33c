//! Matches a problem's URL against a judge's hosts and patterns, to give the problem a name.

use std::collections::BTreeMap;

/// Returns true if the URL is on this host or on one of its subdomains.
pub fn is_on_host(url: &str, host: &str) -> bool {
    let Some(found) = url.split('/').nth(2) else { return false };
    let found = found.to_lowercase();
    found == host || found.ends_with(&format!(".{host}"))
}

/// Returns the name from the first pattern that matches the URL's path, or `None` if none does.
pub fn short_name(url: &str, patterns: &BTreeMap<String, String>) -> Option<String> {
    let without_query = url.split(['?', '#']).next()?;
    let path: Vec<&str> = without_query.split('/').skip(3).filter(|it| !it.is_empty()).collect();
    let name = patterns.iter().find_map(|(pattern, name)| fill(pattern, &path, name))?;
    Some(slug(&name))
}

/// Fills each `{part}` of `name` from the path, or returns `None` if the pattern does not match.
fn fill(pattern: &str, path: &[&str], name: &str) -> Option<String> {
    let pattern: Vec<&str> = pattern.trim_matches('/').split('/').collect();
    if pattern.len() != path.len() {
        return None;
    }
    let mut name = name.to_string();
    for (wanted, found) in pattern.into_iter().zip(path) {
        if wanted.starts_with('{') {
            name = name.replace(wanted, found);
        } else if !wanted.eq_ignore_ascii_case(found) {
            return None;
        }
    }
    Some(name)
}

/// Returns the text's ASCII words in lower case, with `-` between them.
pub fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_ascii_lowercase()
}
