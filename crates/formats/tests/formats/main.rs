//! Readers and writers, on small inputs written for these tests.

mod jats;
mod jsonl;
mod pubmed;
mod sources;

use std::io::Cursor;

use focalis_doc::{Document, IndexedText, Record};
use focalis_formats::Reader;

/// The records and warnings of an input, or the first error.
fn read(name: &str, content: impl AsRef<[u8]>) -> Result<(Vec<Record>, Vec<String>), String> {
    let stream = Cursor::new(content.as_ref().to_vec());
    let mut reader = Reader::new(stream, name, None).map_err(|error| error.to_string())?;
    let records = reader.by_ref().collect::<Result<_, _>>().map_err(|error| error.to_string())?;
    Ok((records, reader.take_warnings().iter().map(ToString::to_string).collect()))
}

#[track_caller]
fn documents(name: &str, content: impl AsRef<[u8]>) -> Vec<Document> {
    let of_record =
        |record| if let Record::Document(document) = record { Some(document) } else { None };
    read(name, content).unwrap().0.into_iter().filter_map(of_record).collect()
}

#[track_caller]
fn assert_refused(name: &str, content: impl AsRef<[u8]>, expected: &str) {
    let message = read(name, content).unwrap_err();
    assert!(message.starts_with(name) && message.contains(expected), "{message}");
}

/// Each section as `kind/heading: text`.
fn sections(document: &Document) -> Vec<String> {
    let text = IndexedText::new(&document.text);
    let sections = document.sections.iter();
    sections
        .map(|section| {
            let heading = section.heading.as_deref().unwrap_or_default();
            format!("{:?}/{heading}: {}", section.kind, text.slice(section.span()))
        })
        .collect()
}
