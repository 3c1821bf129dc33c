//! The crates that a judge has: its profile's `crates`.

use cargo_metadata::semver::{Version, VersionReq};
use cargo_metadata::{Dependency, DependencyKind, Package};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Debug, Default, Hash, Deserialize)]
#[serde(try_from = "BTreeMap<String, Value>")]
pub struct JudgeCrates(Vec<JudgeCrate>);

/// One crate that a judge has, written as a line of a `[dependencies]` table.
#[derive(Clone, Debug, Hash)]
pub struct JudgeCrate {
    pub key: String,
    pub package: String,
    version: Option<VersionReq>,
    /// The keys of the judge's other crates that a program needs with this one.
    pub needs: Vec<String>,
    /// The line's value, as a table for cargo.
    pub table: Map<String, Value>,
}

/// A manifest asks for a version of a crate that the judge does not have.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VersionMismatch {
    pub judge: String,
    pub package: String,
    pub on_judge: VersionReq,
    /// The features that the judge turns on.
    pub features: Vec<String>,
    /// The package whose manifest it is.
    pub user: String,
    pub asked: VersionReq,
}

impl JudgeCrates {
    pub fn all(&self) -> &[JudgeCrate] {
        &self.0
    }

    /// Tells whether code may call one of them by this name.
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|krate| krate.is_called(name))
    }

    /// Lists the crates that a package asks for in another version than the judge's.
    pub fn mismatches(&self, judge: &str, user: &Package) -> Vec<VersionMismatch> {
        let mismatch = |dependency: &Dependency| {
            let krate = self.find(dependency).filter(|krate| !krate.suits(&dependency.req))?;
            Some(VersionMismatch {
                judge: judge.into(),
                package: krate.package.clone(),
                on_judge: krate.version.clone()?,
                features: Vec::deserialize(krate.table.get("features").unwrap_or_default())
                    .unwrap_or_default(),
                user: user.name.to_string(),
                asked: dependency.req.clone(),
            })
        };
        let normal =
            user.dependencies.iter().filter(|dependency| dependency.kind == DependencyKind::Normal);
        normal.filter_map(mismatch).collect()
    }

    /// Tells whether one of them takes the place of a dependency. A local package always gets the
    /// judge's version, and a download only if that is one that it asks for.
    pub fn serves(&self, user: &Package, dependency: &Dependency) -> bool {
        self.find(dependency)
            .is_some_and(|krate| user.source.is_none() || krate.suits(&dependency.req))
    }

    /// Finds the judge's own copy of a dependency. A user's library of the same name is not one.
    fn find(&self, dependency: &Dependency) -> Option<&JudgeCrate> {
        let source = dependency.source.as_ref();
        let is_published = source.is_some_and(|source| !source.repr.starts_with("git+"));
        let found = self.0.iter().find(|krate| krate.package == dependency.name)?;
        if is_published || found.version.is_none() { Some(found) } else { None }
    }
}

impl JudgeCrate {
    fn new(key: String, value: Value) -> Result<Self, String> {
        let mut table = match value {
            Value::String(_) => Map::from_iter([("version".into(), value)]),
            Value::Object(table) => table,
            _ => return Err(format!("`crates.{key}` must be a version or a table, not {value}")),
        };
        let version = table.get("version").map(VersionReq::deserialize).transpose();
        let version = version.map_err(|error| format!("the version of `crates.{key}`: {error}"))?;
        let package = table.get("package").and_then(Value::as_str).unwrap_or(&key).into();
        let needs = table.remove("needs").map(Vec::deserialize).transpose();
        let needs = needs.map_err(|error| format!("`needs` of `crates.{key}`: {error}"))?;
        Ok(Self { key, package, version, needs: needs.unwrap_or_default(), table })
    }

    /// Tells whether code may call it by this name. The library of `ac-library-rs` is `ac_library`.
    pub fn is_called(&self, name: &str) -> bool {
        let key = self.key.replace('-', "_");
        key == name || key.strip_suffix("_rs") == Some(name)
    }

    /// Tells whether a package depends on it, or on another crate that has its name in code.
    pub fn is_declared_by(&self, user: &Package) -> bool {
        let mut normal =
            user.dependencies.iter().filter(|dependency| dependency.kind == DependencyKind::Normal);
        normal.any(|dependency| {
            let key = dependency.rename.as_ref().unwrap_or(&dependency.name);
            dependency.name == self.package || self.is_called(&key.replace('-', "_"))
        })
    }

    /// Drops the `=` before its version, if the workspace has a later one in the same range. Cargo
    /// takes only one version from a range, and xtask itself may need the later.
    pub fn unpin_if_behind(&mut self, package: &str, locked: &Version) {
        if self.package != package {
            return;
        }
        let Some(on_judge) = &self.version else { return };
        let loose = lowest(on_judge).to_string();
        if !on_judge.matches(locked)
            && VersionReq::parse(&loose).is_ok_and(|range| range.matches(locked))
        {
            self.table.insert("version".into(), loose.into());
        }
    }

    /// Tells whether one version can be both the judge's and the one asked for.
    fn suits(&self, asked: &VersionReq) -> bool {
        let Some(on_judge) = &self.version else { return true };
        asked.matches(&lowest(on_judge)) || on_judge.matches(&lowest(asked))
    }
}

impl fmt::Display for VersionMismatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { judge, package, on_judge, features, user, asked } = self;
        let on_judge = on_judge.to_string();
        let version = on_judge.trim_start_matches(['=', '^']);
        let features: String = features.iter().map(|feature| format!(" -F {feature}")).collect();
        write!(f, "{judge} has {package} {version}, and `{user}` asks for {asked}; ")?;
        write!(f, "in its folder, run `cargo add {package}@{on_judge}{features}`")
    }
}

impl TryFrom<BTreeMap<String, Value>> for JudgeCrates {
    type Error = String;

    fn try_from(table: BTreeMap<String, Value>) -> Result<Self, String> {
        table
            .into_iter()
            .map(|(key, value)| JudgeCrate::new(key, value))
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

fn lowest(requirement: &VersionReq) -> Version {
    match requirement.comparators.first() {
        Some(bound) => {
            Version::new(bound.major, bound.minor.unwrap_or(0), bound.patch.unwrap_or(0))
        }
        None => Version::new(0, 0, 0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_suits_if_cargo_could_choose_the_judge_s() {
        let table = [
            ("=0.5.0", "0.5", true),
            ("=0.5.0", "*", true),
            ("=0.5.0", "0.6", false),
            ("=0.9.2", "0.9.5", false),
            ("0.8", "0.8.5", true),
            ("0.8", "0.7", false),
        ];
        for (on_judge, asked, expected) in table {
            let krate = JudgeCrate::new("a".into(), on_judge.into()).unwrap();
            assert_eq!(krate.suits(&asked.parse().unwrap()), expected, "{on_judge} for {asked}");
        }
    }

    #[test]
    fn a_pin_is_dropped_only_for_a_later_version_in_its_range() {
        for (package, locked, expected) in [
            ("a", "2.13.0", "2.11.0"),
            ("a", "2.11.0", "=2.11.0"),
            ("a", "2.10.0", "=2.11.0"),
            ("a", "3.0.0", "=2.11.0"),
            ("b", "2.13.0", "=2.11.0"),
        ] {
            let mut krate = JudgeCrate::new("a".into(), "=2.11.0".into()).unwrap();
            krate.unpin_if_behind(package, &locked.parse().unwrap());
            assert_eq!(krate.table["version"], expected, "{package} {locked}");
        }
    }
}
