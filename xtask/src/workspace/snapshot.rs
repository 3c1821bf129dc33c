//! Reads and writes insta's snapshot files.

use super::files;
use crate::model::{Comparison, Snapshot};
use anyhow::{Context, Result, anyhow, ensure};
use camino::Utf8Path;
use serde_json::json;

/// A snapshot's `expression` is this text and then the input's digest.
const DIGEST_PREFIX: &str = "the output for input ";

impl Snapshot {
    /// Returns a snapshot of `output`, or `None` if `output` would not pass against it. That can
    /// happen because insta keeps no whitespace at the end, and no CRLF.
    pub fn from_output(
        input_digest: u64,
        output: &[u8],
        comparison: Comparison,
        description: String,
    ) -> Option<Self> {
        let text = String::from_utf8_lossy(output).trim_end().replace("\r\n", "\n") + "\n";
        comparison.accepts(text.as_bytes(), output).then_some(Self {
            text,
            description: Some(description),
            input: Some(input_digest),
        })
    }

    pub fn read(path: &Utf8Path) -> Result<Self> {
        let bytes = files::read_text(path)?;
        Self::parse(path, &bytes).with_context(|| format!("{path} is a damaged snapshot"))
    }

    fn parse(path: &Utf8Path, bytes: &[u8]) -> Result<Self> {
        // insta would read such a file without complaint, and drop part of it.
        let mut lines = str::from_utf8(bytes)?.lines().map(str::trim_end);
        let has_header = lines.next() == Some("---") && lines.any(|line| line == "---");
        ensure!(has_header, "it does not start with a header between two `---` lines");

        // insta reads only files, and only plain UTF-8.
        let snapshot = if std::fs::read(path)? == bytes {
            insta::Snapshot::from_file(path.as_std_path())
        } else {
            let copy = tempfile::NamedTempFile::new()?;
            std::fs::write(&copy, bytes)?;
            insta::Snapshot::from_file(copy.path())
        };
        let snapshot = snapshot.map_err(|error| anyhow!("{error}"))?;
        Ok(Self {
            text: format!("{}\n", snapshot.as_text().context("it holds no text")?),
            description: snapshot.metadata().description().map(String::from),
            input: snapshot
                .metadata()
                .expression()
                .and_then(|it| u64::from_str_radix(it.strip_prefix(DIGEST_PREFIX)?, 16).ok()),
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Rule;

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
