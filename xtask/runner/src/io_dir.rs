//! Passes inputs and outputs between a runner and its launcher, which must never hold them.

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use tempfile::TempDir;

/// The file of this name holds the current job's input.
pub const INPUT: &str = "input";

/// A runner's temporary folder, which is removed when it is dropped.
#[derive(Debug)]
pub struct IoDir {
    input: File,
    /// Programs write to this unnamed file. A pipe would block them when it was full.
    pub output: File,
    pub path: Utf8PathBuf,
    _dir: TempDir,
}

/// Returns the context for any failure to write in the temporary folder.
pub fn cannot_write() -> String {
    format!("cannot write in the temporary folder {}", std::env::temp_dir().display())
}

/// Creates an empty folder for a program to run in, which is removed when the result is dropped.
pub fn work_dir() -> Result<TempDir> {
    tempfile::tempdir().with_context(cannot_write)
}

impl IoDir {
    pub fn new() -> Result<Self> {
        Self::create().with_context(cannot_write)
    }

    fn create() -> Result<Self> {
        let dir = tempfile::Builder::new().prefix("xtask-").tempdir()?;
        let path = <&Utf8Path>::try_from(dir.path())?.to_owned();
        let input = File::create(path.join(INPUT))?;
        Ok(Self { input, output: tempfile::tempfile()?, path, _dir: dir })
    }

    /// Sets the input, and empties the output.
    pub fn set_input(&mut self, input: &[u8]) -> Result<()> {
        // Overwrite and then truncate, since some file systems flush a file that is emptied first.
        self.input.rewind()?;
        self.input.write_all(input).with_context(cannot_write)?;
        self.input.set_len(input.len() as u64)?;
        self.output.set_len(0)?;
        Ok(self.output.rewind()?)
    }

    /// Returns the folder for the files of a helper's protocol, with these in it and no other.
    pub fn protocol_folder(&self, files: &[(&str, &[u8])]) -> Result<Utf8PathBuf> {
        let folder = self.path.join("protocol");
        fs::remove_dir_all(&folder).ok();
        fs::create_dir(&folder).with_context(cannot_write)?;
        for (name, bytes) in files {
            fs::write(folder.join(name), bytes).with_context(cannot_write)?;
        }
        Ok(folder)
    }

    /// Returns the first `len` bytes of the output.
    pub fn read_output(&mut self, len: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(len as usize);
        self.output.rewind()?;
        (&self.output).take(len).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
