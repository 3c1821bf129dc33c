//! The `Cargo.toml` of an old contest.
//!
//! Cargo is not asked, since it refuses a package that its workspace no longer lists. People drop
//! finished contests from `members` to keep their editor fast.

use crate::workspace::{files, layout};
use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use serde_json::{Map, Value, json};

#[derive(Debug)]
pub struct Manifest {
    pub dir: Utf8PathBuf,
    pub keys: Value,
    /// The folder of the nearest manifest that has a `[workspace]`, or else its own.
    pub workspace_root: Utf8PathBuf,
    workspace: Value,
}

#[derive(Debug)]
pub struct Dependency {
    pub key: String,
    /// Its name in code.
    pub library: String,
    /// Any `path` in it is absolute.
    pub table: Map<String, Value>,
}

pub fn read_toml(path: &Utf8Path) -> Result<Value> {
    toml_edit::de::from_slice(&files::read_text(path)?)
        .with_context(|| format!("cannot read {path}"))
}

impl Manifest {
    pub fn read(dir: &Utf8Path) -> Result<Self> {
        let dir = Utf8PathBuf::try_from(std::path::absolute(dir)?)?;
        let dir = layout::without_dots(&dir);
        let keys = read_toml(&layout::manifest(&dir))?;
        let workspace_of = |folder: &Utf8Path| {
            let workspace = read_toml(&layout::manifest(folder)).ok()?.get("workspace")?.clone();
            Some((folder.to_owned(), workspace))
        };
        let (workspace_root, workspace) =
            dir.ancestors().find_map(workspace_of).unwrap_or((dir.clone(), Value::Null));
        Ok(Self { dir, keys, workspace_root, workspace })
    }

    pub fn edition(&self) -> u16 {
        let year = self.keys["package"]["edition"]
            .as_str()
            .or(self.workspace["package"]["edition"].as_str());
        year.and_then(|year| year.parse().ok()).unwrap_or(2015)
    }

    /// Returns the file of a binary or an example.
    pub fn source_of(&self, name: &str) -> Utf8PathBuf {
        let mut targets =
            ["bin", "example"].into_iter().filter_map(|kind| self.keys[kind].as_array()).flatten();
        if let Some(path) =
            targets.find(|target| target["name"] == name).and_then(|target| target["path"].as_str())
        {
            return self.dir.join(path);
        }
        let usual = [
            format!("src/bin/{name}.rs"),
            format!("src/bin/{name}/main.rs"),
            format!("examples/{name}.rs"),
        ];
        let usual = usual.map(|path| self.dir.join(path));
        usual.iter().find(|path| path.exists()).unwrap_or(&usual[0]).clone()
    }

    /// Lists all that a binary or an example may use, which includes the package's own library.
    pub fn dependencies(&self) -> Vec<Dependency> {
        let mut found = Vec::new();
        for kind in ["dependencies", "dev-dependencies"] {
            for (key, value) in self.keys[kind].as_object().into_iter().flatten() {
                let mut table = as_table(value, &self.dir);
                if table.remove("workspace").is_some() {
                    table = self.inherit(key, table);
                }
                table.remove("optional");
                found.push(Dependency::new(key, table));
            }
        }
        if let Some(name) = self.keys["package"]["name"].as_str()
            && (self.keys["lib"].is_object() || self.dir.join("src/lib.rs").exists())
        {
            found.push(Dependency::new(name, as_table(&json!({"path": "."}), &self.dir)));
        }
        found
    }

    /// Returns the workspace's table for a dependency, with the package's features added.
    fn inherit(&self, key: &str, own: Map<String, Value>) -> Map<String, Value> {
        let mut table = as_table(&self.workspace["dependencies"][key], &self.workspace_root);
        let lists = [table.get("features"), own.get("features")].into_iter().flatten();
        let features: Vec<Value> = lists.filter_map(Value::as_array).flatten().cloned().collect();
        if !features.is_empty() {
            table.insert("features".into(), features.into());
        }
        table
    }
}

impl Dependency {
    /// Only the library of a folder is looked up. To know any other would take a download.
    fn new(key: &str, table: Map<String, Value>) -> Self {
        let mut library = key.replace('-', "_");
        if let Some(Value::String(path)) = table.get("path")
            && !table.contains_key("package")
            && let Ok(manifest) = read_toml(&layout::manifest(Utf8Path::new(path)))
            && let Some(name) = manifest["lib"]["name"].as_str()
        {
            library = name.into();
        }
        Self { key: key.into(), library, table }
    }
}

fn as_table(dependency: &Value, dir: &Utf8Path) -> Map<String, Value> {
    let Value::Object(mut table) = dependency.clone() else {
        return Map::from_iter([("version".into(), dependency.clone())]);
    };
    if let Some(Value::String(path)) = table.get_mut("path") {
        *path = layout::without_dots(&dir.join(&path)).into();
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TempWorkspace;

    #[test]
    fn a_package_inherits_from_a_workspace_that_does_not_list_it() {
        let temp = TempWorkspace::new();
        let root = &temp.workspace.root;
        temp.write("Cargo.toml", "[workspace]\npackage.edition = '2021'\ndependencies.a = { path = 'a', features = ['x'] }");
        temp.write("a/Cargo.toml", "lib.name = 'algo'");
        temp.write("c/src/lib.rs", "");
        temp.write(
            "c/Cargo.toml",
            "package = { name = 'abc-1', edition.workspace = true }
            [dependencies]
            a = { workspace = true, features = ['y'], optional = true }
            b-rs = '1'",
        );
        let manifest = Manifest::read(&root.join("a/../c")).unwrap();
        assert_eq!(manifest.edition(), 2021);
        let found = manifest
            .dependencies()
            .into_iter()
            .map(|dependency| json!([dependency.library, dependency.table]));
        let expected = [
            json!(["algo", {"path": root.join("a"), "features": ["x", "y"]}]),
            json!(["b_rs", {"version": "1"}]),
            json!(["abc_1", {"path": root.join("c")}]),
        ];
        assert_eq!(Vec::from_iter(found), expected);
    }
}
