//! An input, and what its output should be.

use camino::Utf8PathBuf;

#[derive(Debug)]
pub struct Case {
    pub name: String,
    pub input: Utf8PathBuf,
    pub golden: Option<Golden>,
}

#[derive(Debug)]
pub enum Golden {
    /// The answer is the statement's or the judge's, and nothing proposes to change it.
    Answer(Utf8PathBuf),
    Snapshot(Utf8PathBuf),
}

impl Case {
    /// Tells whether its name says that it is from the statement.
    pub fn is_sample(&self) -> bool {
        let name = self.name.to_lowercase();
        name.contains("sample") || name.contains("example")
    }
}
