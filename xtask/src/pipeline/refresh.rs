//! A main.rs with a fresh block that compiles.

use super::prepare::Pipeline;
use crate::build::{Build, BuildMode, Bundle};
use crate::model::Problem;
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
        && let ready @ Build::Ready(_) = pipeline.solvers.compile(problem, &whole, mode)?
    {
        reporter.tell(BundleEvent::Whole(error));
        return Ok((whole, ready));
    }
    Ok((bundle.pruned.clone(), build))
}
