//! The folder through which a runner and its launcher pass what is too large for a message.

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use tempfile::TempDir;

/// The name of the file that holds the input of the current job.
pub const INPUT: &str = "input";

#[derive(Debug)]
pub struct IoDir {
    input: File,
    /// A file with no name. Programs write here, so none blocks on a full pipe.
    pub output: File,
    pub path: Utf8PathBuf,
    _dir: TempDir,
}

impl IoDir {
    pub fn new() -> Result<Self> {
        Self::create().context("cannot create a temporary file")
    }

    fn create() -> Result<Self> {
        let dir = tempfile::Builder::new().prefix("xtask-").tempdir()?;
        let path = <&Utf8Path>::try_from(dir.path())?.to_owned();
        let input = File::create(path.join(INPUT))?;
        Ok(Self { input, output: tempfile::tempfile()?, path, _dir: dir })
    }

    /// Sets the input, and empties the output.
    pub fn set_input(&mut self, input: &[u8]) -> Result<()> {
        // Some file systems write to the disk at once what follows a truncation to nothing.
        self.input.rewind()?;
        self.input.write_all(input).with_context(|| format!("cannot write in {}", self.path))?;
        self.input.set_len(input.len() as u64)?;
        self.output.set_len(0)?;
        Ok(self.output.rewind()?)
    }

    /// A file for a program to read, or to write.
    pub fn file(&self, name: &str, bytes: &[u8]) -> Result<Utf8PathBuf> {
        let path = self.path.join(name);
        fs::remove_file(&path).ok();
        fs::write(&path, bytes).with_context(|| format!("cannot write {path}"))?;
        Ok(path)
    }

    pub fn empty_folder(&self, name: &str) -> Result<Utf8PathBuf> {
        let path = self.path.join(name);
        fs::remove_dir_all(&path).ok();
        fs::create_dir(&path).with_context(|| format!("cannot create {path}"))?;
        Ok(path)
    }

    pub fn read_output(&mut self, len: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(len as usize);
        self.output.rewind()?;
        (&self.output).take(len).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
