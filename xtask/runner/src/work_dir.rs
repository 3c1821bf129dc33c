//! Gives a program an empty working directory, and keeps a user's command working in it.

use crate::io_dir;
use crate::job::NamedFiles;
use crate::program::CommandLine;
use crate::shell::Shell;
use anyhow::{Context, Result};
use std::path::Path;
use tempfile::TempDir;

/// Creates an empty folder, which is removed when the result is dropped.
pub fn create() -> Result<TempDir> {
    tempfile::tempdir().with_context(io_dir::cannot_write)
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

#[cfg(test)]
mod tests {
    use super::*;

    // Cargo runs these tests in the crate's folder, so its files serve as the user's.
    fn absolute(path: &str) -> String {
        std::path::absolute(path).unwrap().display().to_string()
    }

    fn files(input: &str) -> NamedFiles {
        NamedFiles { input: Some(input.to_string().try_into().unwrap()), output: None }
    }

    #[test]
    fn only_the_paths_of_the_users_files_become_absolute() {
        let direct = |[path, arg]: [&str; 2]| CommandLine::Direct {
            path: path.into(),
            args: vec![arg.into()],
        };
        let lib = absolute("src/lib.rs");
        let manifest = absolute("Cargo.toml");
        for (input_file, words, expected) in [
            ("a.in", ["cat", "Cargo.toml"], ["cat", &manifest]),
            ("a.in", ["src/lib.rs", "missing.txt"], [&lib, "missing.txt"]),
            ("a.in", ["Cargo.toml", "src"], ["Cargo.toml", "src"]),
            ("Cargo.toml", ["cat", "Cargo.toml"], ["cat", "Cargo.toml"]),
        ] {
            assert_eq!(with_absolute_paths(&direct(words), &files(input_file)), direct(expected));
        }
    }

    #[test]
    fn a_script_keeps_its_other_words_and_its_spacing() {
        let script = CommandLine::Shell("cat  src/lib.rs Cargo.toml | sort".into());
        let lib = Shell::NATIVE.quote(&absolute("src/lib.rs"));
        assert_eq!(
            with_absolute_paths(&script, &files("Cargo.toml")),
            CommandLine::Shell(format!("cat  {lib} Cargo.toml | sort"))
        );
    }
}
