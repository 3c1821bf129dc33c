//! Reading and writing a user's files. A file appears whole or not at all.

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant, SystemTime};
use tempfile::NamedTempFile;
use xtask_runner::interrupt;

pub fn read_source(path: &Utf8Path) -> Result<String> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {path}"))?;
    String::from_utf8(bytes)
        .ok()
        .with_context(|| format!("cannot read {path} as UTF-8 text; save it as that"))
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
        move_over(draft, &real, || Ok(()))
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

fn move_over(draft: NamedTempFile, path: &Path, check: impl Fn() -> Result<()>) -> Result<()> {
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

/// Renames a file if `check` allows. On Windows that fails while an editor or a virus scanner has
/// it open, so it is tried for a second.
fn rename_while(from: &Path, to: &Path, check: impl Fn() -> Result<()>) -> Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let is_busy = |error: &io::Error| {
        error.kind() == ErrorKind::PermissionDenied
            || error.raw_os_error() == Some(SHARING_VIOLATION)
    };
    let start = Instant::now();
    check()?;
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
pub fn replace(path: &Utf8Path, old: &str, new: &str) -> Result<()> {
    replace_as_of(path, old, new, SystemTime::now())
}

/// Does what [`replace`] does, and leaves the time at which the user last saved the file.
pub fn replace_keeping_time(path: &Utf8Path, old: &str, new: &str) -> Result<()> {
    let saved_at = saved_at(path).with_context(|| format!("cannot read {path}"))?;
    replace_as_of(path, old, new, saved_at)
}

pub fn saved_at(path: &Utf8Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

/// Tells whether two files were saved within this time of each other.
pub fn are_within(time: Duration, one: Option<SystemTime>, other: Option<SystemTime>) -> bool {
    let (Some(one), Some(other)) = (one, other) else { return false };
    one.max(other) < one.min(other) + time
}

fn replace_as_of(path: &Utf8Path, old: &str, new: &str, time: SystemTime) -> Result<()> {
    let write = || -> Result<()> {
        let _guard = interrupt::defer();
        let real = fs::canonicalize(path)?;
        let draft = draft(&real, new.as_bytes())?;
        draft.as_file().set_permissions(fs::metadata(&real)?.permissions())?;
        draft.as_file().set_modified(time)?;
        move_over(draft, &real, || {
            ensure!(fs::read(&real)? == old.as_bytes(), "it changed meanwhile; run this again");
            Ok(())
        })
    };
    write().with_context(|| format!("cannot write {path}"))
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
            assert_eq!(replace(path, "read", "bundled").is_ok(), on_disk == "read");
            assert_eq!(read_source(path).unwrap(), result);
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        }
    }

    #[test]
    fn a_kept_time_is_the_very_same() {
        let folder = tempfile::tempdir().unwrap();
        let path = &<&Utf8Path>::try_from(folder.path()).unwrap().join("main.rs");
        let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30);
        File::create(path).unwrap().set_modified(long_ago).unwrap();
        replace_keeping_time(path, "", "bundled").unwrap();
        assert_eq!(saved_at(path), Some(long_ago));
    }
}
