//! Streaming over the records of an XML file, holding one record's tree at a time.

mod element;
mod entities;
mod inline;
mod parser;

use focalis_doc::Record;

use crate::error::Fault;
pub use element::Element;
pub(crate) use element::Node;
pub(crate) use inline::Line;
pub(crate) use parser::XmlParser;

pub(crate) type Names = &'static [&'static str];
type Converter = fn(&Element, &mut Vec<Fault>) -> Result<Vec<Record>, Fault>;

/// How a format lays out its records.
pub(crate) struct Layout {
    pub name: &'static str,
    /// The elements that hold records.
    pub sets: Names,
    /// Those that do so only inside a set, since their names are too common to tell a format.
    pub inner_sets: Names,
    pub records: Names,
    /// Elements of no use anywhere, for which no tree is built.
    pub unread: Names,
    /// Elements that may stand between records.
    pub asides: Names,
    pub convert: Converter,
}

impl Layout {
    pub const NONE: Self = Self {
        name: "",
        sets: &[],
        inner_sets: &[],
        records: &[],
        unread: &[],
        asides: &[],
        convert: |_, _| Ok(Vec::new()),
    };

    /// Whether a file of this format can have `element` as its root.
    pub fn knows(&self, element: &str) -> bool {
        self.sets.contains(&element) || self.records.contains(&element)
    }
}
