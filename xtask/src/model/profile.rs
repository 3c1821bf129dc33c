//! A profile says how a judge compiles and compares. Profiles are data in the root `Cargo.toml`.

use super::{JudgeCrates, Rule, url};
use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::num::NonZeroU32;

#[derive(Debug)]
pub struct Profiles(BTreeMap<String, Profile>);

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Profile {
    #[serde(skip)]
    pub name: String,
    pub rustc: Vec<String>,
    pub source_limit: SourceLimit,
    pub stack_mb: Stack,
    pub output_limit_mb: Option<NonZeroU32>,
    /// These variables are set for the compiler and for the solver.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    pub compare: Rule,
    #[serde(default)]
    pub crates: JudgeCrates,
    #[serde(default)]
    hosts: Vec<String>,
    /// Maps the path of a problem's URL to a name, as `"problem/{id}" = "luogu-{id}"` does.
    #[serde(default)]
    names: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SourceLimit {
    Bytes(usize),
    Characters(usize),
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub enum Stack {
    Megabytes(NonZeroU32),
    /// The stack is as large as the problem's memory limit.
    Memory,
}

#[derive(Clone, Copy, Debug)]
pub struct SourceSize {
    pub size: usize,
    pub limit: usize,
    pub unit: &'static str,
}

impl Profiles {
    pub const DEFAULT: &str = "default";

    /// Reads `[workspace.metadata.judges]`. A key that a profile leaves out comes from `default`.
    pub fn new(tables: &Value) -> Result<Self> {
        let tables = Option::<BTreeMap<String, Map<String, Value>>>::deserialize(tables)?;
        let tables = tables.unwrap_or_default();
        let default = tables.get(Self::DEFAULT).context("there is no `default` profile")?;
        let mut profiles = BTreeMap::new();
        for (name, table) in &tables {
            let mut keys = default.clone();
            keys.extend(table.clone());
            let profile = Profile::deserialize(Value::Object(keys))
                .with_context(|| format!("profile `{name}`"))?;
            profiles.insert(name.clone(), Profile { name: name.clone(), ..profile });
        }
        Ok(Self(profiles))
    }

    pub fn get(&self, name: &str) -> Result<&Profile> {
        self.0.get(name).with_context(|| {
            let names: Vec<&str> = self.0.keys().map(String::as_str).collect();
            format!("there is no judge `{name}`; the judges are: {}", names.join(", "))
        })
    }

    /// Returns the profile for a problem's page: by its host, or else by its judge's name, or else
    /// the default.
    pub fn recognise(&self, url: &str, judge: &str) -> &Profile {
        let found = self.for_url(url).or_else(|| self.0.get(&judge.to_lowercase()));
        found.unwrap_or(&self.0[Self::DEFAULT])
    }

    /// Returns a name that is the same for every URL of one problem, or `None` if its judge has no
    /// pattern for the URL.
    pub fn short_name(&self, url: &str) -> Option<String> {
        url::short_name(url, &self.for_url(url)?.names)
    }

    fn for_url(&self, url: &str) -> Option<&Profile> {
        self.0.values().find(|profile| profile.hosts.iter().any(|host| url::is_on_host(url, host)))
    }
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

impl SourceSize {
    pub fn fits(self) -> bool {
        self.size <= self.limit
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the profiles of this very workspace.
    fn profiles() -> Profiles {
        let metadata = cargo_metadata::MetadataCommand::new().no_deps().exec().unwrap();
        Profiles::new(&metadata.workspace_metadata["judges"]).unwrap()
    }

    #[test]
    fn every_url_of_a_problem_gives_one_short_name() {
        let profiles = profiles();
        for (url, name) in [
            ("https://codeforces.com/contest/2999/problem/E1#top", Some("cf2999-e1")),
            ("http://m1.codeforces.com/problemset/problem/2999/e1/?locale=ru", Some("cf2999-e1")),
            ("https://atcoder.jp/contests/abc300/tasks/abc300_a?lang=en", Some("abc300-a")),
            ("https://www.luogu.com.cn/problem/P1001?contestId=7", Some("luogu-p1001")),
            ("https://open.kattis.com/contests/x1/problems/hello", Some("kattis-hello")),
            ("https://open.kattis.com/problems/hello", Some("kattis-hello")),
            ("https://hydro.ac/d/school/p/1", None),
            ("https://example.com/problem/1", None),
        ] {
            assert_eq!(profiles.short_name(url).as_deref(), name, "{url}");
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
