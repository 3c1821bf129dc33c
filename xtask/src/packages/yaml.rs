//! Reads YAML as the judges' own tools do: of a repeated key the last counts, and `<<` merges.

use super::tree::{ITEM, Node, check_depth};
use anyhow::{Context, Result, bail, ensure};
use std::collections::{HashMap, HashSet};
use std::str::Chars;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

/// This much may be copied for anchors and aliases, which a few lines can make grow without end.
const MAX_COPIED_BYTES: usize = 4 << 20;
/// Each value counts for this much beside its text, so that empty ones count too.
const VALUE_BYTES: usize = 32;

#[derive(Debug)]
struct Loader<'a> {
    parser: Parser<Chars<'a>>,
    anchors: HashMap<usize, Node>,
}

/// Returns the first document. Any later one becomes its key `---`.
pub fn parse(text: &str) -> Result<Node> {
    let mut loader = Loader { parser: Parser::new_from_str(text), anchors: HashMap::new() };
    let mut copied = 0;
    let mut documents = Vec::new();
    while loader.parser.peek()?.0 != Event::StreamEnd {
        if loader.parser.next_token()?.0 == Event::DocumentStart {
            documents.extend(loader.value("---", 0, &mut copied)?);
        }
    }
    let mut documents = documents.into_iter();
    let mut root = documents.next().unwrap_or_default();
    ensure!(root.text.is_empty(), "it has no keys: is a space missing after a colon?");
    root.children.extend(documents);
    Ok(root)
}

impl Loader<'_> {
    /// Reads the next value, or returns `None` at the end of a list or a map.
    fn value(&mut self, key: &str, depth: usize, copied: &mut usize) -> Result<Option<Node>> {
        check_depth(depth)?;
        let mut node = Node::new(key, "");
        let anchor = match self.parser.next_token()?.0 {
            Event::Scalar(text, style, anchor, _) => {
                node.is_null =
                    style == TScalarStyle::Plain && ["", "~", "null"].contains(&text.as_str());
                if !node.is_null {
                    node.text = text;
                }
                anchor
            }
            Event::SequenceStart(anchor, _) => {
                while let Some(item) = self.value(ITEM, depth + 1, copied)? {
                    node.children.push(item);
                }
                anchor
            }
            Event::MappingStart(anchor, _) => {
                while let Some(key) = self.value("", depth + 1, copied)? {
                    node.children.extend(self.value(&key.text, depth + 1, copied)?);
                }
                node.children = merged(node.children);
                anchor
            }
            Event::Alias(anchor) => {
                let original =
                    self.anchors.get(&anchor).context("an alias is inside its anchor")?;
                return copy(original, key, depth, copied).map(Some);
            }
            _ => return Ok(None),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, copy(&node, key, depth, copied)?);
        }
        Ok(Some(node))
    }
}

fn copy(original: &Node, key: &str, depth: usize, copied: &mut usize) -> Result<Node> {
    check_depth(depth)?;
    *copied += VALUE_BYTES + key.len() + original.text.len();
    if *copied > MAX_COPIED_BYTES {
        bail!("its aliases expand to more than {} MiB", MAX_COPIED_BYTES >> 20);
    }
    let mut node = Node::new(key, &original.text);
    node.is_null = original.is_null;
    for child in &original.children {
        node.children.push(copy(child, &child.key, depth + 1, copied)?);
    }
    Ok(node)
}

/// Keeps the last entry of each key, after putting those of `<<` first.
fn merged(entries: Vec<Node>) -> Vec<Node> {
    let (merges, own): (Vec<Node>, Vec<Node>) =
        entries.into_iter().partition(|entry| entry.key == "<<");
    let entries = merges.into_iter().flat_map(|merge| merge.children).chain(own);
    let mut seen = HashSet::new();
    let mut kept: Vec<Node> =
        entries.rev().filter(|entry| seen.insert(entry.key.clone())).collect();
    kept.reverse();
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_has_the_value_that_the_judge_reads() {
        for (text, words) in [
            ("", ""),
            ("a: ~", ""),
            ("a: 'null'", "null"),
            ("a: 1e-6  0.10", "1e-6,0.10"),
            ("a: [x y, 2]", "x y,2"),
            ("a: 1\nb: 2\na: 3", "3"),
            ("b: &b [1, 2]\na: *b", "1,2"),
            ("b: &b {a: 1}\n<<: *b", "1"),
            ("b: &b {a: 1}\na: 2\n<<: *b", "2"),
            ("a: 1\n---\na: 2", "1"),
        ] {
            assert_eq!(parse(text).unwrap().words("a").join(","), words, "{text}");
        }
    }

    #[test]
    fn what_would_exhaust_the_memory_or_the_stack_is_refused() {
        let chain = |count: usize, value: &str| -> String {
            let line = |at: usize| {
                format!("a{at}: &a{at} {}\n", value.replace('*', &format!("*a{}", at - 1)))
            };
            "a0: &a0 []\n".to_string() + &(1..count).map(line).collect::<String>()
        };
        let long_text = format!("a: &a {}\nb: [{}]", "x".repeat(100_000), "*a, ".repeat(100));
        for (text, cause) in [
            (chain(40, "[*, *]"), "its aliases expand to more than 4 MiB"),
            (long_text, "its aliases expand to more than 4 MiB"),
            (chain(20, "[[[[[[[[*]]]]]]]]"), "it is nested more than 100 deep"),
            ("- ".repeat(100_000), "it is nested more than 100 deep"),
            ("? ".repeat(100_000), "it is nested more than 100 deep"),
            ("a: &a [*a]".into(), "an alias is inside its anchor"),
        ] {
            assert_eq!(parse(&text).unwrap_err().to_string(), cause, "{text:.40}");
        }
    }
}
