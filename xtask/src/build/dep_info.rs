//! What a compiler says that it read, in the Makefile syntax that rustc, cargo and C compilers share.

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

#[derive(Debug, Default)]
pub struct DepInfo {
    pub files: Vec<Utf8PathBuf>,
    /// The variables that `env!` and `option_env!` asked for, and found set.
    pub variables: Vec<String>,
}

impl DepInfo {
    pub fn read(path: &Utf8Path) -> Result<Self> {
        let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {path}"))?;
        Ok(Self::parse(&text))
    }

    pub fn parse(text: &str) -> Self {
        let mut found = Self::default();
        for line in text.replace("\r\n", "\n").replace("\\\n", " ").lines() {
            if let Some(variable) = line.strip_prefix("# env-dep:") {
                found.variables.extend(variable.split_once('=').map(|(name, _)| name.into()));
            } else if let Some((_target, files)) = line.split_once(": ") {
                // No path holds a NUL, so it can stand for a space that is part of one.
                let files = files.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
                let files = files.split_ascii_whitespace();
                found.files.extend(files.map(|file| file.replace('\0', " ").into()));
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_gives_its_files() {
        for (text, files) in [
            ("main: main.rs a\\ b.rs\n\nmain.rs:\n", "main.rs|a b.rs"),
            (
                "a.o: a.c \\\n a.h\nb.o: b.c \\\r\n /1\\#/$$linux/b.h\r\n",
                "a.c|a.h|b.c|/1#/$linux/b.h",
            ),
            ("C:\\t\\x.rlib: C:\\my\\ lib\\lib.rs\n", "C:\\my lib\\lib.rs"),
        ] {
            let expected: Vec<&str> = files.split('|').collect();
            assert_eq!(DepInfo::parse(text).files, expected);
        }
    }

    #[test]
    fn only_a_variable_that_was_set_counts() {
        let found = DepInfo::parse("# env-dep:UNSET\n# env-dep:LOCAL=a: b\n");
        assert_eq!(found.variables, ["LOCAL"]);
        assert!(found.files.is_empty());
    }
}
