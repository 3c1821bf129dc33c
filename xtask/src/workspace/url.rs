//! Matches a problem's URL against a judge's hosts and patterns, to give the problem a name.

use std::collections::BTreeMap;

/// The title gives this part of a name, if the URL's path does not.
const LETTER: &str = "{letter}";

/// This part of a name is the host without its last label, since several sites may share a profile.
const SITE: &str = "{site}";

/// The name that a judge's patterns give to a problem.
#[derive(Debug)]
pub struct ShortName {
    pub name: String,
    /// Whether the name starts with a contest, as `cf2999-b` does and `kattis-b` does not.
    pub has_contest: bool,
}

/// Returns true if the URL is on this host or on one of its subdomains.
pub fn is_on_host(url: &str, host: &str) -> bool {
    let Some(found) = url.split('/').nth(2) else { return false };
    let found = found.to_lowercase();
    found == host || found.ends_with(&format!(".{host}"))
}

/// Returns the name from a pattern that matches the URL's path, or `None` if none does. A name that
/// takes its letter from the title comes first, and then a pattern that spells a part out.
pub fn short_name(
    url: &str,
    host: &str,
    title: &str,
    patterns: &BTreeMap<String, String>,
) -> Option<ShortName> {
    let without_query = url.split(['?', '#']).next()?;
    let path: Vec<&str> =
        without_query.split('/').skip(3).filter(|part| !part.is_empty()).collect();
    let letter = letter_in(title);
    let (template, name) = patterns
        .iter()
        .filter_map(|(pattern, template)| Some((template, fill(pattern, &path, template)?)))
        .filter(|(_, name)| letter.is_some() || !name.contains(LETTER))
        .min_by_key(|(_, name)| !name.contains(LETTER))?;
    let site = host.rsplit_once('.').map_or(host, |(site, _)| site);
    let template = template.replace(SITE, site);
    let before_last_part = template.rsplit_once('-').map_or(template.as_str(), |(start, _)| start);
    Some(ShortName {
        name: slug(&name.replace(SITE, site).replace(LETTER, letter.unwrap_or(""))),
        has_contest: before_last_part.contains('{'),
    })
}

/// Returns the letter that starts a title such as `C - Cups` or `B. Boats`, or `None` if none does.
fn letter_in(title: &str) -> Option<&str> {
    let starts = [" - ", ". "].into_iter().filter_map(|separator| title.split_once(separator));
    starts.map(|(start, _)| start).find(|start| is_letter(start))
}

/// Returns true for a problem's letter in a contest, such as `b` or `E2`.
pub fn is_letter(word: &str) -> bool {
    matches!(word.to_ascii_lowercase().as_bytes(), [b'a'..=b'z'] | [b'a'..=b'z', b'0'..=b'9'])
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
