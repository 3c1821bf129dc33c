//! Resolves a PROBLEM argument. The first of these that matches decides.
//!
//! 1. A crate's name.
//! 2. The short name of a problem's URL, such as `cf2999-b`, with its title's letter and then without.
//! 3. A contest, such as `cf2999`.
//! 4. A letter, in the contest whose main.rs was saved last.
//! 5. A title or a URL, as `new` takes them, or the name that a whole package was given.
//! 6. A path in a problem's crate or test data.

use super::url::{ShortName, is_letter};
use super::{ChosenBy, Workspace, files, layout, one_line};
use anyhow::{Result, bail};
use camino::Utf8Path;
use cargo_metadata::Package;
use std::collections::HashMap;
use std::fs;
use std::time::{Duration, SystemTime};

/// An error suggests at most this many names.
const MAX_SUGGESTIONS: usize = 5;

#[derive(Debug)]
pub struct Lookup<'a> {
    workspace: &'a Workspace,
    pub problems: Vec<&'a Package>,
    /// How many names start with each contest's, as `dp-a` does with `dp`.
    contest_sizes: HashMap<String, usize>,
}

#[derive(Debug)]
pub enum Resolved<'a> {
    Problem(&'a Package, ChosenBy),
    Contest(Vec<&'a Package>),
}

/// The two parts of a short name such as `cf2999-b`.
#[derive(Debug)]
struct ContestLetter {
    contest: String,
    letter: String,
}

impl<'a> Lookup<'a> {
    /// Finds the problems. A crate with test data counts, so that a misspelt table cannot hide it.
    pub fn new(workspace: &'a Workspace) -> Result<Self> {
        let is_problem = |package: &&Package| {
            package.metadata.get("problem").is_some() || workspace.testdata(&package.name).is_dir()
        };
        let problems: Vec<&Package> = workspace.packages.iter().filter(is_problem).collect();
        if problems.is_empty() {
            bail!("the workspace has no problems: run `cargo xtask new NAME`");
        }
        let mut contest_sizes = HashMap::new();
        for place in problems.iter().filter_map(|package| ContestLetter::of(&package.name)) {
            *contest_sizes.entry(place.contest).or_default() += 1;
        }
        Ok(Self { workspace, problems, contest_sizes })
    }

    pub fn resolve(&self, argument: &str) -> Result<Resolved<'a>> {
        let lower = argument.to_lowercase();
        if let Some(problem) = self.by_name(argument) {
            return Ok(Resolved::Problem(problem, ChosenBy::Name));
        }
        // A task of two contests may be named after the other one, as `arc058-a` in `abc042` is.
        let is_member = |package: &&Package| {
            let place = self.contest_letter(package);
            place.is_some_and(|place| place.contest == lower || is_named_after(package, &lower))
        };
        let contest: Vec<&Package> = self.iter().filter(is_member).collect();
        if !contest.is_empty() {
            return Ok(Resolved::Contest(contest));
        }
        let latest = self.latest_contest();
        let has_letter = |package: &&Package| {
            // AtCoder shows some of its tasks `h` as Ex, and a package's problem is named so.
            self.contest_letter(package).is_some_and(|place| {
                place.letter == lower || package.name == format!("{}-{lower}", place.contest)
            })
        };
        if let Some(problem) = latest.iter().copied().find(has_letter) {
            return Ok(Resolved::Problem(problem, ChosenBy::Letter));
        }
        match self.by_title_or_url(argument)[..] {
            [] => {}
            [problem] => return Ok(Resolved::Problem(problem, ChosenBy::Name)),
            [one, other, ..] => {
                bail!("`{argument}` may be {} or {}; give a crate's name", one.name, other.name)
            }
        }
        let moved_in: Vec<&Package> =
            self.iter().filter(|package| self.is_from_package(package, &lower)).collect();
        if !moved_in.is_empty() {
            return Ok(Resolved::Contest(moved_in));
        }
        if let Some(problem) = self.containing(argument.into()) {
            return Ok(Resolved::Problem(problem, ChosenBy::Name));
        }
        if is_letter(&lower) && !latest.is_empty() {
            let names: Vec<&str> = latest.iter().map(|package| package.name.as_str()).collect();
            let names = names.join(", ");
            bail!("there is no problem `{argument}` in the latest contest, which has: {names}");
        }
        bail!("there is no problem `{argument}`; {}", self.suggestions(&lower))
    }

    /// Returns the problem whose crate or test data holds the path, or `None` if there is none.
    pub fn containing(&self, path: &Utf8Path) -> Option<&'a Package> {
        let path = fs::canonicalize(path).ok()?;
        let holds = |folder: &Utf8Path| {
            fs::canonicalize(folder).is_ok_and(|folder| path.starts_with(folder))
        };
        self.iter().find(|package| {
            holds(&package.manifest_path.with_file_name(""))
                || holds(&self.workspace.testdata(&package.name))
        })
    }

    pub fn saved_last(&self) -> &'a Package {
        self.iter().max_by_key(|package| saved_at(package)).expect("there is a problem")
    }

    /// Returns a problem of another contest that a letter may mean as well as the latest: one that
    /// was saved within this time of it, or whose folder the user is in.
    pub fn rival_of_latest_contest(&self, time: Duration) -> Option<&'a Package> {
        let latest = self.latest_contest();
        let last_save = latest.iter().map(|package| saved_at(package)).max()?;
        let tied =
            self.iter().filter(|package| files::are_within(time, saved_at(package), last_save));
        tied.chain(self.containing(".".into())).find(|package| {
            self.contest_letter(package).is_some()
                && latest.iter().all(|member| member.id != package.id)
        })
    }

    /// Finds a problem by its crate's name or its short name, the most exact match first.
    fn by_name(&self, name: &str) -> Option<&'a Package> {
        let lower = name.to_lowercase();
        let has_short_name = |package: &Package, title: &str| {
            self.short_name(package, title).is_some_and(|short| short.name == lower)
        };
        if let Some(package) = self.iter().find(|package| package.name == name) {
            return Some(package);
        }
        if let Some(package) = self.iter().find(|package| has_short_name(package, title(package))) {
            return Some(package);
        }
        self.iter()
            .find(|package| has_short_name(package, "") || package.name.to_lowercase() == lower)
    }

    /// Of several with one title, the one that `new` made has no URL.
    fn by_title_or_url(&self, argument: &str) -> Vec<&'a Package> {
        let text = one_line(argument);
        let id = |url: &str| self.workspace.profiles.problem_id(url, "");
        let wanted = id(&text);
        let is_at = |url: &str| url == text || wanted.is_some() && id(url) == wanted;
        let mut found = self.problems.clone();
        found.retain(|package| title(package) == text || url(package).is_some_and(is_at));
        if found.iter().any(|package| url(package).is_none()) {
            found.retain(|package| url(package).is_none());
        }
        found
    }

    /// Tells whether a problem may have come in by `new NAME --from`, as `typical90-001` does. A name
    /// such as `kattis-hello` has only its judge before it.
    fn is_from_package(&self, package: &Package, name: &str) -> bool {
        let is_named_by_judge = |short: ShortName| !short.has_contest && package.name == short.name;
        package.name.to_lowercase().starts_with(&format!("{name}-"))
            && url(package).is_some()
            && !self.short_name(package, "").is_some_and(is_named_by_judge)
    }

    fn iter(&self) -> impl Iterator<Item = &'a Package> {
        self.problems.iter().copied()
    }

    /// Returns the problems of the contest in which a main.rs was saved last.
    fn latest_contest(&self) -> Vec<&'a Package> {
        let contest = |package: &Package| Some(self.contest_letter(package)?.contest);
        let in_contests = self.iter().filter(|package| contest(package).is_some());
        let Some(latest) = in_contests.max_by_key(|package| saved_at(package)) else {
            return Vec::new();
        };
        let latest = contest(latest);
        self.iter().filter(|package| contest(package) == latest).collect()
    }

    /// Returns the name that the problem's URL gives it together with this title.
    fn short_name(&self, package: &Package, title: &str) -> Option<ShortName> {
        self.workspace.profiles.short_name(url(package)?, title)
    }

    /// Returns a problem's place in its contest, or `None` if it is in none.
    fn contest_letter(&self, package: &Package) -> Option<ContestLetter> {
        let by_name = ContestLetter::of(&package.name);
        let is_numbered = by_name
            .as_ref()
            .is_some_and(|place| place.contest.ends_with(|c: char| c.is_ascii_digit()));
        if let Some(short_name) = self.short_name(package, title(package)) {
            // A title that only repeats the URL has not come from the page, and so lacks its letter.
            if is_numbered && short_name.name == title(package) {
                return by_name;
            }
            return if short_name.has_contest { ContestLetter::of(&short_name.name) } else { None };
        }
        // A name such as `vitamin-c` is no contest's, unless other names start in the same way.
        by_name.filter(|place| is_numbered || self.contest_sizes[&place.contest] > 1)
    }

    /// Returns the end of an error message, which lists the names most like `word`.
    fn suggestions(&self, word: &str) -> String {
        let mut names: Vec<&str> =
            self.problems.iter().map(|package| package.name.as_str()).collect();
        if names.len() <= MAX_SUGGESTIONS {
            return format!("the problems are: {}", names.join(", "));
        }
        let similarity =
            |name: &str| (similar::TextDiff::from_chars(word, name).ratio() * 1e3) as u32;
        names.sort_by_cached_key(|name| std::cmp::Reverse((name.contains(word), similarity(name))));
        format!(
            "the nearest are: {}; `cargo xtask list` shows all",
            names[..MAX_SUGGESTIONS].join(", ")
        )
    }
}

impl ContestLetter {
    fn of(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let (contest, letter) = name.rsplit_once(['-', '_'])?;
        if !is_letter(letter) {
            return None;
        }
        Some(Self { contest: contest.into(), letter: letter.into() })
    }
}

fn is_named_after(package: &Package, contest: &str) -> bool {
    ContestLetter::of(&package.name).is_some_and(|place| place.contest == contest)
}

fn url(package: &Package) -> Option<&str> {
    package.metadata["problem"]["url"].as_str()
}

fn title(package: &Package) -> &str {
    package.metadata["problem"]["title"].as_str().unwrap_or("")
}

pub fn saved_at(package: &Package) -> Option<SystemTime> {
    files::saved_at(&layout::main_rs(&package.manifest_path.with_file_name("")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TempWorkspace;
    use serde_json::json;

    /// Makes problems that were saved in this order, each with its title and its URL if it has one.
    fn with_problems(problems: &[(&str, &str, &str)]) -> TempWorkspace {
        let mut temp = TempWorkspace::new();
        for &(name, title, place) in problems {
            let mut table = json!({"title": title});
            if !place.is_empty() {
                table["url"] = json!(format!("https://{place}"));
            }
            temp.add(name, table);
        }
        temp
    }

    /// Returns the names that an argument stands for, or the error.
    fn meant(temp: &TempWorkspace, argument: &str) -> String {
        match Lookup::new(&temp.workspace).unwrap().resolve(argument) {
            Ok(Resolved::Problem(package, _)) => package.name.to_string(),
            Ok(Resolved::Contest(packages)) => {
                Vec::from_iter(packages.iter().map(|package| package.name.as_str())).join(" ")
            }
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn a_problem_is_a_name_a_contest_a_letter_or_a_path() {
        let mut problems = ["cf1-a", "cf1-b", "old-title", "c", "cf2-a", "cf2-b", "cf2-c", "hello"]
            .map(|name| (name, "", ""));
        problems[2].2 = "codeforces.com/contest/2/problem/E1";
        let temp = with_problems(&problems);
        let case = temp.write("testdata/hello/1.in", "");
        let main_rs = temp.workspace.root.join("crates/cf1-a/src/main.rs");
        for (argument, expected) in [
            ("cf1", "cf1-a cf1-b"),
            ("cf2", "old-title cf2-a cf2-b cf2-c"),
            ("B", "cf2-b"),
            ("c", "c"),
            ("e1", "old-title"),
            ("cf2-e1", "old-title"),
            (main_rs.as_str(), "cf1-a"),
            (case.parent().unwrap().as_str(), "hello"),
        ] {
            assert_eq!(meant(&temp, argument), expected);
        }
        temp.write("crates/cf1-b/src/main.rs", "saved");
        assert_eq!(meant(&temp, "a"), "cf1-a");
        assert!(meant(&temp, "z").ends_with("the latest contest, which has: cf1-a, cf1-b"));
        let error = meant(&temp, "helo");
        assert!(error.contains("the nearest are: hello, ") && !error.contains("cf2-c"), "{error}");
    }

    #[test]
    fn whatever_new_was_given_names_the_problem() {
        let temp = with_problems(&[
            ("sent", "两数 之和", "judge.example/1"),
            ("liang-shu-zhi-he", "两数 之和", ""),
            ("problem-2048", "2048", ""),
            ("one", "Sum", "judge.example/2"),
            ("other", "Sum", "judge.example/3"),
            ("cf9-b", "B. Boats", "codeforces.com/contest/9/problem/B"),
            ("typical90-001", "typical90-a", "atcoder.jp/contests/typical90/tasks/typical90_a"),
            ("abs-abc085c", "abc085-c", "atcoder.jp/contests/abs/tasks/abc085_c"),
            ("abc042-ex", "abc042-h", "atcoder.jp/contests/abc042/tasks/abc042_h"),
            ("abc042-c", "arc058-a", "atcoder.jp/contests/abc042/tasks/arc058_a"),
        ]);
        for (argument, expected) in [
            ("两数 之和", "liang-shu-zhi-he"),
            ("2048", "problem-2048"),
            ("Sum", "`Sum` may be one or other; give a crate's name"),
            ("https://judge.example/1", "sent"),
            ("https://codeforces.com/problemset/problem/9/B", "cf9-b"),
            ("typical90", "typical90-001"),
            ("abs", "abs-abc085c"),
            ("c", "abc042-c"),
            ("ex", "abc042-ex"),
        ] {
            assert_eq!(meant(&temp, argument), expected);
        }
    }

    #[test]
    fn only_a_real_contest_is_a_contest() {
        let temp = with_problems(&[
            ("dp-a", "", ""),
            ("dp-b", "", ""),
            ("cf1-a", "", ""),
            ("vitamin-c", "", ""),
            ("kattis-a", "", "open.kattis.com/problems/a"),
            ("kattis-b", "", "open.kattis.com/problems/b"),
        ]);
        assert_eq!(meant(&temp, "a"), "cf1-a");
        assert_eq!(meant(&temp, "dp"), "dp-a dp-b");
        for argument in ["vitamin", "c", "kattis"] {
            assert!(meant(&temp, argument).starts_with("there is no problem"), "{argument}");
        }
    }

    #[test]
    fn a_task_of_two_contests_is_found_through_either() {
        let temp = with_problems(&[
            ("a-apples", "A. Apples", "codeforces.com/contest/9/problems"),
            ("cf9-b", "B. Boats", "codeforces.com/contest/9/problems"),
            ("arc058-a", "C - Cups", "atcoder.jp/contests/abc042/tasks/arc058_a"),
            ("abc042-a", "A - Axes", "atcoder.jp/contests/abc042/tasks/abc042_a"),
            ("abc042-d", "D - Doors", "atcoder.jp/contests/abc042/tasks/arc058_b"),
        ]);
        for (argument, expected) in [
            ("a", "abc042-a"),
            ("c", "arc058-a"),
            ("abc042-c", "arc058-a"),
            ("arc058-a", "arc058-a"),
            ("arc058", "arc058-a"),
            ("abc042", "arc058-a abc042-a abc042-d"),
            ("cf9", "a-apples cf9-b"),
        ] {
            assert_eq!(meant(&temp, argument), expected);
        }
    }
}
