//! The shape of xtask's own source: which of its modules may import which.

use crate::sandbox::repository;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use walkdir::WalkDir;

/// Each may import only those before it.
const XTASK: [&str; 9] =
    ["shell", "store", "workspace", "build", "judge", "packages", "report", "block", "commands"];
const BUNDLER: [&str; 6] = ["lex", "parse", "graph", "prune", "emit", "lint"];

#[test]
fn each_layer_imports_only_those_before_it() {
    for (dir, layers) in [("xtask/src", &XTASK[..]), ("xtask/bundler/src", &BUNDLER)] {
        for entry in fs::read_dir(repository().join(dir)).unwrap().map(Result::unwrap) {
            let is_layer = layers.iter().any(|layer| entry.file_name() == *layer);
            assert!(is_layer || entry.path().is_file(), "{entry:?} is in no layer");
        }
        for (index, layer) in layers.iter().enumerate() {
            let code = code_in(format!("{dir}/{layer}"));
            // With these, a path could reach a layer without being seen here.
            for form in ["\nuse crate::{", "super::super::super"] {
                assert!(!code.contains(form), "{layer} has `{form}`");
            }
            for later in &layers[index + 1..] {
                assert!(!code.contains(&format!("crate::{later}")), "{layer} imports {later}");
            }
        }
    }
}

#[test]
fn only_block_and_build_use_the_bundler() {
    let uses_bundler =
        |layer: &&str| code_in(format!("xtask/src/{layer}")).contains("xtask_bundler");
    assert_eq!(Vec::from_iter(XTASK.into_iter().filter(uses_bundler)), ["build", "block"]);
}

#[test]
fn no_modules_of_one_folder_import_each_other() {
    let all = ["src", "bundler/src", "runner/src", "text/src"]
        .into_iter()
        .flat_map(|dir| WalkDir::new(repository().join("xtask").join(dir)));
    for folder in all.map(Result::unwrap).filter(|entry| entry.file_type().is_dir()) {
        let mut imports = BTreeMap::new();
        for entry in fs::read_dir(folder.path()).unwrap().map(Result::unwrap) {
            let name = entry.path().file_stem().unwrap().display().to_string();
            imports.insert(name, imported_words(&entry.path()));
        }
        // What imports nothing that is left cannot be on a circle.
        while let Some(leaf) = imports.keys().find(|&name| {
            imports[name].iter().all(|word| word == name || !imports.contains_key(word))
        }) {
            imports.remove(&leaf.clone());
        }
        assert!(imports.is_empty(), "{folder:?} has a circle among {:?}", imports.keys());
    }
}

/// Lists the words of the `use` statements by which a file reaches into its own folder.
fn imported_words(file: &Path) -> Vec<String> {
    let folder = file.parent().unwrap().file_name().unwrap().display().to_string();
    let own = if folder == "src" { "crate::".into() } else { format!("crate::{folder}::") };
    let mut words = Vec::new();
    for statement in code_in(file).split("\nuse ").skip(1) {
        let (path, _) = statement.split_once(';').unwrap();
        if path.starts_with(&own) || file.is_file() && path.starts_with("super::") {
            let parts = path.split(|c: char| !c.is_alphanumeric() && c != '_');
            words.extend(parts.map(String::from));
        }
    }
    words
}

/// Joins the Rust files at or under a path, without the tests at their ends.
fn code_in(path: impl AsRef<Path>) -> String {
    let mut code = String::new();
    for file in WalkDir::new(repository().join(path)).into_iter().map(Result::unwrap) {
        if file.path().extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(file.path()).unwrap().replace('\r', "");
            code += text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        }
    }
    code
}
