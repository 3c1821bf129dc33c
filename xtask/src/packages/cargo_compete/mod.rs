//! Reads a package of cargo-compete's: a cargo package with a binary for each problem of a contest.

mod manifest;
mod suite;

pub use manifest::Dependency;
pub use suite::Suite;

use super::Caveat;
use crate::build::source;
use crate::workspace::{files, layout};
use anyhow::{Result, ensure};
use camino::Utf8Path;
use manifest::{Manifest, read_toml};
use serde_json::Value;

const CONFIG: &str = "compete.toml";
/// What cargo-compete's own `init` writes.
const USUAL_SUITE_PATH: &str = "{{ manifest_dir }}/testcases/{{ bin_alias }}.yml";

#[derive(Debug)]
pub struct Contest {
    manifest: Manifest,
    /// The template for the path of each test file.
    suite_path: String,
    pub binaries: Vec<Binary>,
}

#[derive(Debug)]
pub struct Binary {
    /// Its name for cargo.
    name: String,
    /// Its short name, such as `a`.
    pub alias: String,
    pub url: Option<String>,
}

/// Tells whether a folder is such a package, or holds them.
pub fn is_package(path: &Utf8Path) -> bool {
    let manifest = files::read_text(&layout::manifest(path)).unwrap_or_default();
    String::from_utf8_lossy(&manifest).contains("cargo-compete") || path.join(CONFIG).exists()
}

impl Contest {
    pub fn read(dir: &Utf8Path) -> Result<Self> {
        let advice = "it has no [package.metadata.cargo-compete.bin]; give one contest's folder";
        ensure!(layout::manifest(dir).exists(), advice);
        let manifest = Manifest::read(dir)?;
        let table = &manifest.keys["package"]["metadata"]["cargo-compete"];
        let mut binaries = Vec::new();
        for kind in ["bin", "example"] {
            for (key, entry) in table[kind].as_object().into_iter().flatten() {
                binaries.push(Binary::new(key, entry));
            }
        }
        ensure!(!binaries.is_empty(), advice);
        binaries.sort_by(|a, b| natord::compare(&a.alias, &b.alias));

        let named = table["config"].as_str().map(|path| manifest.dir.join(path));
        let above = manifest.dir.ancestors().map(|folder| folder.join(CONFIG));
        let config = named.into_iter().chain(above).find(|path| path.is_file());
        let config = config.map(|path| read_toml(&path)).transpose()?.unwrap_or_default();
        let suite_path = config["test-suite"].as_str().unwrap_or(USUAL_SUITE_PATH).into();
        Ok(Self { manifest, suite_path, binaries })
    }

    pub fn edition(&self) -> u16 {
        self.manifest.edition()
    }

    pub fn source(&self, binary: &Binary) -> Result<String> {
        files::read_source(&self.manifest.source_of(&binary.name))
    }

    /// Lists the files in `src/bin` for which the package gives no problem.
    pub fn other_sources(&self) -> Vec<String> {
        let sources: Vec<_> =
            self.binaries.iter().map(|binary| self.manifest.source_of(&binary.name)).collect();
        let entries =
            self.manifest.dir.join("src/bin").read_dir_utf8().into_iter().flatten().flatten();
        let others =
            entries.filter(|entry| !sources.iter().any(|source| source.starts_with(entry.path())));
        others.map(|entry| format!("src/bin/{}", entry.file_name())).collect()
    }

    /// Reads a binary's test file. Git often ignores those, so it may be missing.
    pub fn suite(&self, binary: &Binary) -> Result<Suite> {
        let path = self.manifest.workspace_root.join(self.fill_suite_path(binary));
        if path.exists() {
            return Suite::read(&path);
        }
        let caveats = vec![Caveat::unusable(path.as_str(), "there is no such test file")];
        Ok(Suite { caveats, ..Suite::default() })
    }

    /// Lists the dependencies that a solution names.
    pub fn dependencies_of(&self, solution: &str) -> Vec<Dependency> {
        let named = source::crates_named(solution);
        let mut dependencies = self.manifest.dependencies();
        // As for a judge's crates, the library of `a-rs` may be `a`.
        dependencies.retain(|Dependency { library, .. }| {
            named.contains(library) || named.contains(library.trim_end_matches("_rs"))
        });
        dependencies
    }

    /// Puts in the variables of the Liquid template. A filter such as `kebabcase` is taken to change nothing.
    fn fill_suite_path(&self, binary: &Binary) -> String {
        let url = binary.url.as_deref().unwrap_or_default();
        let contest =
            url.split('/').skip_while(|part| !["contests", "contest"].contains(part)).nth(1);
        let mut parts = self.suite_path.split("{{");
        let mut path = parts.next().unwrap_or_default().to_string();
        for part in parts {
            let (expression, text) = part.split_once("}}").unwrap_or((part, ""));
            path += match expression.split('|').next().unwrap_or_default().trim() {
                "manifest_dir" => self.manifest.dir.as_str(),
                "contest" => contest.unwrap_or_default(),
                "bin_name" => &binary.name,
                "bin_alias" | "problem" => &binary.alias,
                unknown => unknown,
            };
            path += text;
        }
        path
    }
}

impl Binary {
    /// The key is the name if the entry has an `alias`, and else the alias.
    fn new(key: &str, entry: &Value) -> Self {
        let (name, alias) = match (entry["alias"].as_str(), entry["name"].as_str()) {
            (Some(alias), _) => (key, alias),
            (None, name) => (name.unwrap_or(key), key),
        };
        let url = entry["problem"].as_str().or(entry["problem"]["url"].as_str());
        Self { name: name.into(), alias: alias.into(), url: url.map(String::from) }
    }
}
