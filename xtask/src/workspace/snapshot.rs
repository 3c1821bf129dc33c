//! Reads and writes insta's snapshot files.

use super::files;
use anyhow::{Context, Result, bail, ensure};
use camino::Utf8Path;
use serde_json::json;
use xtask_text::Comparison;
use yaml_rust2::{Yaml, YamlLoader};

/// A snapshot's `expression` is this text and then the input's digest.
const DIGEST_PREFIX: &str = "the output for input ";

#[derive(Debug)]
pub struct Snapshot {
    /// The output, which ends in one newline.
    pub text: String,
    /// What confirms the text.
    pub description: Option<String>,
    /// The digest of the input that the text is for. Older snapshots have none.
    pub input: Option<u64>,
}

impl Snapshot {
    /// How the description of an output starts when nothing confirms it.
    pub const UNCHECKED: &str = "unchecked";
    pub const REFERENCE_AGREES: &str = "the reference agrees";
    pub const REFERENCES_ANSWER: &str = "the reference's answer";

    pub fn is_confirmed(&self) -> bool {
        self.description
            .as_ref()
            .is_some_and(|text| !text.is_empty() && !text.starts_with(Self::UNCHECKED))
    }

    /// Tells whether it rests on the word of the reference alone.
    pub fn is_from_reference(&self) -> bool {
        let from_reference = [Self::REFERENCE_AGREES, Self::REFERENCES_ANSWER];
        self.description.as_deref().is_some_and(|text| from_reference.contains(&text))
    }

    /// Tells whether the input is known to have been edited since the snapshot was made. An editor
    /// may add or drop the last newline, which is no edit.
    pub fn is_for_other_than(&self, input: &[u8]) -> bool {
        let Some(digest) = self.input else { return false };
        if digest == xtask_text::digest(input) {
            return false;
        }
        let other_ending = match input.strip_suffix(b"\n") {
            Some(without_newline) => without_newline.to_vec(),
            None => [input, b"\n"].concat(),
        };
        digest != xtask_text::digest(&other_ending)
    }

    /// Returns a snapshot of `output`, or `None` if `output` would not pass against it. That can
    /// happen because insta keeps no whitespace at the end, and no CRLF.
    pub fn from_output(
        input_digest: u64,
        output: &[u8],
        comparison: Comparison,
        description: String,
    ) -> Option<Self> {
        let text = normalized(&String::from_utf8_lossy(output));
        if !comparison.accepts(text.as_bytes(), output) {
            return None;
        }
        Some(Self { text, description: Some(description), input: Some(input_digest) })
    }

    pub fn read(path: &Utf8Path) -> Result<Self> {
        let bytes = files::read_text(path)?;
        Self::parse(&bytes).with_context(|| format!("{path} is a damaged snapshot; restore it, or delete it and run `cargo xtask verify`"))
    }

    /// Reads the format as insta does. To build insta for this would lengthen the first `verify`.
    fn parse(bytes: &[u8]) -> Result<Self> {
        let lines: Vec<&str> = str::from_utf8(bytes)?.lines().collect();
        let parts: Vec<&[&str]> = lines.splitn(3, |line| line.trim_end() == "---").collect();
        let [[], header, body] = parts[..] else {
            bail!("it does not start with a header between two `---` lines");
        };
        let header = YamlLoader::load_from_str(&(header.join("\n") + "\n"))?.pop();
        let header = header.filter(Yaml::is_hash).context("its header has no keys")?;
        ensure!(header["snapshot_kind"].as_str() != Some("binary"), "it holds no text");
        let digest =
            header["expression"].as_str().and_then(|text| text.strip_prefix(DIGEST_PREFIX));
        Ok(Self {
            text: normalized(&body.join("\n")),
            description: header["description"].as_str().map(String::from),
            input: digest.and_then(|hex| u64::from_str_radix(hex, 16).ok()),
        })
    }

    /// Returns the file's contents. Its strings are quoted as JSON, which is also YAML.
    pub fn render(&self, input_file: &str) -> String {
        let description = json!(self.description.as_deref().unwrap_or(""));
        let mut header = format!("description: {description}\n");
        if let Some(digest) = self.input {
            header += &format!("expression: {DIGEST_PREFIX}{digest:016x}\n");
        }
        header += &format!("input_file: {}", json!(input_file));
        format!("---\nsource: testdata/golden.rs\n{header}\n---\n{}", self.text)
    }
}

fn normalized(text: &str) -> String {
    text.trim_end().replace("\r\n", "\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;
    use xtask_text::Rule;

    #[test]
    fn it_reads_what_insta_reads() {
        for saved in [
            "---\nsource: a.rs\nexpression: output\n---\n1 2\n",
            "---\nassertion_line: 7\ndescription: \"a\\nb\"\nsnapshot_kind: text\n---\n\n 1 \n\n",
            "--- \r\ndescription: 题\r\ninfo:\r\n  a: [1]\r\n---\r\n1\r\r\n---\r\n2\r3",
            "---\ndescription: |\n  a\n---",
            "---\nsnapshot_kind: binary\nextension: png\n---\n",
            "---\ndescription: \"a\n---\n1\n",
            "---\nwords\n---\n1\n",
        ] {
            let file = tempfile::NamedTempFile::with_suffix(".snap").unwrap();
            std::fs::write(&file, saved).unwrap();
            let expected = insta::Snapshot::from_file(file.path()).ok().and_then(|snapshot| {
                Some((
                    format!("{}\n", snapshot.as_text()?),
                    snapshot.metadata().description().map(String::from),
                ))
            });
            let read = Snapshot::parse(saved.as_bytes())
                .ok()
                .map(|snapshot| (snapshot.text, snapshot.description));
            assert_eq!(read, expected, "{saved:?}");
        }
    }

    #[test]
    fn only_the_last_newline_of_an_input_may_change() {
        for (then, now, is_edited) in [
            ("1 2\n", "1 2\n", false),
            ("1 2\n", "1 2", false),
            ("1 2", "1 2\n", false),
            ("1 2\n", "1 3\n", true),
            ("1 2\n", "1\n2\n", true),
        ] {
            let input = Some(xtask_text::digest(then.as_bytes()));
            let snapshot = Snapshot { text: String::new(), description: None, input };
            assert_eq!(snapshot.is_for_other_than(now.as_bytes()), is_edited, "{then:?} {now:?}");
        }
    }

    #[test]
    fn a_snapshot_reads_back_as_it_was_written() {
        let folder = tempfile::tempdir().unwrap();
        let path = Utf8Path::from_path(folder.path()).unwrap().join("a.snap");
        let description = "it's: \"#\n---";
        let exact = Comparison { rule: Rule::Exact, tolerance: None };
        for output in ["1 2\n", "\n", "---\nx: y\n---\n", "\n a\n\n题\n"] {
            let snapshot =
                Snapshot::from_output(7, output.as_bytes(), exact, description.into()).unwrap();
            let text = snapshot.render("a: #.in");
            for saved in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
                std::fs::write(&path, saved).unwrap();
                let read = Snapshot::read(&path).unwrap();
                assert_eq!(read.text, output);
                assert_eq!(read.description.as_deref(), Some(description));
                assert_eq!(read.input, Some(7));
            }
        }
        for output in [&b"a \n"[..], b"a\n\n", b"\xff\n"] {
            assert!(Snapshot::from_output(7, output, exact, String::new()).is_none(), "{output:?}");
        }
    }
}
