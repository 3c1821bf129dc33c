//! Reads an XML document into a tree.

use super::tree::{Node, check_depth};
use anyhow::{Context, Result, ensure};
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

/// Returns the document's root element.
pub fn parse(xml: &str) -> Result<Node> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut ancestors = Vec::new();
    let mut current = Node::default();
    loop {
        match reader.read_event()? {
            Event::Start(start) => {
                ancestors.push(current);
                check_depth(ancestors.len())?;
                current = element(&start)?;
            }
            Event::End(_) => {
                let mut parent = ancestors.pop().context("an end tag has no start tag")?;
                parent.children.push(current);
                current = parent;
            }
            Event::Text(text) => current.text += &text.decode()?,
            Event::CData(text) => current.text += &text.decode()?,
            Event::GeneralRef(name) => current.text += &unescape(&format!("&{};", name.decode()?))?,
            Event::Eof => break,
            _ => {}
        }
    }
    ensure!(ancestors.is_empty(), "<{}> is never closed", current.key);
    ensure!(current.children.len() == 1, "it does not have exactly one root element");
    Ok(current.children.remove(0))
}

fn element(start: &BytesStart) -> Result<Node> {
    let mut node = Node::new(str::from_utf8(start.name().as_ref())?, "");
    // The check for a repeated attribute takes quadratic time, and one is reported as left out.
    for attribute in start.attributes().with_checks(false) {
        let attribute = attribute?;
        let name = str::from_utf8(attribute.key.as_ref())?;
        node.children.push(Node::new(name, &attribute.unescape_value()?));
    }
    Ok(node)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_and_attributes_are_unescaped() {
        let xml = "<?xml version='1.0'?><a><b/><c x='&lt;&#49;'> 1&amp;<!-- no -->&#x32;<![CDATA[&]]> </c></a>";
        let root = parse(xml).unwrap();
        assert_eq!(root.text("c/x"), Some("<1"));
        assert_eq!(root.text("c"), Some("1&2&"));
    }

    #[test]
    fn a_malformed_document_is_refused() {
        let deep = "<a>".repeat(100_000) + &"</a>".repeat(100_000);
        for xml in
            ["", "<a>", "</a>", "<a></b>", "<a/><a/>", "<a x=1/>", "<a>&what;</a>", "<a", &deep]
        {
            assert!(parse(xml).is_err(), "{xml:.20}");
        }
    }
}
