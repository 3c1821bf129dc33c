//! The shape of xtask's own source: which of its modules may import which.

use crate::sandbox::repository;
use std::collections::BTreeMap;
use std::fs;

/// Each may import only those before it.
const XTASK: [&str; 10] = [
    "model",
    "store",
    "workspace",
    "build",
    "judge",
    "stress",
    "intake",
    "report",
    "pipeline",
    "commands",
];
const BUNDLER: [&str; 6] = ["lex", "parse", "graph", "prune", "emit", "lint"];

/// A module's path from the root of its crate.
type Module = Vec<String>;

#[test]
fn each_layer_imports_only_those_before_it() {
    for (dir, layers) in [("xtask/src", &XTASK[..]), ("xtask/bundler/src", &BUNDLER)] {
        let depth = |module: &Module| {
            layers.iter().position(|layer| module.first().is_some_and(|it| it == layer))
        };
        for (module, imports) in imports_in(dir) {
            if module.is_empty() || module == ["tests"] {
                continue;
            }
            let own = depth(&module).unwrap_or_else(|| panic!("{module:?} is in no layer"));
            for import in imports {
                assert!(
                    depth(&import).is_some_and(|it| it <= own),
                    "{module:?} imports {import:?}"
                );
            }
        }
    }
}

#[test]
fn no_files_import_each_other() {
    for (dir, prefix) in [
        ("xtask/bundler/src", ""),
        ("xtask/src", "report"),
        ("xtask/src", "judge"),
        ("xtask/src", "build"),
        ("xtask/src", "pipeline"),
    ] {
        let mut rest = imports_in(dir);
        rest.retain(|module, _| module.join("::").starts_with(prefix) && *module != ["tests"]);
        // What imports nothing that is left cannot be on a circle.
        while let Some(leaf) =
            rest.keys().find(|it| rest[*it].iter().all(|it| !rest.contains_key(it)))
        {
            rest.remove(&leaf.clone());
        }
        assert!(rest.is_empty(), "there is a circle among {:?}", rest.keys());
    }
}

#[test]
fn every_form_of_a_path_is_followed() {
    let source = "use crate::{a::B, c::{d, e as f}};\n// crate::no\nfn g() { super::super::h::i(); super::j }";
    let found = paths(source, &["x".into(), "y".into()]);
    let found: Vec<String> = found.iter().map(|path| path.join("::")).collect();
    assert_eq!(found, ["a::B", "c::d", "c::e", "h::i", "x::j"]);
}

/// Lists the modules of a crate's files, each with those that it declares or imports outside its tests.
fn imports_in(dir: &str) -> BTreeMap<Module, Vec<Module>> {
    let root = repository().join(dir);
    let mut sources = BTreeMap::new();
    for file in walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap) {
        let path = file.path().strip_prefix(&root).unwrap();
        if path.extension().is_some_and(|it| it == "rs") {
            let mut module: Module =
                path.with_extension("").iter().map(|it| it.display().to_string()).collect();
            module.pop_if(|last| ["mod", "lib", "main"].contains(&last.as_str()));
            sources.insert(module, fs::read_to_string(file.path()).unwrap());
        }
    }
    let imports = |module: &Module, source: &str| {
        let file_of = |path: Module| {
            (0..=path.len())
                .rev()
                .map(|len| path[..len].to_vec())
                .find(|it| sources.contains_key(it))
        };
        let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let children = sources.keys().filter(|it| it.split_last().is_some_and(|it| it.1 == module));
        let used = paths(code, module).into_iter().filter_map(file_of).filter(|it| it != module);
        used.chain(children.cloned()).collect()
    };
    sources.iter().map(|(module, source)| (module.clone(), imports(module, source))).collect()
}

/// Lists the paths in a module's source that start at `crate` or `super`, as from the crate's root.
fn paths(source: &str, module: &[String]) -> Vec<Module> {
    let code: Vec<&str> =
        source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    // Strings are every other piece between quotes.
    let code = code.join("\n").replace("'\"'", "").replace("\\\\", "").replace("\\\"", "");
    let code: String = code.split('"').step_by(2).collect();
    let spaced = ["::", "{", "}", ",", ";", "(", ")", "<", ">", "&", "[", "]", "!", "."]
        .iter()
        .fold(code, |code, mark| code.replace(mark, &format!(" {mark} ")));
    let mut words = spaced.split_whitespace().peekable();
    let mut found = Vec::new();
    while let Some(word) = words.next() {
        match word {
            "crate" if words.peek() == Some(&"::") => follow(&mut words, Vec::new(), &mut found),
            "super" if words.peek() == Some(&"::") => {
                follow(&mut words, module[..module.len() - 1].to_vec(), &mut found)
            }
            _ => {}
        }
    }
    found
}

/// Reads the rest of a path, which may branch, after the part that is in `path`.
fn follow(
    words: &mut std::iter::Peekable<std::str::SplitWhitespace>,
    mut path: Module,
    found: &mut Vec<Module>,
) {
    while words.next_if_eq(&"::").is_some() {
        match words.next().unwrap() {
            "super" => drop(path.pop()),
            "{" => {
                while let Some(word) = words.next().filter(|word| *word != "}") {
                    match word {
                        "," => {}
                        "as" => _ = words.next(),
                        name => follow(words, [&path[..], &[name.into()]].concat(), found),
                    }
                }
                return;
            }
            name => path.push(name.into()),
        }
    }
    found.push(path);
}
