//! A main.rs with a fresh block that compiles.

use super::prepare::Pipeline;
use crate::build::{Build, BuildMode, Bundle};
use crate::model::{CompileError, Problem};
use crate::report::{BundleEvent, Reporter};
use anyhow::Result;

/// Compiles a bundle's pruned file or, if that fails, the one with whole libraries. Returns the file
/// that compiled, or else the pruned one with its error.
pub fn compile(
    pipeline: &Pipeline,
    problem: &Problem,
    bundle: &Bundle,
    mode: BuildMode,
    reporter: &mut Reporter,
) -> Result<(String, Build)> {
    let build = pipeline.solvers.compile(problem, &bundle.pruned, mode)?;
    if let Build::Failed(error) = &build
        && let Some(whole) = bundle.whole()
        && !is_typo(error, &bundle.pruned, &whole)
        && let ready @ Build::Ready(_) = pipeline.solvers.compile(problem, &whole, mode)?
    {
        reporter.tell(BundleEvent::Whole(error));
        return Ok((whole, ready));
    }
    Ok((bundle.pruned.clone(), build))
}

/// Tells whether the compiler misses a name that the whole libraries do not add.
fn is_typo(error: &CompileError, pruned: &str, whole: &str) -> bool {
    let CompileError::Messages(messages, _) = error else { return false };
    let uses = |name: &str, file: &str| {
        file.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|&word| word == name).count()
    };
    let messages = console::strip_ansi_codes(messages);
    let misses = messages.lines().filter(|line| line.starts_with("error[E0425]"));
    let mut names = misses.filter_map(|line| line.split('`').nth(1));
    names.any(|name| uses(name, whole) == uses(name, pruned))
}
