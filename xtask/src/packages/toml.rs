//! Reads a TOML document into a tree.

use super::tree::{ITEM, Node, check_depth};
use anyhow::{Result, anyhow};
use toml_edit::{Document, Item, TableLike, Value};

pub fn parse(text: &str) -> Result<Node> {
    // The error's own text would quote the line, however long that is.
    let document = Document::parse(text).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or("");
        anyhow!("{} at line {}", error.message(), before.matches('\n').count() + 1)
    })?;
    from_table("", document.as_table(), 0)
}

fn from_table(key: &str, table: &dyn TableLike, depth: usize) -> Result<Node> {
    check_depth(depth)?;
    let child = |(key, item): (&str, &Item)| match item {
        Item::Value(value) => from_value(key, value, depth + 1),
        Item::Table(table) => from_table(key, table, depth + 1),
        Item::ArrayOfTables(list) => {
            parent(key, list.iter().map(|table| from_table(ITEM, table, depth + 2)))
        }
        Item::None => Ok(Node::default()),
    };
    parent(key, table.iter().map(child))
}

fn from_value(key: &str, value: &Value, depth: usize) -> Result<Node> {
    match value {
        Value::InlineTable(table) => from_table(key, table, depth),
        Value::Array(list) => {
            parent(key, list.iter().map(|item| from_value(ITEM, item, depth + 1)))
        }
        Value::String(text) => Ok(Node::new(key, text.value())),
        Value::Integer(number) => Ok(Node::new(key, &number.value().to_string())),
        Value::Float(number) => Ok(Node::new(key, &number.value().to_string())),
        _ => Ok(Node::new(key, value.type_name())),
    }
}

fn parent(key: &str, children: impl Iterator<Item = Result<Node>>) -> Result<Node> {
    let mut node = Node::new(key, "");
    node.children = children.collect::<Result<_>>()?;
    Ok(node)
}
