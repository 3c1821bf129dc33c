//! A main.rs with a fresh block that compiles.

use super::prepare::Pipeline;
use crate::build::{Build, BuildMode, Bundle, CompileError};
use crate::report::{BundleEvent, Reporter};
use crate::workspace::Problem;
use anyhow::Result;

/// Bundles a main.rs that is about to run. A frozen one is taken as it is, and so is one with an
/// unclosed bracket or string, which the compiler explains better than the bundler does.
pub fn bundle<'a>(
    pipeline: &Pipeline<'a>,
    problem: &'a Problem,
    source: &'a str,
) -> Result<Bundle<'a>> {
    if problem.is_frozen() || !xtask_bundler::has_tokens(source) {
        return Ok(Bundle::unchanged(source));
    }
    Bundle::new(pipeline.workspace, pipeline.store, problem, source)
}

/// Compiles a bundle's pruned file or, if that fails, the one with whole libraries. Returns the file
/// that compiled. If neither does, it prefers the whole one, where rustc can suggest any method.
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
    {
        let second = pipeline.solvers.compile(problem, &whole, mode)?;
        match &second {
            Build::Ready(_) => reporter.tell(BundleEvent::Whole(error)),
            Build::Failed(other) if other.headlines().len() <= error.headlines().len() => {}
            Build::Failed(_) => return Ok((bundle.pruned.clone(), build)),
        }
        return Ok((whole, second));
    }
    Ok((bundle.pruned.clone(), build))
}

/// Tells whether the compiler misses a name that the whole libraries do not add.
fn is_typo(error: &CompileError, pruned: &str, whole: &str) -> bool {
    let uses = |name: &str, file: &str| {
        file.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|&word| word == name).count()
    };
    let headlines = error.headlines();
    let misses = headlines.iter().filter(|line| line.starts_with("error[E0425]"));
    let mut names = misses.filter_map(|line| line.split('`').nth(1));
    names.any(|name| uses(name, whole) == uses(name, pruned))
}
