//! A profile says how a judge compiles and compares. The built-in ones are in `judges.toml`.

use super::url::ShortName;
use super::{JudgeCrates, RustVersion, url};
use anyhow::{Context, Result};
use cargo_metadata::Edition;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU32;
use xtask_text::Rule;

const BUILT_IN: &str = include_str!("judges.toml");

/// The keys of each profile, by its name.
type Tables = BTreeMap<String, Map<String, Value>>;

#[derive(Debug)]
pub struct Profiles(BTreeMap<String, Profile>);

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Profile {
    #[serde(skip)]
    pub name: String,
    pub rustc: Vec<String>,
    /// The judge's compiler, if that is known.
    pub rust_version: Option<RustVersion>,
    /// A crate of one of these editions is compiled in it, whatever `rustc` says.
    #[serde(default)]
    editions: Vec<Edition>,
    /// The crate's edition, if that has taken the place of the one in `rustc`.
    #[serde(skip)]
    pub other_edition: Option<Edition>,
    pub source_limit: SourceLimit,
    pub stack_mb: Stack,
    pub output_limit_mb: NonZeroU32,
    /// Whether a program may start any.
    pub threads: bool,
    /// The variables that are set for the compiler and for the solver.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    pub compare: Rule,
    /// What a compiled main.rs is given.
    #[serde(default)]
    pub line_ends: LineEnds,
    /// Whether `compare` is known of this judge, and not just taken from `default`.
    #[serde(skip)]
    pub is_rule_known: bool,
    #[serde(default)]
    pub crates: JudgeCrates,
    /// The command that submits a solution, with `{url}` and `{file}` to be put in.
    pub submit: Option<String>,
    #[serde(default)]
    hosts: Vec<String>,
    /// Maps the path of a problem's URL to a name, as `"problem/{id}" = "luogu-{id}"` does.
    #[serde(default)]
    names: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LineEnds {
    #[default]
    Lf,
    Crlf,
}

#[derive(Clone, Copy, Debug, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SourceLimit {
    Bytes(usize),
    Characters(usize),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "Value", rename_all = "lowercase")]
pub enum Stack {
    /// The stack is as large as the problem's memory limit.
    Memory,
    #[serde(untagged)]
    Megabytes(NonZeroU32),
}

#[derive(Clone, Copy, Debug)]
pub struct SourceSize {
    pub size: usize,
    pub limit: usize,
    pub unit: &'static str,
}

impl Profiles {
    pub const DEFAULT: &str = "default";

    /// Lays a workspace's `[workspace.metadata.judges]` over the built-in profiles, key by key.
    pub fn new(own: &Value) -> Result<Self> {
        let own = Option::<Tables>::deserialize(own)?.unwrap_or_default();
        let mut tables: Tables =
            toml_edit::de::from_str(BUILT_IN).expect("the built-in profiles are TOML");
        for (name, keys) in own {
            tables.entry(name).or_default().extend(keys);
        }
        let mut profiles = BTreeMap::new();
        for (name, table) in &tables {
            let mut keys = tables[Self::DEFAULT].clone();
            keys.extend(table.clone());
            let profile = Profile::deserialize(Value::Object(keys))
                .with_context(|| format!("profile `{name}`"))?;
            let is_rule_known = name != Self::DEFAULT && table.contains_key("compare");
            profiles.insert(name.clone(), Profile { name: name.clone(), is_rule_known, ..profile });
        }
        Ok(Self(profiles))
    }

    pub fn get(&self, name: &str) -> Result<&Profile> {
        self.0.get(name).with_context(|| {
            let names: Vec<&str> = self.0.keys().map(String::as_str).collect();
            format!("there is no judge `{name}`; the judges are: {}", names.join(", "))
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Profile> {
        self.0.values()
    }

    /// Returns the profile for a problem's page: by its host, or else by its judge's name, or else
    /// the default.
    pub fn recognise(&self, url: &str, judge: &str) -> &Profile {
        let found = self.for_url(url).or_else(|| self.0.get(&judge.to_lowercase()));
        found.unwrap_or(&self.0[Self::DEFAULT])
    }

    /// Returns a problem's name, or `None` if its judge has no pattern for the URL.
    pub fn short_name(&self, url: &str, title: &str) -> Option<ShortName> {
        let profile = self.for_url(url)?;
        url::short_name(url, profile.host_of(url)?, title, &profile.names)
    }

    /// Returns a name that is the same for every URL of one problem, even in two contests. The title
    /// counts only where the URL alone gives no name.
    pub fn problem_id(&self, url: &str, title: &str) -> Option<String> {
        Some(self.short_name(url, "").or_else(|| self.short_name(url, title))?.name)
    }

    fn for_url(&self, url: &str) -> Option<&Profile> {
        self.0.values().find(|profile| profile.host_of(url).is_some())
    }
}

impl Profile {
    fn host_of(&self, url: &str) -> Option<&str> {
        self.hosts.iter().map(String::as_str).find(|host| url::is_on_host(url, host))
    }

    /// Lists those of rustc's flags that set a `cfg`.
    pub fn cfg_flags(&self) -> Vec<String> {
        let mut cfgs = Vec::new();
        let mut flags = self.rustc.iter();
        while let Some(flag) = flags.next() {
            if flag == "--cfg" {
                cfgs.extend(flags.next().map(|name| format!("--cfg={name}")));
            } else if flag.starts_with("--cfg=") {
                cfgs.push(flag.clone());
            }
        }
        cfgs
    }

    /// Returns the profile as it is for a crate of this edition.
    pub fn for_edition(&self, edition: Edition) -> Self {
        let mut profile = self.clone();
        let year = edition.as_str();
        let flag = format!("--edition={year}");
        if self.editions.contains(&edition)
            && !self.rustc.iter().any(|word| word == year || *word == flag)
        {
            profile.rustc = without_flags(&self.rustc, &["--edition"]);
            profile.rustc.push(flag);
            profile.other_edition = Some(edition);
        }
        profile
    }
}

/// Drops some of rustc's flags, each with its value.
pub fn without_flags(flags: &[String], names: &[&str]) -> Vec<String> {
    let mut kept = Vec::new();
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        if names.contains(&flag.as_str()) {
            flags.next();
        } else if flag.split_once('=').is_none_or(|(name, _)| !names.contains(&name)) {
            kept.push(flag.clone());
        }
    }
    kept
}

impl TryFrom<Value> for Stack {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        if value == "memory" {
            return Ok(Self::Memory);
        }
        let wrong = |_| format!("`stack-mb` must be a number above 0 or \"memory\", not {value}");
        NonZeroU32::deserialize(&value).map(Self::Megabytes).map_err(wrong)
    }
}

impl SourceLimit {
    pub fn measure(self, source: &str) -> SourceSize {
        match self {
            Self::Bytes(limit) => SourceSize { size: source.len(), limit, unit: "bytes" },
            Self::Characters(limit) => {
                SourceSize { size: source.chars().count(), limit, unit: "characters" }
            }
        }
    }
}

impl fmt::Display for SourceSize {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} of {} {}", self.size, self.limit, self.unit)
    }
}

impl SourceSize {
    pub fn fits(self) -> bool {
        self.size <= self.limit
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn profiles() -> Profiles {
        Profiles::new(&Value::Null).unwrap()
    }

    #[test]
    fn a_workspace_changes_a_profile_key_by_key() {
        let complete =
            json!({"rustc": [], "source-limit": {"bytes": 9}, "stack-mb": 1, "compare": "exact"});
        for (own, judge, limit, rule) in [
            (json!({}), "pta", 16000, Rule::Exact),
            (json!({}), "atcoder", 512 << 10, Rule::TrimWhitespace),
            (json!({"pta": {"compare": "tokens"}}), "pta", 16000, Rule::Tokens),
            (json!({"default": {"source-limit": {"bytes": 9}}}), "pta", 16000, Rule::Exact),
            (json!({"default": {"source-limit": {"bytes": 9}}}), "luogu", 9, Rule::TrimSpaces),
            (json!({"mine": {"compare": "tokens"}}), "mine", 65536, Rule::Tokens),
            (json!({"default": complete}), "pta", 16000, Rule::Exact),
            (json!({"default": complete}), "codeforces", 9, Rule::Testlib),
        ] {
            let profiles = Profiles::new(&own).unwrap();
            let profile = profiles.get(judge).unwrap();
            assert_eq!(profile.source_limit.measure("").limit, limit, "{own}");
            assert_eq!(profile.compare, rule, "{own}");
        }
    }

    #[test]
    fn a_flag_is_dropped_with_its_value() {
        let flags = ["--color", "never", "-O", "--error-format=short", "--edition=2021"];
        let kept = without_flags(&flags.map(String::from), &["--color", "--error-format"]);
        assert_eq!(kept, ["-O", "--edition=2021"]);
    }

    #[test]
    fn a_crate_keeps_its_edition_only_if_the_judge_offers_it() {
        for (judge, edition, flags) in [
            ("codeforces", Edition::E2024, "-O --cfg ONLINE_JUDGE --edition=2024"),
            ("codeforces", Edition::E2021, "--edition=2021 -O --cfg ONLINE_JUDGE"),
            ("codeforces", Edition::E2018, "--edition=2021 -O --cfg ONLINE_JUDGE"),
            ("default", Edition::E2024, "--edition 2021 -O"),
        ] {
            assert_eq!(profiles().get(judge).unwrap().for_edition(edition).rustc.join(" "), flags);
        }
    }

    #[test]
    fn every_url_of_a_problem_gives_one_short_name() {
        let profiles = profiles();
        for (url, name) in [
            ("https://codeforces.com/contest/2999/problem/E1#top", Some("cf2999-e1")),
            ("http://m1.codeforces.com/problemset/problem/2999/e1/?locale=ru", Some("cf2999-e1")),
            ("https://codeforces.net/contest/2999/problems", Some("cf2999-a")),
            (
                "https://codeforc.es/edu/course/2/lesson/4/1/practice/contest/273169/problem/B",
                Some("cf273169-b"),
            ),
            ("https://atcoder.jp/contests/abc042/tasks/arc058_a", Some("arc058-a")),
            ("https://atcoder.jp/contests/abc300/tasks/abc300_a?lang=en", Some("abc300-a")),
            ("https://www.luogu.com.cn/problem/P1001?contestId=7", Some("luogu-p1001")),
            ("https://open.kattis.com/contests/x1/problems/hello", Some("kattis-hello")),
            ("https://open.kattis.com/problems/hello", Some("kattis-hello")),
            ("https://codeforces.com/contest/2999/problem/0", Some("cf2999-a")),
            ("https://codeforces.com/gym/2999/problem/0", Some("cf2999-a")),
            ("https://dmoj.ca/problem/aplusb", Some("dmoj-aplusb")),
            ("https://oj.vnoi.info/problem/aplusb", Some("oj-vnoi-aplusb")),
            ("https://hydro.ac/p/7", Some("hydro-7")),
            ("https://www.oiclass.com/p/7", Some("oiclass-7")),
            ("https://cses.fi/problemset/task/1068/", Some("cses-1068")),
            ("https://yukicoder.me/problems/no/7", Some("yukicoder-7")),
            ("https://qoj.ac/contest/9/problem/7", Some("qoj-7")),
            ("https://loj.ac/p/7", Some("loj-7")),
            (
                "https://onlinejudge.u-aizu.ac.jp/courses/lesson/2/ITP1/1/ITP1_1_A",
                Some("aoj-itp1-1-a"),
            ),
            ("https://hydro.ac/d/school/p/1", None),
            ("https://example.com/problem/1", None),
        ] {
            assert_eq!(profiles.problem_id(url, "A. Title").as_deref(), name, "{url}");
        }
    }

    #[test]
    fn the_title_gives_the_letter_that_a_url_lacks() {
        let profiles = profiles();
        for (place, title, name) in [
            ("atcoder.jp/contests/abc042/tasks/arc058_a", "C - Mr. Cups", Some("abc042-c")),
            ("atcoder.jp/contests/abc001/tasks/abc001_1", "A - 積雪深差", Some("abc001-a")),
            ("atcoder.jp/contests/abc300/tasks/abc300_h", "Ex - Fibonacci", Some("abc300-h")),
            ("atcoder.jp/contests/abc300/tasks/abc300_b", "A Tale", Some("abc300-b")),
            ("codeforces.com/contest/9/problems", "E1. A - B", Some("cf9-e1")),
            ("codeforces.com/gym/9/problems", "B. Boats", Some("cf9-b")),
            ("codeforces.com/contest/9/problems", "Boats", None),
            ("codeforces.com/contest/9/problem/C", "B. Boats", Some("cf9-c")),
            ("open.kattis.com/contests/x/problems/hello", "A - Hello", Some("kattis-hello")),
        ] {
            let found = profiles.short_name(&format!("https://{place}"), title);
            assert_eq!(found.map(|short| short.name).as_deref(), name, "{place}");
        }
    }

    #[test]
    fn a_judge_is_recognised_by_its_host_and_then_by_its_name() {
        let profiles = profiles();
        for (url, judge, profile) in [
            ("https://PINTIA.cn/problem-sets/1", "Luogu", "pta"),
            ("https://example.com/atcoder.jp", "Luogu", "luogu"),
            ("https://notcodeforces.com/", "Other", "default"),
            ("", "", "default"),
        ] {
            assert_eq!(profiles.recognise(url, judge).name, profile, "{url}");
        }
    }
}
