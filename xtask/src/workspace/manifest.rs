//! Writes a problem's `Cargo.toml`.

use crate::model::{JudgeCrate, ProblemConfig, ProblemStatus};
use anyhow::{Context, Result};
use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use toml_edit::ser::ValueSerializer;
use toml_edit::{DocumentMut, InlineTable, Item, Key, RawString, Value};

/// Every new manifest starts as this. The `workspace` feature hides the generated block, so that
/// cargo links the real libraries.
const TEMPLATE: &str = r#"[package]
name = ""
version.workspace = true
edition = ""

[package.metadata.problem]

[features]
default = ["workspace"]
workspace = []

[dependencies]
io-util.workspace = true

[lints]
workspace = true
"#;

/// Returns the manifest of a new problem. Each library is a package's name and its path from the
/// new crate.
pub fn render(
    name: &str,
    edition: &str,
    config: &ProblemConfig,
    libraries: &[(String, String)],
) -> String {
    let mut document: DocumentMut = TEMPLATE.parse().expect("the template is TOML");
    document["package"]["name"] = name.into();
    document["package"]["edition"] = edition.into();
    let table = toml_edit::ser::to_document(config).expect("it is a table").into_table();
    document["package"]["metadata"]["problem"] = table.into();
    for (library, path) in libraries {
        document["dependencies"][library] = InlineTable::from_iter([("path", path)]).into();
    }
    document.to_string()
}

/// Returns the manifest with those of these dependencies that it lacks.
pub fn with_dependencies(manifest: &str, crates: &[JudgeCrate]) -> Result<String> {
    edit(manifest, |document| {
        let dependencies = document.entry("dependencies").or_insert(toml_edit::table());
        let dependencies =
            dependencies.as_table_like_mut().context("[dependencies] is no table")?;
        for JudgeCrate { key, table, .. } in crates {
            let mut value = match table.get("version") {
                Some(version) if table.len() == 1 => version.serialize(ValueSerializer::new())?,
                _ => table.serialize(ValueSerializer::new())?,
            };
            if let Some(table) = value.as_inline_table_mut() {
                table.sort_values_by(|a, _, b, _| (a != "version").cmp(&(b != "version")));
            }
            if !dependencies.contains_key(key) {
                dependencies.insert(key, value.into());
            }
        }
        Ok(())
    })
}

/// Returns the manifest with another `status`.
pub fn with_status(manifest: &str, status: ProblemStatus) -> Result<String> {
    edit(manifest, |document| replace_status(document, status))
}

/// Changes a manifest, and keeps its comments, layout and line ends.
fn edit(manifest: &str, change: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<String> {
    let text = manifest.trim_start_matches('\u{feff}');
    let byte_order_mark = &manifest[..manifest.len() - text.len()];
    let mut document: DocumentMut = text.parse()?;
    change(&mut document)?;
    Ok(byte_order_mark.to_string() + &restore_line_ends(text, &document.to_string()))
}

fn replace_status(document: &mut DocumentMut, status: ProblemStatus) -> Result<()> {
    let problem = &mut document["package"]["metadata"]["problem"];
    let table = problem.as_table_like_mut().context("it has no [package.metadata.problem]")?;

    // toml_edit adds a key only at the end of a table, so the entries are edited as a list.
    let entries = table.iter().filter_map(|(name, _)| table.get_key_value(name));
    let mut entries = entries.map(|(key, item)| (key.clone(), item.clone())).collect();
    set_status(&mut entries, status)?;
    table.clear();
    for (key, item) in entries {
        // Through `TableLike`, an inline table would lose the key's spacing and comments.
        match (&mut *problem, item) {
            (Item::Value(Value::InlineTable(table)), Item::Value(value)) => {
                table.insert_formatted(&key, value);
            }
            (Item::Table(table), item) => {
                table.insert_formatted(&key, item);
            }
            _ => unreachable!("an inline table holds only values"),
        }
    }
    Ok(())
}

/// Changes `status`, adds it after `title`, or removes it if the problem is open.
fn set_status(entries: &mut Vec<(Key, Item)>, status: ProblemStatus) -> Result<()> {
    let position = |name: &str| entries.iter().position(|(key, _)| key.get() == name);
    let title = position("title").context("it has no title")?;
    match (position("status"), status) {
        (None, ProblemStatus::Open) => {}
        (None, _) => {
            let indentation = prefix(&entries[title].0).rsplit('\n').next().unwrap_or("");
            let mut key = Key::new("status");
            key.leaf_decor_mut().set_prefix(indentation);
            entries.insert(title + 1, (key, status_value(status).into()));
        }
        (Some(at), ProblemStatus::Open) => {
            // Its comments go above the next key, or above the title if it is the last.
            let comments = comments(&entries[at]);
            let next = (at + 1..entries.len()).find(|&next| entries[next].1.is_value());
            let (key, _) = &mut entries[next.unwrap_or(title)];
            let with_comments = comments + prefix(key);
            key.leaf_decor_mut().set_prefix(with_comments);
            entries.remove(at);
        }
        (Some(at), _) => {
            let value = entries[at].1.as_value_mut().context("its status is a table")?;
            let decor = value.decor().clone();
            *value = status_value(status);
            *value.decor_mut() = decor;
        }
    }
    Ok(())
}

/// Returns what stands before a key: blank lines, comments and indentation.
fn prefix(key: &Key) -> &str {
    key.leaf_decor().prefix().and_then(RawString::as_str).unwrap_or("")
}

/// Returns the comments above an entry and beside it, each as a whole line.
fn comments((key, item): &(Key, Item)) -> String {
    let beside = item.as_value().and_then(|value| value.decor().suffix()?.as_str()).unwrap_or("");
    let lines = prefix(key).lines().chain(beside.trim_start().lines());
    lines.filter(|line| line.contains('#')).map(|line| format!("{line}\n")).collect()
}

/// Gives each unchanged line the end that it had in `old`, since toml_edit ends every line with LF.
fn restore_line_ends(old: &str, new: &str) -> String {
    let newline = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let padded = format!("{old}{newline}");
    let with_ends: Vec<&str> = padded.split_inclusive('\n').collect();
    let old_lines: Vec<&str> = old.lines().collect();
    let new_lines: Vec<&str> = new.lines().collect();

    let mut text = String::new();
    for change in capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines) {
        if change.tag() == DiffTag::Equal {
            text += &with_ends[change.old_range()].concat();
        } else {
            text.extend(new_lines[change.new_range()].iter().flat_map(|line| [line, newline]));
        }
    }
    if old.ends_with('\n') { text } else { text.trim_end_matches(['\r', '\n']).into() }
}

fn status_value(status: ProblemStatus) -> Value {
    status.serialize(ValueSerializer::new()).expect("it is a string")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Helper, Protocol, Stack};
    use ProblemStatus::{Accepted, Open, Unsolved};

    #[test]
    fn a_new_manifest_has_the_keys_that_are_set() {
        let mut config = ProblemConfig::new("a\\\n[b]", "pta");
        config.url = Some("u".into());
        config.stack_mb = Some(Stack::Megabytes(config.memory_limit_mb));
        config.tolerance = Some(0.5);
        config.input_file = "a.in".to_string().try_into().ok();
        config.interactive = true;
        config.checker = Some(Helper::new("c.py", Protocol::Kattis));
        config.interactor = Some(Helper {
            args: vec!["a".into(), "b".into()],
            time_limit_ms: Some(config.time_limit_ms),
            full_marks: vec![1.0, 100.0],
            ..Helper::new("i.c", Protocol::Testlib)
        });
        let manifest = render("p", "2021", &config, &[("algo".into(), "../algo".into())]);
        assert!(
            manifest.contains("\"2021\"\n\n[package.metadata.problem]\ntitle = "),
            "{manifest}"
        );
        let keys = r#"url = "u"
judge = "pta"
time-limit-ms = 1000
memory-limit-mb = 256
stack-mb = 256
tolerance = 0.5
input-file = "a.in"
interactive = true
checker = { source = "c.py", protocol = "kattis" }
interactor = { source = "i.c", args = ["a", "b"], time-limit-ms = 1000, full-marks = [1.0, 100.0] }

[features]"#;
        assert!(manifest.contains(keys), "{manifest}");
        assert!(manifest.contains("algo = { path = \"../algo\" }\n\n[lints]"), "{manifest}");
        let document: DocumentMut = manifest.parse().unwrap();
        assert_eq!(document["package"]["metadata"]["problem"]["title"].as_str(), Some("a\\\n[b]"));
    }

    #[test]
    fn a_status_comes_and_goes_without_another_change() {
        // The status line goes where the `|` is.
        for (manifest, line) in [
            (
                "# Mine.\n[package.metadata.problem]\n  title = 'p' # why\n|n  = 1_0\n\n# Next.\n[b]\n",
                "  status = \"unsolved\"\n",
            ),
            (
                "\u{feff}[package.metadata.problem]\r\ntitle = '''\r\np'''\r\n|n = 1\r\n",
                "status = \"unsolved\"\r\n",
            ),
            (
                "[package.metadata]\nproblem = {\n  # Why.\n  title = 'p',|\n  n = 1, # So.\n}\n",
                "  status = \"unsolved\",",
            ),
            ("[package.metadata.problem]\ntitle = 'p'|", "\nstatus = \"unsolved\""),
            (
                "[package]\nmetadata.problem.title = 'p'\n|metadata.problem.checker.source = 'c'\n",
                "metadata.problem.status = \"unsolved\"\n",
            ),
            (
                "[package]\n[package.metadata]\r\nproblem = { title = 'p',| 'n'  = 1 }",
                " status = \"unsolved\",",
            ),
            (
                "[package.metadata.problem]\ntitle = 'p'\n|[b]\n[package.metadata.problem.checker]\n",
                "status = \"unsolved\"\n",
            ),
        ] {
            let open = manifest.replace('|', "");
            let accepted = with_status(&open, Accepted).unwrap();
            let unsolved = with_status(&accepted, Unsolved).unwrap();
            assert_eq!(unsolved, manifest.replace('|', line));
            assert_eq!(with_status(&unsolved, Open).unwrap(), open);
        }
    }

    #[test]
    fn comments_on_the_status_are_kept() {
        let first = "# Above.\nstatus = 'unsolved' # Beside.\ntitle = 'p'\n";
        for (old, status, new) in [
            (first, Accepted, "# Above.\nstatus = \"accepted\" # Beside.\ntitle = 'p'\n"),
            (first, Open, "# Above.\n# Beside.\ntitle = 'p'\n"),
            ("title = 'p'\nstatus = '' # a\n# b\nn = 1\n", Open, "title = 'p'\n# a\n# b\nn = 1\n"),
            ("title = 'p'\nstatus = '' # a\nb.c = 1\n", Open, "# a\ntitle = 'p'\nb.c = 1\n"),
            ("title = 'p'\nstatus = '' # a\n", Open, "# a\ntitle = 'p'\n"),
        ] {
            let manifest = |keys| format!("[package.metadata.problem]\n{keys}");
            assert_eq!(with_status(&manifest(old), status).unwrap(), manifest(new));
        }
    }
}
