//! The one place where a main.rs gets its fresh block written.

use crate::model::Problem;
use crate::report::{BundleEvent, Reporter};
use crate::workspace::files;
use anyhow::Result;

/// Replaces main.rs with `new`, unless it no longer holds `old`.
pub fn save(problem: &Problem, old: &str, new: &str, reporter: &mut Reporter) -> Result<()> {
    files::replace_source(&problem.main_rs, old, new)?;
    reporter.tell(BundleEvent::Written(problem, new));
    Ok(())
}
