//! Finds the uses of `std` that are newer than the judge's compiler, by asking clippy.

use super::diagnostics::{self, Diagnostic, Diagnostics};
use super::rustc::Rustc;
use super::{source, tool};
use crate::workspace::Problem;
use anyhow::Result;
use camino::Utf8Path;
use serde::{Deserialize, Serialize};
use std::fs;
use xtask_runner::CancelToken;

const LINT: &str = "clippy::incompatible_msrv";

/// What is known of a program's `std` on its judge's compiler.
#[derive(Debug, Default, Serialize, Deserialize)]
pub enum NewerStd {
    /// It uses nothing newer, or the judge's compiler is no older than ours.
    #[default]
    None,
    /// The lines of the compile error.
    Found(Vec<String>),
    NoClippy,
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
    let stderr = match tool::run_until(cancel, &mut clippy) {
        Ok((status, stderr)) if status.success() => stderr,
        _ => return Ok(NewerStd::NoClippy),
    };
    let warnings = Diagnostics::parse(&stderr).warnings;
    let uses = warnings.iter().filter(|warning| warning.is_from(LINT));
    let mut lines: Vec<String> = uses.map(|found| describe(problem, source, found)).collect();
    if lines.is_empty() {
        return Ok(NewerStd::None);
    }
    lines.dedup();
    lines.push(format!(
        "{} has Rust {version}; if that is out of date, set this in Cargo.toml:",
        judge.name
    ));
    lines.push(format!("  [workspace.metadata.judges.{}]", judge.name));
    lines.push("  rust-version = \"1.…\"".into());
    Ok(NewerStd::Found(lines))
}

fn describe(problem: &Problem, text: &str, found: &Diagnostic) -> String {
    let line = found.line_in_main_rs().unwrap_or_default();
    let code = found.code_in(text).unwrap_or_default();
    let item = code.split(['(', '\n']).next().unwrap_or(code).trim();
    // The message ends in the item's version, as in "this item is stable since `1.91.0`".
    let since = found.message.rsplit('`').nth(1).unwrap_or_default().trim_end_matches(".0");
    let whose =
        if source::hand_written_line(text, line).is_some() { "" } else { ", in a library," };
    format!("{}:{line}: `{item}`{whose} needs Rust {since}", problem.relative(&problem.main_rs))
}
