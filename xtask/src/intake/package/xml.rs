//! Reads an XML document into a tree of elements.

use anyhow::{Context, Result, ensure};
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use std::collections::BTreeMap;

/// Deeper nesting is refused, since dropping the tree would overflow the stack.
const MAX_DEPTH: usize = 100;

#[derive(Debug, Default)]
pub struct Element {
    tag: String,
    attributes: BTreeMap<String, String>,
    text: String,
    children: Vec<Element>,
}

impl Element {
    /// Returns the document's root element.
    pub fn parse(xml: &str) -> Result<Self> {
        let mut reader = Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        let mut ancestors = Vec::new();
        let mut current = Self::default();
        loop {
            match reader.read_event()? {
                Event::Start(start) => {
                    ensure!(ancestors.len() < MAX_DEPTH, "it is nested more than {MAX_DEPTH} deep");
                    ancestors.push(current);
                    current = Self::from_start_tag(&start)?;
                }
                Event::End(_) => {
                    let mut parent = ancestors.pop().context("an end tag has no start tag")?;
                    parent.children.push(current);
                    current = parent;
                }
                Event::Text(text) => current.text += &text.decode()?,
                Event::CData(text) => current.text += &text.decode()?,
                Event::GeneralRef(name) => {
                    current.text += &unescape(&format!("&{};", name.decode()?))?;
                }
                Event::Eof => break,
                _ => {}
            }
        }
        ensure!(ancestors.is_empty(), "<{}> is never closed", current.tag);
        ensure!(current.children.len() == 1, "it does not have exactly one root element");
        Ok(current.children.remove(0))
    }

    fn from_start_tag(start: &BytesStart) -> Result<Self> {
        let mut attributes = BTreeMap::new();
        for attribute in start.attributes() {
            let attribute = attribute?;
            let name = str::from_utf8(attribute.key.as_ref())?;
            attributes.insert(name.into(), attribute.unescape_value()?.into());
        }
        let tag = str::from_utf8(start.name().as_ref())?.into();
        Ok(Self { tag, attributes, ..Self::default() })
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.get(name).map(String::as_str)
    }

    /// Returns the text directly inside the element, without the whitespace around it.
    pub fn text(&self) -> &str {
        self.text.trim()
    }

    pub fn children(&self, tag: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    /// Returns the first child with this tag, or `None` if there is none.
    pub fn child(&self, tag: &str) -> Option<&Self> {
        self.children(tag).next()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_and_attributes_are_unescaped() {
        let xml = "<?xml version='1.0'?><a><b/><c x='&lt;&#49;'> 1&amp;<!-- no -->&#x32;<![CDATA[&]]> </c></a>";
        let root = Element::parse(xml).unwrap();
        let child = root.child("c").unwrap();
        assert_eq!(child.attribute("x"), Some("<1"));
        assert_eq!(child.text(), "1&2&");
    }

    #[test]
    fn a_malformed_document_is_refused() {
        let deep = "<a>".repeat(100_000) + &"</a>".repeat(100_000);
        for xml in
            ["", "<a>", "</a>", "<a></b>", "<a/><a/>", "<a x=1/>", "<a>&what;</a>", "<a", &deep]
        {
            assert!(Element::parse(xml).is_err(), "{xml:.20}");
        }
    }
}
