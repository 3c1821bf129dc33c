//! Splits and quotes the words of a command, by the rules of the user's shell.

#[derive(Clone, Copy, Debug)]
pub enum Shell {
    Posix,
    /// The rules of `cmd`. PowerShell agrees, unless a word contains `$` or a quote.
    Windows,
}

impl Shell {
    pub const NATIVE: Self = if cfg!(windows) { Self::Windows } else { Self::Posix };

    /// Returns whether the command needs a shell, because it is more than a program and its
    /// arguments.
    pub fn is_needed_for(self, command: &str) -> bool {
        match self {
            Self::Posix => {
                command.contains(['|', '&', ';', '<', '>', '(', '$', '*', '~', '=', '`'])
            }
            Self::Windows => {
                let mut unquoted = command.split('"').step_by(2);
                unquoted.any(|part| part.contains(['|', '&', '<', '>']))
            }
        }
    }

    /// Splits a command into words, or returns `None` if a quote is not closed.
    pub fn split(self, command: &str) -> Option<Vec<String>> {
        match self {
            Self::Posix => shlex::split(command),
            Self::Windows => split_on_windows(command),
        }
    }

    /// Quotes a word, if necessary, so that the shell reads it as one argument.
    pub fn quote(self, word: &str) -> String {
        let is_plain = |marks: &str| {
            !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || marks.contains(c))
        };
        match self {
            Self::Posix if is_plain("-_./=") => word.into(),
            Self::Posix => shlex::try_quote(word).unwrap_or_default().into(),
            Self::Windows if is_plain(r"-_./=\:") => word.into(),
            Self::Windows => quote_on_windows(word),
        }
    }

    /// Joins words into a command that [`Self::split`] splits into the same words.
    ///
    /// On Windows it prefers single quotes. The result is quoted again as an argument, and Windows
    /// PowerShell drops a double quote inside one.
    pub fn join<'a>(self, words: impl Iterator<Item = &'a String>) -> String {
        let quote = |word: &String| {
            let quoted = self.quote(word);
            let allows_single_quotes = !word.contains('\'') && !self.is_needed_for(word);
            match self {
                Self::Windows if quoted != *word && allows_single_quotes => format!("'{word}'"),
                _ => quoted,
            }
        };
        words.map(quote).collect::<Vec<_>>().join(" ")
    }
}

/// Splits at whitespace outside quotes. A backslash is an ordinary character, and so is an
/// apostrophe unless it starts a word.
fn split_on_windows(command: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut open_quote = None;
    for c in command.chars() {
        match open_quote {
            Some(quote) if c == quote => open_quote = None,
            None if c.is_whitespace() => words.extend(word.take()),
            None if c == '"' || c == '\'' && word.is_none() => {
                open_quote = Some(c);
                word.get_or_insert_default();
            }
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    open_quote.is_none().then_some(words)
}

/// Puts a word in double quotes. Each quote in it is doubled, as are backslashes before a quote.
fn quote_on_windows(word: &str) -> String {
    let quoted = |part: &str| {
        let backslashes = &part[part.trim_end_matches('\\').len()..];
        format!("\"{part}{backslashes}\"")
    };
    word.split('"').map(quoted).collect()
}

#[cfg(test)]
mod tests {
    use super::Shell::{Posix, Windows};

    #[test]
    fn posix_quotes_all_but_plain_words() {
        for (word, quoted) in [
            ("--case=../a_1.in", "--case=../a_1.in"),
            ("中文", "中文"),
            ("", "''"),
            ("a b", "'a b'"),
            ("$HOME;*", "'$HOME;*'"),
            ("O'Neil", r#""O'Neil""#),
        ] {
            assert_eq!(Posix.quote(word), quoted);
        }
    }

    #[test]
    fn joined_posix_words_split_into_the_same_words() {
        let words = ["a b", "", "'\"", r"a\b", "`a`", "#1", "a\nb", "~"].map(String::from);
        assert_eq!(Posix.split(&Posix.join(words.iter())).unwrap(), words);
    }

    #[test]
    fn posix_needs_a_shell_for_more_than_words() {
        for command in ["a | b", "a && b", "a; b", "a <b", "a $B", "a *.in", "~/a", "A=1 a"] {
            assert!(Posix.is_needed_for(command), "{command}");
        }
        for command in ["./a", "python3 'a b.py' -v"] {
            assert!(!Posix.is_needed_for(command), "{command}");
        }
    }

    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        for (command, words) in [
            (r"py ..\a.py  #1", &["py", r"..\a.py", "#1"][..]),
            (
                r#""C:\Program Files (x86)\R&D\a.exe" """#,
                &[r"C:\Program Files (x86)\R&D\a.exe", ""],
            ),
            (r"py 'my dir\a.py' \\host\O'Neil\", &["py", r"my dir\a.py", r"\\host\O'Neil\"]),
        ] {
            assert!(!Windows.is_needed_for(command));
            assert_eq!(Windows.split(command).unwrap(), words);
        }
        assert!(Windows.split("py \"a.py").is_none());
        assert!(Windows.is_needed_for(r#""a b.exe" | sort"#));
    }

    #[test]
    fn a_joined_command_splits_into_its_words() {
        for command in [r"py 'my dir\a.py' ''", r#""O'Neil" "R&D\a.exe""#] {
            assert_eq!(Windows.join(Windows.split(command).unwrap().iter()), command);
        }
    }

    #[test]
    fn windows_gets_double_quotes() {
        for (word, quoted) in [
            (r"C:\a\b.exe", r"C:\a\b.exe"),
            ("py a.py", r#""py a.py""#),
            (r#"py "a b.py""#, r#""py ""a b.py""""#),
            (r"a b\", r#""a b\\""#),
            ("", r#""""#),
        ] {
            assert_eq!(Windows.quote(word), quoted);
        }
    }
}
