//! A problem, as its manifest describes it.

use super::{FileName, Helper, Profile, Role, SourceSize, Stack, is_default};
use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::num::NonZeroU32;
use std::time::Duration;
use xtask_runner::{Job, Limits, NamedFiles, Program};
use xtask_text::{Comparison, Rule};

#[derive(Clone, Debug)]
pub struct Problem {
    pub name: String,
    pub config: ProblemConfig,
    pub profile: Profile,
    /// The workspace's folder.
    pub root: Utf8PathBuf,
    /// The crate's folder.
    pub dir: Utf8PathBuf,
    pub manifest: Utf8PathBuf,
    /// The file to submit.
    pub main_rs: Utf8PathBuf,
    pub testdata: Utf8PathBuf,
    pub chosen_by: ChosenBy,
}

/// Why a command works on a problem.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChosenBy {
    /// The user asked for this very problem.
    Name,
    /// The user gave only its letter, which goes by the contest that was saved last.
    Letter,
    /// The user asked for its contest, or for all.
    Group,
    CurrentFolder,
    LastSave,
}

impl ChosenBy {
    /// Tells whether the user asked for this one problem, in whatever words.
    pub fn is_named(self) -> bool {
        matches!(self, Self::Name | Self::Letter)
    }
}

/// The table `[package.metadata.problem]` of a problem's manifest. A new one has its keys in this order.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct ProblemConfig {
    pub title: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub status: ProblemStatus,
    pub url: Option<String>,
    pub judge: String,
    pub time_limit_ms: NonZeroU32,
    pub memory_limit_mb: NonZeroU32,
    pub stack_mb: Option<Stack>,
    pub output_limit_mb: Option<NonZeroU32>,
    pub compare: Option<Rule>,
    pub tolerance: Option<f64>,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    /// Whether it needs an interactor. A problem that has one is interactive without this key.
    #[serde(default, skip_serializing_if = "is_default")]
    pub interactive: bool,
    pub checker: Option<Helper>,
    pub interactor: Option<Helper>,
    pub validator: Option<Helper>,
    pub reference: Option<Helper>,
    pub generator: Option<Helper>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ProblemStatus {
    Accepted,
    /// It is run only when it is named.
    Unsolved,
    #[default]
    Open,
}

impl ProblemConfig {
    /// Makes a table with the usual limits, 1 s and 256 MB.
    pub fn new(title: &str, judge: &str) -> Self {
        let table =
            json!({"title": title, "judge": judge, "time-limit-ms": 1000, "memory-limit-mb": 256});
        Self::deserialize(table).expect("no other key is required")
    }

    /// Returns the files that take the place of the streams, or `None` if there are none.
    pub fn named_files(&self) -> Option<NamedFiles> {
        if self.input_file.is_none() && self.output_file.is_none() {
            return None;
        }
        let input = self.input_file.as_ref().map(FileName::to_string);
        let output = self.output_file.as_ref().map(FileName::to_string);
        Some(NamedFiles { input, output })
    }

    /// Returns the helper that the table names for this role.
    pub fn helper(&self, role: Role) -> Option<&Helper> {
        match role {
            Role::Checker => self.checker.as_ref(),
            Role::Interactor => self.interactor.as_ref(),
            Role::Validator => self.validator.as_ref(),
            Role::Reference => self.reference.as_ref(),
            Role::Generator => self.generator.as_ref(),
        }
    }
}

impl Problem {
    /// Spells a path as messages and snapshots do.
    pub fn relative(&self, path: &Utf8Path) -> String {
        relative(&self.root, path)
    }

    /// Returns the path that our own builds give main.rs. It is never absolute, since a copy is put there.
    pub fn main_rs_for_builds(&self) -> String {
        if self.main_rs.starts_with(&self.root) {
            self.relative(&self.main_rs)
        } else {
            format!("{}/src/main.rs", self.name)
        }
    }

    pub fn limits(&self) -> Limits {
        let bytes = |megabytes: NonZeroU32| u64::from(megabytes.get()) << 20;
        let memory = bytes(self.config.memory_limit_mb);
        let stack = match self.config.stack_mb.unwrap_or(self.profile.stack_mb) {
            Stack::Megabytes(megabytes) => bytes(megabytes),
            Stack::Memory => memory,
        };
        let output = bytes(self.config.output_limit_mb.unwrap_or(self.profile.output_limit_mb));
        let time = Duration::from_millis(self.config.time_limit_ms.get().into());
        Limits { time, memory, stack, output }
    }

    /// Describes a run of its solver on the streams, under the judge's limits and variables.
    pub fn job(&self, solver: &Program) -> Job {
        let mut job = Job::on_streams(solver, self.limits().for_build(solver.kind));
        job.env = self.profile.env.clone();
        job.may_start_threads = self.profile.threads;
        job
    }

    pub fn measure(&self, source: &str) -> SourceSize {
        self.profile.source_limit.measure(source)
    }

    pub fn comparison(&self) -> Comparison {
        let rule = self.config.compare.unwrap_or(self.profile.compare);
        Comparison { rule, tolerance: self.config.tolerance }
    }
}

/// Spells a path from `root`, with `/` on every system.
pub fn relative(root: &Utf8Path, path: &Utf8Path) -> String {
    match path.strip_prefix(root) {
        Ok(inside) => inside.iter().collect::<Vec<_>>().join("/"),
        Err(_) => path.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{self, TempWorkspace};
    use serde_json::json;

    #[test]
    fn only_pta_has_a_small_stack() {
        for judge in ["default", "codeforces", "dmoj", "kattis", "library-checker", "luogu"] {
            assert!(testing::problem(judge).limits().stack >= 256 << 20, "{judge}");
        }
        assert_eq!(testing::problem("pta").limits().stack, 8 << 20);
    }

    #[test]
    fn a_wrong_key_is_named_with_its_manifest() {
        for (key, value, cause) in [
            ("stack-mb", json!("unlimited"), "`stack-mb` must be a number above 0 or \"memory\""),
            (
                "tolerance",
                json!(1e6),
                "`tolerance` is 1e6, which passes almost any number; it must be below 1, as in 1e-6",
            ),
            ("input-file", json!("../paint.in"), "not a plain file name"),
            ("time-limit", json!(5), "`time-limit-ms`"),
            ("judge", json!("lugou"), "kattis, library-checker, libreoj, luogu, pta"),
        ] {
            let mut table = json!(ProblemConfig::new("Title", "default"));
            table[key] = value;
            let mut temp = TempWorkspace::new();
            temp.add("p", table);
            let error = format!("{:#}", temp.workspace.named_problem("p").unwrap_err());
            assert!(error.starts_with("crates/p/Cargo.toml") && error.contains(cause), "{error}");
        }
    }
}
