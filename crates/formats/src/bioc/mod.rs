//! BioC. Its XML and its JSON spell one model, which is read and written here.

mod layout;
mod model;
mod read;
mod write;
mod xml;

use crate::input::{Parser, Source};
use crate::json::Objects;
pub(crate) use write::from_document;
pub(crate) use xml::{LAYOUT, XML_END, XML_START, write_xml};

/// The keys under which a collection, and PubTator 3, list their documents.
pub(crate) const LISTS: [&str; 2] = ["documents", "PubTator3"];
pub(crate) const JSON_START: &str =
    r#"{"source":"Focalis","date":"","key":"","infons":{},"documents":["#;

pub(crate) fn json_documents(source: Source) -> impl Parser {
    Objects::new(source, &LISTS, read::to_record)
}
