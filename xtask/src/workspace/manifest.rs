//! Writes a problem's `Cargo.toml`.

use super::{ProblemConfig, ProblemStatus};
use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::json;
use std::collections::BTreeMap;
use toml_edit::ser::ValueSerializer;
use toml_edit::{DocumentMut, InlineTable, Item, RawString, TableLike, Value};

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

pub fn render(name: &str, edition: &str, config: &ProblemConfig) -> String {
    let mut document: DocumentMut = TEMPLATE.parse().expect("the template is TOML");
    document["package"]["name"] = name.into();
    document["package"]["edition"] = edition.into();
    let table = toml_edit::ser::to_document(config).expect("it is a table").into_table();
    document["package"]["metadata"]["problem"] = table.into();
    document.to_string()
}

/// Returns the manifest with those of these dependencies that it lacks.
pub fn with_dependencies(
    manifest: &str,
    lines: &BTreeMap<String, serde_json::Value>,
) -> Result<String> {
    edit(manifest, |document| {
        let dependencies = document.entry("dependencies").or_insert(toml_edit::table());
        let dependencies =
            dependencies.as_table_like_mut().context("[dependencies] is no table")?;
        for (key, table) in lines {
            let mut value = match table.get("version") {
                Some(version) if *table == json!({"version": version}) => {
                    version.serialize(ValueSerializer::new())?
                }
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

/// Returns the manifest with another `status`. An open problem needs none.
pub fn with_status(manifest: &str, status: ProblemStatus) -> Result<String> {
    if status == ProblemStatus::Open {
        without_key(manifest, "status")
    } else {
        with_key(manifest, "status", status)
    }
}

/// Returns the manifest with a key of the problem's table set.
pub fn with_key(manifest: &str, key: &str, value: impl Serialize) -> Result<String> {
    with_value(manifest, key, value.serialize(ValueSerializer::new())?)
}

/// Sets a key such as `tolerance` or `checker.args`, and keeps the comments around its old value.
pub fn with_value(manifest: &str, path: &str, mut value: Value) -> Result<String> {
    edit(manifest, |document| {
        let (table, key) = parent_of(document, path)?;
        if let Some(old) = table.get_mut(key).and_then(Item::as_value_mut) {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        } else {
            table.insert(key, value.into());
            // A helper's table is inline, and the space before its brace would stay where it was.
            if key != path {
                table.fmt();
            }
        }
        Ok(())
    })
}

/// Removes a key. Its comments would go with it, so they move to the key after it, or else before it.
pub fn without_key(manifest: &str, path: &str) -> Result<String> {
    edit(manifest, |document| {
        let (table, key) = parent_of(document, path)?;
        let comments = comments_on(table, key);
        let index = table.iter().position(|(other, _)| other == key).unwrap_or(0);
        table.remove(key);
        let (after, before): (Vec<_>, Vec<_>) = table
            .iter_mut()
            .enumerate()
            .filter(|(_, (_, item))| item.is_value())
            .partition(|(at, _)| *at >= index);
        if let Some((_, (mut next, _))) = after.into_iter().next() {
            for comment in comments.iter().rev() {
                let prefix = format!("{comment}\n{}", text(next.leaf_decor().prefix()));
                next.leaf_decor_mut().set_prefix(prefix);
            }
        } else if let Some((_, (_, Item::Value(last)))) = before.into_iter().last() {
            for comment in comments {
                let suffix = format!("{}\n{comment}", text(last.decor().suffix()));
                last.decor_mut().set_suffix(suffix);
            }
        }
        Ok(())
    })
}

/// Reads the problem's table, as cargo would give it.
pub fn problem_keys(manifest: &str) -> Result<serde_json::Value> {
    let mut document: serde_json::Value = toml_edit::de::from_str(manifest)?;
    Ok(document["package"]["metadata"]["problem"].take())
}

/// Returns the table that holds a key of the problem's or of a helper's, and the key's own name.
fn parent_of<'a, 'p>(
    document: &'a mut DocumentMut,
    path: &'p str,
) -> Result<(&'a mut dyn TableLike, &'p str)> {
    let table = document["package"]["metadata"]["problem"].as_table_like_mut();
    let table = table.context("it has no [package.metadata.problem]; add that line")?;
    let Some((helper, key)) = path.split_once('.') else { return Ok((table, path)) };
    let inner = table.entry(helper).or_insert(InlineTable::new().into()).as_table_like_mut();
    Ok((inner.with_context(|| format!("`{helper}` is no table"))?, key))
}

/// Lists the comments above a key and beside it.
fn comments_on(table: &dyn TableLike, name: &str) -> Vec<String> {
    let Some((key, Item::Value(value))) = table.get_key_value(name) else { return Vec::new() };
    let lines = text(key.leaf_decor().prefix()).lines().chain([text(value.decor().suffix())]);
    lines.map(str::trim).filter(|line| line.starts_with('#')).map(String::from).collect()
}

fn text(decor: Option<&RawString>) -> &str {
    decor.and_then(RawString::as_str).unwrap_or("")
}

/// Changes a manifest, and keeps its comments, its layout and its kind of line end.
fn edit(manifest: &str, change: impl FnOnce(&mut DocumentMut) -> Result<()>) -> Result<String> {
    let text = manifest.trim_start_matches('\u{feff}');
    let byte_order_mark = &manifest[..manifest.len() - text.len()];
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut document: DocumentMut = text.replace("\r\n", "\n").parse()?;
    change(&mut document)?;
    Ok(format!("{byte_order_mark}{document}").replace('\n', newline))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::{Helper, Protocol, Stack};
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
        let manifest = render("p", "2021", &config);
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
        let document: DocumentMut = manifest.parse().unwrap();
        assert_eq!(document["package"]["metadata"]["problem"]["title"].as_str(), Some("a\\\n[b]"));
    }

    #[test]
    fn a_status_comes_and_goes_without_another_change() {
        // The status line goes where the `|` is.
        let line = "status = \"unsolved\"\n";
        for (manifest, line) in [
            (
                "# Mine.\n[package.metadata.problem]\n  title = 'p' # why\nn  = 1_0\n|\n# Next.\n[b]\n",
                line,
            ),
            (
                "\u{feff}[package.metadata.problem]\r\ntitle = '''\r\np'''\r\nn = 1\r\n|",
                "status = \"unsolved\"\r\n",
            ),
            (
                "[package]\nmetadata.problem.title = 'p'\nmetadata.problem.checker.source = 'c'\n|",
                "metadata.problem.status = \"unsolved\"\n",
            ),
            (
                "[package.metadata]\nproblem = { title = 'p', 'n'  = 1 |}\n",
                ", status = \"unsolved\" ",
            ),
            (
                "[package.metadata.problem]\ntitle = 'p'\n|[b]\n[package.metadata.problem.checker]\n",
                line,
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
            ("n = 1 # a\n# b\nstatus = '' # c\n", Open, "n = 1 # a\n# b\n# c\n"),
            ("n = 1 # a\nstatus = ''\n# b\nm = 1\n", Open, "n = 1 # a\n# b\nm = 1\n"),
        ] {
            let manifest = |keys| format!("[package.metadata.problem]\n{keys}");
            assert_eq!(with_status(&manifest(old), status).unwrap(), manifest(new));
        }
    }
}
