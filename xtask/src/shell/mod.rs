//! Commands as a user types them: those that xtask is given, and those that it suggests.

mod paths;
mod program;
mod quoting;

pub use paths::for_another_folder;
pub use program::{parse_program, spell, with_args, words};
pub use quoting::Shell;

/// Returns a `cargo xtask` command that can be pasted into a shell.
pub fn xtask_command<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let words: Vec<String> = words.into_iter().map(|word| Shell::NATIVE.quote(word)).collect();
    format!("cargo xtask {}", words.join(" "))
}
