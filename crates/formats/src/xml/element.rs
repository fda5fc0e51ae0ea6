//! The tree of one record.

use super::Line;

pub(crate) enum Node {
    Element(Element),
    Text(String),
}

/// An XML element. Names are without their namespace prefix.
pub struct Element {
    pub(crate) name: String,
    /// Where its start tag ends.
    pub(crate) line: usize,
    pub(crate) attributes: Vec<(String, String)>,
    pub(crate) children: Vec<Node>,
}

impl Element {
    pub(super) fn push_text(&mut self, text: &str) {
        match self.children.last_mut() {
            Some(Node::Text(last)) => last.push_str(text),
            _ => self.children.push(Node::Text(text.to_owned())),
        }
    }

    /// The value of an attribute.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub(crate) fn elements(&self) -> impl Iterator<Item = &Element> {
        self.children.iter().filter_map(|child| match child {
            Node::Element(element) => Some(element),
            Node::Text(_) => None,
        })
    }

    /// The descendants at a path of names such as `Journal/Title`, in order.
    pub fn all(&self, path: &str) -> Vec<&Element> {
        path.split('/').fold(vec![self], |parents, name| {
            parents
                .into_iter()
                .flat_map(Element::elements)
                .filter(|child| child.name == name)
                .collect()
        })
    }

    pub(crate) fn first(&self, path: &str) -> Option<&Element> {
        self.all(path).first().copied()
    }

    /// The text of the first of several paths that has some.
    pub fn text_at(&self, paths: &[&str]) -> Option<String> {
        paths
            .iter()
            .flat_map(|path| self.all(path))
            .map(Element::text)
            .find(|text| !text.is_empty())
    }

    /// The text of the first element at `path` whose attribute `key` is `value`.
    pub fn text_where(&self, path: &str, key: &str, value: &str) -> Option<String> {
        self.all(path)
            .into_iter()
            .find(|element| element.attribute(key) == Some(value))
            .map(Element::text)
    }

    /// Its content with all white space as it is, for formats with offsets.
    pub fn raw_text(&self) -> String {
        let parts = self.children.iter().map(|child| match child {
            Node::Element(element) => element.raw_text(),
            Node::Text(text) => text.clone(),
        });
        parts.collect()
    }

    /// Its content as one line of text.
    pub fn text(&self) -> String {
        let mut line = Line::default();
        line.push_children(self);
        line.take()
    }
}
