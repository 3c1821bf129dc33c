//! The keys of a YAML, XML, TOML or ini file, and which of them have been read.
//!
//! A path such as `subtasks/-/time` has `/` between its keys, and `-` for the items of a list. An
//! XML element's attributes and children are both its keys.

use anyhow::{Context, Result, ensure};
use std::cell::Cell;
use std::collections::BTreeSet;

/// Deeper nesting is refused, since walking the tree would overflow the stack.
const MAX_DEPTH: usize = 100;
pub const ITEM: &str = "-";

#[derive(Debug, Default)]
pub struct Node {
    pub key: String,
    pub text: String,
    pub children: Vec<Node>,
    /// Whether it is YAML's `~`, and not an empty text.
    pub is_null: bool,
    is_read: Cell<bool>,
}

impl Node {
    pub fn new(key: &str, text: &str) -> Self {
        Self { key: key.into(), text: text.into(), ..Self::default() }
    }

    pub fn from_ini(text: &str) -> Result<Self> {
        let lines = text.lines().filter(|line| !line.trim_start().starts_with([';', '#']));
        let entries = lines.map(|line| line.split_once('=').unwrap_or((line, line)));
        let node = |(key, value): (&str, &str)| {
            Self::new(key.trim(), value.trim().trim_matches(['"', '\'']))
        };
        Ok(Self { children: entries.map(node).collect(), ..Self::default() })
    }

    /// Returns every node at a path.
    pub fn all(&self, path: &str) -> Vec<&Self> {
        let mut found = vec![self];
        for key in path.split('/').filter(|key| !key.is_empty()) {
            found = found
                .iter()
                .flat_map(|node| &node.children)
                .filter(|child| child.key == key)
                .collect();
        }
        found
    }

    pub fn first(&self, path: &str) -> Option<&Self> {
        self.all(path).first().copied()
    }

    /// Reads the first value at a path, or returns `None` if it is missing or empty. The empty path
    /// is the node itself.
    pub fn text(&self, path: &str) -> Option<&str> {
        let node = self.first(path)?;
        node.is_read.set(true);
        Some(node.text.trim()).filter(|text| !text.is_empty())
    }

    /// Reads a value with all its whitespace, even if it is empty.
    pub fn exact_text(&self, path: &str) -> Option<&str> {
        let node = self.first(path)?;
        node.is_read.set(true);
        if node.is_null { None } else { Some(&node.text) }
    }

    pub fn number(&self, path: &str) -> Result<Option<f64>> {
        let parse = |text: &str| text.parse().with_context(|| format!("its {path} is {text:?}"));
        self.text(path).map(parse).transpose()
    }

    /// Reads the items of a list, or the words of a string.
    pub fn words(&self, path: &str) -> Vec<String> {
        let words = self.text(path).unwrap_or("").split_whitespace();
        let items =
            self.all(&format!("{path}/{ITEM}")).into_iter().filter_map(|item| item.text(""));
        words.chain(items).map(String::from).collect()
    }

    /// Counts everything at and under these paths as read, since it bears on no verdict.
    pub fn ignore(&self, paths: &[&str]) {
        for node in paths.iter().flat_map(|path| self.all(path)) {
            node.ignore_all();
        }
    }

    pub fn ignore_all(&self) {
        self.is_read.set(true);
        for child in &self.children {
            child.ignore_all();
        }
    }

    /// Lists the keys whose values have not been read, as in `limits.code`.
    pub fn unread(&self) -> BTreeSet<String> {
        let mut found = BTreeSet::new();
        for child in &self.children {
            child.find_unread("", &mut found);
        }
        found
    }

    fn find_unread(&self, parent: &str, found: &mut BTreeSet<String>) {
        let path = match self.key.as_str() {
            key if parent.is_empty() => format!("{key:.60}"),
            ITEM => parent.into(),
            key => format!("{parent:.200}.{key:.60}"),
        };
        for child in &self.children {
            child.find_unread(&path, found);
        }
        if !self.is_read.get() && !self.text.trim().is_empty() {
            found.insert(path);
        }
    }
}

pub fn check_depth(depth: usize) -> Result<()> {
    ensure!(depth <= MAX_DEPTH, "it is nested more than {MAX_DEPTH} deep");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::yaml;

    #[test]
    fn a_key_is_unread_until_its_value_is_asked_for() {
        let text =
            "{a: {b: 1, c: 2}, list: [{x: 1, y: 2}, {y: 3}], map: 5, one: [1], no: , by: {z: 1}}";
        let root = yaml::parse(text).unwrap();
        assert_eq!(root.text("a/b"), Some("1"));
        assert_eq!(root.text("list/-/x"), Some("1"));
        assert_eq!(root.text("map/key"), None);
        assert_eq!(root.text("one"), None);
        root.ignore(&["by", "absent"]);
        assert_eq!(Vec::from_iter(root.unread()), ["a.c", "list.y", "map", "one"]);
    }
}
