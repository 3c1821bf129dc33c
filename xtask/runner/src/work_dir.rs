//! Gives a program an empty working directory, and keeps a user's command working in it.

use crate::job::NamedFiles;
use crate::program::CommandLine;
use crate::shell::Shell;
use anyhow::{Context, Result};
use std::path::Path;
use tempfile::TempDir;

/// Creates an empty folder, which is removed when the result is dropped.
pub fn create() -> Result<TempDir> {
    tempfile::tempdir().context("cannot create a temporary folder")
}

/// Returns the command with each relative path of an existing file made absolute, so that it still
/// works in another folder. The job's named `files` stay relative, and so does a bare program name,
/// which is looked up in `PATH`.
pub fn with_absolute_paths(line: &CommandLine, files: &NamedFiles) -> CommandLine {
    let absolute = |word: &str| {
        let path = Path::new(word);
        if path.is_absolute() || !path.is_file() || files.includes(word) {
            return None;
        }
        Some(std::path::absolute(path).ok()?.to_str()?.to_string())
    };
    match line {
        CommandLine::Direct { path, args } => CommandLine::Direct {
            path: absolute(path)
                .filter(|_| path.contains(std::path::is_separator))
                .unwrap_or(path.clone()),
            args: args.iter().map(|arg| absolute(arg).unwrap_or(arg.clone())).collect(),
        },
        CommandLine::Shell(script) => {
            let quoted = |word: &str| Some(Shell::NATIVE.quote(&absolute(word)?));
            let words: Vec<String> =
                script.split(' ').map(|word| quoted(word).unwrap_or(word.into())).collect();
            CommandLine::Shell(words.join(" "))
        }
    }
}
