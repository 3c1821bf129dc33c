//! `init`: a new workspace, for an xtask that is installed.

use super::upgrade::io_util;
use crate::report::{Status, Terminal, visible};
use crate::workspace::version_file::VersionFile;
use crate::workspace::{examples, files, layout};
use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use cargo_metadata::MetadataCommand;
use std::collections::BTreeSet;
use std::fs;
use xtask_runner::interrupt;

/// Each file of this text starts at a line `== PATH`.
const WORKSPACE: &str = include_str!("workspace.txt");

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Its folder, which is made if it is missing
    dir: Utf8PathBuf,
}

pub fn run(Args { dir }: &Args, terminal: &mut Terminal) -> Result<Status> {
    create(dir).with_context(|| format!("no workspace was made in {dir}"))?;
    terminal.good("Created", format_args!("a workspace in {}", visible(dir.as_str())));
    terminal.quiet("Next", "go there, and run `cargo xtask listen` or `cargo xtask new NAME`");
    Ok(Status::Passed)
}

/// Makes a workspace in `root`, or nothing. The folder may exist, and hold files of other names.
fn create(root: &Utf8Path) -> Result<()> {
    let new_folders: Vec<&Utf8Path> =
        root.ancestors().take_while(|folder| !folder.exists()).collect();
    let _guard = interrupt::defer();
    populate(root).inspect_err(|_| {
        for folder in new_folders {
            fs::remove_dir(folder).ok();
        }
    })
}

/// Adds all the files to `root`, or none of them.
fn populate(root: &Utf8Path) -> Result<()> {
    fs::create_dir_all(root).context("it cannot be made a folder")?;
    let contents = contents();
    let top_level = contents.iter().filter_map(|(path, _)| path.iter().next());
    let mut entries: BTreeSet<Utf8PathBuf> = top_level.map(|name| root.join(name)).collect();
    entries.insert(layout::lock(root));
    for entry in &entries {
        ensure!(
            entry.symlink_metadata().is_err(),
            "{entry} exists already; move it away, or give another folder"
        );
    }
    write(root, &contents).inspect_err(|_| {
        for entry in &entries {
            fs::remove_dir_all(entry).or_else(|_| fs::remove_file(entry)).ok();
        }
    })
}

/// Writes the files, and has cargo read them. That makes the lock file, and shows whether cargo can
/// use this folder at all.
fn write(root: &Utf8Path, contents: &[(Utf8PathBuf, String)]) -> Result<()> {
    for (path, text) in contents {
        files::create(&root.join(path), text.as_bytes())?;
    }
    let mut cargo = MetadataCommand::new();
    cargo.current_dir(root).other_options(["--offline".into()]);
    cargo.exec().map(drop).context("cargo cannot use it")
}

/// Returns each file's path from the workspace, and its text.
fn contents() -> Vec<(Utf8PathBuf, String)> {
    let root = Utf8Path::new("");
    let io_util = io_util::files();
    let mut contents = vec![
        (layout::version_file(root), VersionFile::of(&io_util).render()),
        (layout::new_crate(root, "template.rs"), examples::MAIN_RS.into()),
    ];
    for file in WORKSPACE.split("== ").skip(1) {
        let (path, text) = file.split_once('\n').expect("a path ends its line");
        contents.push((path.into(), text.into()));
    }
    contents
        .extend(io_util.into_iter().map(|(path, text)| (layout::io_util(root).join(path), text)));
    contents
}
