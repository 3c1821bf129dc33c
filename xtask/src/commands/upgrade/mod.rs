//! `upgrade`: the `io-util` of a workspace that `init` made, brought up to this xtask's.

pub mod io_util;

use crate::report::words::count;
use crate::report::{Status, Terminal};
use crate::workspace::version_file::{self, VersionFile};
use crate::workspace::{files, layout};
use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use std::collections::BTreeSet;
use std::env;
use xtask_runner::interrupt;

pub fn run(terminal: &mut Terminal) -> Result<Status> {
    // Cargo is not asked, since it cannot read a workspace whose `io-util` has a file moved away.
    let current = Utf8PathBuf::try_from(env::current_dir()?)?;
    let root = current.ancestors().find(|folder| layout::version_file(folder).exists());
    let changed = upgrade(root.unwrap_or(&current))?;
    if changed == 0 {
        terminal.good("Kept", "io-util, which needs no upgrade");
    } else {
        terminal.good("Upgraded", format_args!("{} of io-util", count(changed, "file")));
        terminal.quiet("Next", "`cargo xtask bundle` refreshes each solution that is not accepted");
    }
    Ok(Status::Passed)
}

/// Writes or removes each file that differs between the workspace's version and this one, and
/// returns how many. If the user has edited any of those, it changes nothing.
fn upgrade(root: &Utf8Path) -> Result<usize> {
    let old = VersionFile::read(root)?
        .context("`xtask init` did not make this workspace; in a clone, run `git pull`")?;
    let texts = io_util::files();
    let new = VersionFile::of(&texts);
    let dir = layout::io_util(root);
    let mut outdated = Vec::new();
    let mut conflicts = Vec::new();
    for path in BTreeSet::from_iter(old.io_util.keys().chain(new.io_util.keys())) {
        let file = dir.join(path);
        let current = if file.exists() {
            Some(version_file::digest(&files::read_text(&file)?))
        } else {
            None
        };
        let before = old.io_util.get(path);
        let after = new.io_util.get(path);
        if current.as_ref() == after {
            continue;
        }
        if current.is_none() || current.as_ref() == before {
            outdated.push(path);
        } else if before != after {
            conflicts.push(file.into_string());
        }
    }
    ensure!(
        conflicts.is_empty(),
        "nothing was upgraded, since both you and the new version have changed:\n  {}\n\
         move each away, upgrade again, and then redo your edits",
        conflicts.join("\n  ")
    );

    let _guard = interrupt::defer();
    for &path in &outdated {
        match texts.get(path) {
            Some(text) => files::write(&dir.join(path), text.as_bytes())?,
            None => files::remove(&dir.join(path))?,
        }
    }
    files::write(&layout::version_file(root), new.render().as_bytes())?;
    Ok(outdated.len())
}
