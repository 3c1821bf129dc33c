//! The one place where a main.rs gets its fresh block written.

use crate::build::is_same_source;
use crate::report::{BundleEvent, Reporter};
use crate::workspace::{Problem, files};
use anyhow::Result;
use camino::Utf8PathBuf;
use std::collections::HashSet;
use xtask_bundler::BlockOrigin;

/// Replaces main.rs with `new`, unless it no longer holds `old`. If that may lose what the user
/// typed in the block, the old file is kept beside it first.
pub fn save(problem: &Problem, old: &str, new: &str, reporter: &mut Reporter) -> Result<()> {
    if is_same_source(old, new) {
        return Ok(());
    }
    if may_lose_an_edit(old, new) {
        reporter.tell(BundleEvent::Kept(problem, &keep(problem, old)?));
    }
    files::replace_keeping_time(&problem.main_rs, old, new)?;
    reporter.tell(BundleEvent::Written(problem, new));
    Ok(())
}

fn may_lose_an_edit(old: &str, new: &str) -> bool {
    match BlockOrigin::of(old) {
        BlockOrigin::Generated => false,
        BlockOrigin::Edited => true,
        BlockOrigin::Unknown => {
            let new_lines: HashSet<&str> = new.lines().map(str::trim).collect();
            old.lines().any(|line| !new_lines.contains(line.trim()))
        }
    }
}

/// Writes a text to the first free one of `main.rs.1.bak`, `main.rs.2.bak` and so on.
fn keep(problem: &Problem, text: &str) -> Result<Utf8PathBuf> {
    let mut number = 1;
    loop {
        let copy = Utf8PathBuf::from(format!("{}.{number}.bak", problem.main_rs));
        if files::create(&copy, text.as_bytes())? {
            return Ok(copy);
        }
        number += 1;
    }
}
