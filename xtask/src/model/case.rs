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

#[derive(Debug)]
pub struct Snapshot {
    /// The output, which ends in one newline.
    pub text: String,
    /// What vouches for the text.
    pub description: Option<String>,
    /// The digest of the input that the text is for. Older snapshots have none.
    pub input: Option<u64>,
}

impl Snapshot {
    /// How the description of an output starts when nothing vouches for it.
    pub const UNCHECKED: &str = "unchecked";

    pub fn is_vouched(&self) -> bool {
        self.description
            .as_ref()
            .is_some_and(|it| !it.is_empty() && !it.starts_with(Self::UNCHECKED))
    }

    /// Tells whether the input is known to have been edited since the snapshot was made.
    pub fn is_for_other_than(&self, input: &[u8]) -> bool {
        self.input.is_some_and(|digest| digest != xtask_text::digest(input))
    }
}
