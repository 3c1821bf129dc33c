//! Writing a problem's `Cargo.toml`.

use crate::model::{Helper, ProblemConfig, ProblemStatus, Protocol, Role};
use anyhow::{Context, Result};
use serde::Serialize;
use std::ops::Range;
use toml_edit::{Array, Document, InlineTable, Value};

const STATUS: &str = "status";

/// The workspace hides the generated block behind the feature, and links the real libraries.
const FEATURES: &str = "[features]\ndefault = [\"workspace\"]\nworkspace = []\n";

/// For a new problem. Each of the `libraries` is a package's name and its path from the crate.
pub fn render(
    name: &str,
    edition: &str,
    config: &ProblemConfig,
    libraries: &[(String, String)],
) -> String {
    let mut text = format!(
        "[package]\nname = \"{name}\"\nversion.workspace = true\nedition = \"{edition}\"\n"
    );
    text += "\n[package.metadata.problem]\n";
    for (key, value) in keys(config) {
        text += &format!("{key} = {value}\n");
    }
    text += &format!("\n{FEATURES}\n[dependencies]\nio-util.workspace = true\n");
    for (library, path) in libraries {
        text += &format!("{library} = {{ path = {} }}\n", Value::from(path));
    }
    text + "\n[lints]\nworkspace = true\n"
}

/// The manifest with another `status`, and every other byte as it was.
pub fn with_status(manifest: &str, status: ProblemStatus) -> Result<String> {
    let document = Document::parse(manifest)?;
    let config = &document["package"]["metadata"]["problem"];
    let pair = |name: &str| {
        let (key, value) = config.as_table_like()?.get_key_value(name)?;
        Some(Pair {
            text: manifest,
            key: key.span()?,
            value: value.span()?,
            is_inline: config.is_inline_table(),
        })
    };
    let value = word(status).to_string();
    let (range, replacement) = match (pair(STATUS), status) {
        (None, ProblemStatus::Open) => (0..0, String::new()),
        (Some(old), ProblemStatus::Open) => (old.whole(), String::new()),
        (Some(old), _) => (old.value, value),
        (None, _) => {
            pair("title").context("it has no title")?.neighbour(&format!("{STATUS} = {value}"))
        }
    };
    Ok([&manifest[..range.start], &replacement, &manifest[range.end..]].concat())
}

/// Where a key and its value stand.
struct Pair<'a> {
    text: &'a str,
    key: Range<usize>,
    value: Range<usize>,
    is_inline: bool,
}

impl Pair<'_> {
    /// With its comma, or with its line if no comment is beside it.
    fn whole(&self) -> Range<usize> {
        let (before, after) = (
            &self.text[..self.key.start],
            self.text[self.value.end..].trim_start_matches([' ', '\t']),
        );
        let start_of = |rest: &str| self.text.len() - rest.len();
        if !self.is_inline {
            let rest = after.strip_prefix("\r\n").or(after.strip_prefix('\n')).unwrap_or(after);
            return self.line_start()..start_of(rest);
        }
        match after.strip_prefix(',') {
            Some(rest) => self.key.start..start_of(rest.trim_start_matches(' ')),
            None => before.rfind(',').unwrap_or(self.key.start)..self.value.end,
        }
    }

    /// Where and how to put another pair after this one, in the same style.
    fn neighbour(&self, pair: &str) -> (Range<usize>, String) {
        if self.is_inline {
            return (self.value.end..self.value.end, format!(", {pair}"));
        }
        let rest = &self.text[self.value.end..];
        let line_end = self.value.end + rest.find(['\r', '\n']).unwrap_or(rest.len());
        let newline = if self.text[line_end..].starts_with('\r') { "\r\n" } else { "\n" };
        // Its indentation, and any dotted keys.
        let prefix = &self.text[self.line_start()..self.key.start];
        (line_end..line_end, format!("{newline}{prefix}{pair}"))
    }

    fn line_start(&self) -> usize {
        self.text[..self.key.start].rfind('\n').map_or(0, |at| at + 1)
    }
}

/// Those that are set, in the order of the manual.
fn keys(config: &ProblemConfig) -> impl Iterator<Item = (&'static str, Value)> {
    let number = |number: std::num::NonZeroU32| Value::from(i64::from(number.get()));
    let keys = [
        ("title", Some((&config.title).into())),
        ("url", config.url.as_ref().map(Value::from)),
        ("judge", Some((&config.judge).into())),
        ("time-limit-ms", Some(number(config.time_limit_ms))),
        ("memory-limit-mb", Some(number(config.memory_limit_mb))),
        ("output-limit-mb", config.output_limit_mb.map(number)),
        ("compare", config.compare.map(word)),
        ("tolerance", config.tolerance.and_then(|it| format!("{it:e}").parse().ok())),
        ("input-file", config.input_file.as_ref().map(word)),
        ("output-file", config.output_file.as_ref().map(word)),
        ("interactive", config.interactive.then(|| true.into())),
        ("checker", config.helper(Role::Checker).map(helper)),
        ("interactor", config.helper(Role::Interactor).map(helper)),
    ];
    keys.into_iter().filter_map(|(key, value)| Some((key, value?)))
}

fn helper(helper: &Helper) -> Value {
    let mut config = InlineTable::new();
    config.insert("source", helper.source.as_str().into());
    if helper.protocol != Protocol::default() {
        config.insert("protocol", word(helper.protocol));
    }
    if !helper.args.is_empty() {
        config.insert("args", Array::from_iter(&helper.args).into());
    }
    config.into()
}

/// As it is read.
fn word(value: impl Serialize) -> Value {
    serde_json::json!(value).as_str().expect("it is a string").into()
}
