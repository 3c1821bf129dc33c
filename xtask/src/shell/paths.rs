//! Keeps a user's command working in another folder than the one where it was typed.

use super::quoting::Shell;
use std::path::Path;
use xtask_runner::{CommandLine, NamedFiles, Program, ProgramKind};

/// Makes each relative path of an existing file absolute, if the program is a command of the user's.
pub fn for_another_folder(program: &Program, files: &NamedFiles) -> Program {
    if program.kind != ProgramKind::User {
        return program.clone();
    }
    Program { kind: ProgramKind::User, line: with_absolute_paths(&program.line, files) }
}

/// The problem's named `files` stay relative, and so does a bare program name, which is looked up
/// in `PATH`.
fn with_absolute_paths(line: &CommandLine, files: &NamedFiles) -> CommandLine {
    let absolute = |word: &str| {
        let path = Path::new(word);
        if path.is_absolute() || !path.is_file() || files.includes(word) {
            return None;
        }
        Some(std::path::absolute(path).ok()?.to_str()?.to_string())
    };
    match line {
        CommandLine::Direct { path, args } => {
            let mut path = path.clone();
            if path.contains(std::path::is_separator) {
                path = absolute(&path).unwrap_or(path);
            }
            let args = args.iter().map(|arg| absolute(arg).unwrap_or(arg.clone())).collect();
            CommandLine::Direct { path, args }
        }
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
        NamedFiles { input: Some(input.into()), output: None }
    }

    #[test]
    fn only_the_paths_of_the_users_files_become_absolute() {
        let direct = |[path, arg]: [&str; 2]| CommandLine::Direct {
            path: path.into(),
            args: vec![arg.into()],
        };
        let source = absolute("src/main.rs");
        let manifest = absolute("Cargo.toml");
        for (input_file, words, expected) in [
            ("a.in", ["cat", "Cargo.toml"], ["cat", &manifest]),
            ("a.in", ["src/main.rs", "missing.txt"], [&source, "missing.txt"]),
            ("a.in", ["Cargo.toml", "src"], ["Cargo.toml", "src"]),
            ("Cargo.toml", ["cat", "Cargo.toml"], ["cat", "Cargo.toml"]),
        ] {
            assert_eq!(with_absolute_paths(&direct(words), &files(input_file)), direct(expected));
        }
    }

    #[test]
    fn a_script_keeps_its_other_words_and_its_spacing() {
        let script = CommandLine::Shell("cat  src/main.rs Cargo.toml | sort".into());
        let source = Shell::NATIVE.quote(&absolute("src/main.rs"));
        assert_eq!(
            with_absolute_paths(&script, &files("Cargo.toml")),
            CommandLine::Shell(format!("cat  {source} Cargo.toml | sort"))
        );
    }
}
