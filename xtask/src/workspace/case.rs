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

impl Case {
    /// Tells whether its name says that it is from the statement.
    pub fn is_sample(&self) -> bool {
        let name = self.name.to_lowercase();
        name.contains("sample") || name.contains("example")
    }
}

impl Snapshot {
    /// How the description of an output starts when nothing vouches for it.
    pub const UNCHECKED: &str = "unchecked";
    pub const REFERENCE_AGREES: &str = "the reference agrees";
    pub const REFERENCES_ANSWER: &str = "the reference's answer";

    pub fn is_vouched(&self) -> bool {
        self.description
            .as_ref()
            .is_some_and(|it| !it.is_empty() && !it.starts_with(Self::UNCHECKED))
    }

    /// Tells whether it rests on the word of the reference alone.
    pub fn is_from_reference(&self) -> bool {
        let from_reference = [Self::REFERENCE_AGREES, Self::REFERENCES_ANSWER];
        self.description.as_deref().is_some_and(|it| from_reference.contains(&it))
    }

    /// Tells whether the input is known to have been edited since the snapshot was made.
    pub fn is_for_other_than(&self, input: &[u8]) -> bool {
        self.input.is_some_and(|digest| digest != xtask_text::digest(input))
    }
}
