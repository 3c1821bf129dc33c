//! Reading and writing a user's files. A file appears whole or not at all.

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};
use tempfile::NamedTempFile;
use xtask_runner::interrupt;

pub fn read_source(path: &Utf8Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {path} as UTF-8 text"))
}

/// Reads a case file or a template as UTF-8 with LF, however an editor saved it.
pub fn read_text(path: &Utf8Path) -> Result<Vec<u8>> {
    fs::read(path).map(xtask_text::normalise).with_context(|| format!("cannot read {path}"))
}

/// Writes or replaces a file. It keeps its permissions, and a link to it stays a link.
pub fn write(path: &Utf8Path, bytes: &[u8]) -> Result<()> {
    let write = || -> Result<()> {
        let real = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let old = fs::metadata(&real).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(fs::write(real, bytes)?);
        }
        let _guard = interrupt::defer();
        let draft = draft(&real, bytes)?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        replace(draft, &real, || Ok(()))
    };
    write().with_context(|| format!("cannot write {path}"))
}

/// Writes a file unless it exists, and tells whether it did.
pub fn create(path: &Utf8Path, bytes: &[u8]) -> Result<bool> {
    let create = || -> Result<bool> {
        let _guard = interrupt::defer();
        match draft(path.as_std_path(), bytes)?.persist_noclobber(path) {
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Ok(false),
            result => Ok(result.map(|_| true)?),
        }
    };
    create().with_context(|| format!("cannot write {path}"))
}

/// Writes a hidden file beside `path`, which is deleted unless it is persisted.
fn draft(path: &Path, bytes: &[u8]) -> Result<NamedTempFile> {
    let folder = path.parent().context("it has no folder")?;
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.write_all(bytes)?;
    Ok(draft)
}

fn replace(draft: NamedTempFile, path: &Path, check: impl Fn() -> Result<()>) -> Result<()> {
    let mut draft = draft.into_temp_path();
    rename_while(&draft, path, check)?;
    draft.disable_cleanup(true);
    Ok(())
}

/// Moves a file or a folder.
pub fn rename(from: &Utf8Path, to: &Utf8Path) -> Result<()> {
    rename_while(from.as_ref(), to.as_ref(), || Ok(()))
        .with_context(|| format!("cannot write {to}"))
}

/// Renames a file. On Windows that fails while an editor or a virus scanner has it open, so it is
/// tried for a second, as long as `check` allows.
fn rename_while(from: &Path, to: &Path, check: impl Fn() -> Result<()>) -> Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let is_busy = |error: &io::Error| {
        error.kind() == ErrorKind::PermissionDenied
            || error.raw_os_error() == Some(SHARING_VIOLATION)
    };
    let start = Instant::now();
    while let Err(error) = fs::rename(from, to) {
        if !cfg!(windows) || !is_busy(&error) {
            return Err(error.into());
        }
        ensure!(start.elapsed().as_secs() < 1, "it is read-only, or another program has it open");
        thread::sleep(Duration::from_millis(20));
        check()?;
    }
    Ok(())
}

/// Replaces a file that a user may be editing, unless it no longer holds `old`.
///
/// Its time barely moves, since this is no edit of the user's, and `test` goes by their last one.
pub fn replace_source(path: &Utf8Path, old: &str, new: &str) -> Result<()> {
    let write = || -> Result<()> {
        let _guard = interrupt::defer();
        let real = fs::canonicalize(path)?;
        let before = fs::metadata(&real)?;
        let draft = draft(&real, new.as_bytes())?;
        draft.as_file().set_permissions(before.permissions())?;
        draft.as_file().set_modified(before.modified()? + Duration::from_millis(1))?;
        ensure_holds(&real, old)?;
        swap_in(draft, &real, old)
    };
    write().with_context(|| format!("cannot write {path}"))
}

/// Puts a draft in the place of a file that should hold `old`. A save may land even now, and an
/// exchange keeps what it displaced, so that it can be undone.
fn swap_in(draft: NamedTempFile, path: &Path, old: &str) -> Result<()> {
    if exchange(draft.path(), path).is_err() {
        return replace(draft, path, || ensure_holds(path, old));
    }
    let check = ensure_holds(draft.path(), old);
    if check.is_err() {
        exchange(draft.path(), path)?;
    }
    check
}

fn ensure_holds(path: &Path, text: &str) -> Result<()> {
    ensure!(fs::read(path)? == text.as_bytes(), "it changed meanwhile; run this again");
    Ok(())
}

#[cfg(any(target_os = "linux", target_vendor = "apple"))]
fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

/// Removes a file, if it is there.
pub fn remove(path: &Utf8Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        other => other.with_context(|| format!("cannot remove {path}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_is_replaced_only_while_it_is_as_it_was_read() {
        let folder = tempfile::tempdir().unwrap();
        let path = &<&Utf8Path>::try_from(folder.path()).unwrap().join("main.rs");
        for (on_disk, result) in [("read", "bundled"), ("saved since", "saved since")] {
            fs::write(path, on_disk).unwrap();
            assert_eq!(replace_source(path, "read", "bundled").is_ok(), on_disk == "read");
            assert_eq!(read_source(path).unwrap(), result);
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        }
    }

    #[test]
    #[cfg_attr(windows, ignore = "needs a system that can exchange two files")]
    fn a_save_that_lands_after_the_last_look_is_put_back() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("main.rs");
        fs::write(&path, "saved since").unwrap();
        swap_in(draft(&path, b"bundled").unwrap(), &path, "read").unwrap_err();
        assert_eq!(fs::read_to_string(&path).unwrap(), "saved since");
    }
}
