//! Finds the uses of `std` that are newer than the judge's compiler, by asking clippy.

use super::diagnostics::{self, Diagnostic, Diagnostics, Span};
use super::rustc::Rustc;
use super::source::Source;
use super::tool;
use crate::workspace::Problem;
use anyhow::{Result, ensure};
use camino::Utf8Path;
use serde::{Deserialize, Serialize};
use std::fs;
use xtask_runner::CancelToken;

const LINT: &str = "clippy::incompatible_msrv";

/// What is known of a program's `std` on its judge's compiler.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum NewerStd {
    /// It uses nothing newer, or the judge's compiler is no older than ours.
    #[default]
    None,
    Found(Vec<NewerUse>),
    NoClippy,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NewerUse {
    span: Span,
    item: String,
    /// The first version of Rust that has it.
    since: String,
}

impl NewerStd {
    pub const NO_CLIPPY: &str = "the judge's Rust is older than yours, and main.rs was not checked \
        against it; that takes `rustup component add clippy`";
}

/// Checks the main.rs in `folder`, which links to the libraries of these flags.
pub fn find(
    cancel: &CancelToken,
    rustc: &Rustc,
    problem: &Problem,
    source: &str,
    libraries: &[String],
    folder: &Utf8Path,
) -> Result<NewerStd> {
    let judge = &problem.profile;
    let Some(version) = judge.rust_version else { return Ok(NewerStd::None) };
    if rustc.version() <= Some(version) {
        return Ok(NewerStd::None);
    }
    // This hides any `clippy.toml` of the user's, whose version would count in the place of ours.
    fs::write(folder.join("clippy.toml"), format!("msrv = \"{version}\""))?;
    let mut clippy = rustc.clippy();
    clippy.args(diagnostics::judge_flags(judge)).args(libraries);
    // No `allow` in main.rs silences a forced warning, and no `deny` there stops the check.
    clippy.args(["--cap-lints=allow", "--force-warn", LINT, diagnostics::AS_JSON]);
    clippy.args(["--emit=metadata", "main.rs"]).current_dir(folder);
    clippy.env("CLIPPY_CONF_DIR", folder).env_remove("CARGO_PKG_RUST_VERSION").envs(&judge.env);
    let Ok((status, stderr)) = tool::run_until(cancel, &mut clippy) else {
        return Ok(NewerStd::NoClippy);
    };
    ensure!(status.code().is_some(), "clippy ended with {status}");
    if !status.success() {
        return Ok(NewerStd::NoClippy);
    }
    let warnings = Diagnostics::parse(&stderr).warnings;
    let uses: Vec<_> = warnings.iter().filter_map(|warning| read(warning, source)).collect();
    Ok(if uses.is_empty() { NewerStd::None } else { NewerStd::Found(uses) })
}

fn read(warning: &Diagnostic, source: &str) -> Option<NewerUse> {
    if !warning.is_from(LINT) {
        return None;
    }
    let span = warning.primary_span()?.clone();
    let code = source.get(span.byte_start..span.byte_end).unwrap_or_default();
    let item = code.split(['(', '\n']).next().unwrap_or(code).trim().into();
    // The message ends in the item's version, as in "this item is stable since `1.91.0`".
    let since = warning.message.rsplit('`').nth(1).unwrap_or_default().trim_end_matches(".0");
    Some(NewerUse { span, item, since: since.into() })
}

/// Words the lines of the compile error.
pub fn describe(problem: &Problem, source: &Source, uses: &[NewerUse]) -> Vec<String> {
    let mut lines = Vec::new();
    for NewerUse { span, item, since } in uses {
        lines.push(format!("{}: `{item}` needs Rust {since}", source.place(problem, span)));
    }
    lines.dedup();
    let judge = &problem.profile.name;
    if let Some(version) = problem.profile.rust_version {
        lines.push(format!(
            "{judge} has Rust {version}; if that is out of date, set this in Cargo.toml:"
        ));
        lines.push(format!("  [workspace.metadata.judges.{judge}]"));
        lines.push("  rust-version = \"1.…\"".into());
    }
    lines
}
