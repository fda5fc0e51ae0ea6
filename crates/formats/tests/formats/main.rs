//! Readers and writers, on small inputs written for these tests.

mod bioc;
mod containers;
mod jats;
mod json;
mod parquet;
mod pubmed;
mod pubtator;
mod round_trips;
mod sources;
mod stand_off;
mod tables;
mod tagged;
mod tokens;

use std::io::{Cursor, Write};
use std::path::Path;

use focalis_doc::{Document, IndexedText, Record};
use focalis_formats::{Loss, OutputFormat, ReadOptions, Reader, Writer};
use tempfile::TempDir;

/// The records and warnings of an input, or its first error.
type Outcome = Result<(Vec<Record>, Vec<String>), String>;

fn drain(mut reader: Reader) -> Outcome {
    let records = reader.by_ref().collect::<Result<_, _>>().map_err(|error| error.to_string())?;
    Ok((records, reader.take_warnings().iter().map(ToString::to_string).collect()))
}

fn reader(name: &str, content: impl AsRef<[u8]>, options: ReadOptions) -> Reader {
    Reader::new(Cursor::new(content.as_ref().to_vec()), name, options)
}

fn read(name: &str, content: impl AsRef<[u8]>) -> Outcome {
    drain(reader(name, content, ReadOptions::default()))
}

fn read_path(path: impl AsRef<Path>) -> Outcome {
    drain(Reader::open([path], ReadOptions::default()).unwrap())
}

#[track_caller]
fn documents_of(outcome: Outcome) -> Vec<Document> {
    let of_record =
        |record| if let Record::Document(document) = record { Some(document) } else { None };
    outcome.unwrap().0.into_iter().filter_map(of_record).collect()
}

#[track_caller]
fn documents(name: &str, content: impl AsRef<[u8]>) -> Vec<Document> {
    documents_of(read(name, content))
}

/// Each document's id, with the line of each bad record in its place.
fn ids_going_on(name: &str, content: impl AsRef<[u8]>) -> Vec<String> {
    let records = reader(name, content, ReadOptions::default());
    let show = |record: Result<_, focalis_formats::ReadError>| match record {
        Ok(Record::Document(Document { id, .. }) | Record::Deletion(id)) => id,
        Err(error) => format!("line {}", error.line.unwrap()),
    };
    records.map(show).collect()
}

#[track_caller]
fn assert_refused(name: &str, content: impl AsRef<[u8]>, expected: &str) {
    let message = read(name, content).unwrap_err();
    assert!(message.starts_with(name) && message.contains(expected), "{message}");
}

fn write_all(mut writer: Writer, documents: &[Document]) -> Vec<(Loss, usize)> {
    documents
        .iter()
        .for_each(|document| writer.write(&Record::Document(document.clone())).unwrap());
    writer.finish().unwrap()
}

fn write(documents: &[Document], format: OutputFormat) -> (String, Vec<(Loss, usize)>) {
    let mut bytes = Vec::new();
    let losses = write_all(Writer::new(&mut bytes, format).unwrap(), documents);
    (String::from_utf8(bytes).unwrap(), losses)
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    folder
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Each section as `kind/heading: text`.
fn sections(document: &Document) -> Vec<String> {
    let text = IndexedText::new(&document.text);
    let show = |section: &focalis_doc::Section| {
        let heading = section.heading.as_deref().unwrap_or_default();
        format!("{:?}/{heading}: {}", section.kind, text.slice(section.span()))
    };
    document.sections.iter().map(show).collect()
}

/// Each mention as `type:fragment…fragment`, followed by `=id` for each concept.
fn mentions(document: &Document) -> Vec<String> {
    let text = IndexedText::new(&document.text);
    let show = |mention: &focalis_doc::Mention| {
        let fragments: Vec<_> = mention.spans.iter().map(|&span| text.slice(span)).collect();
        let concepts: String = mention.concept_ids().map(|id| format!("={id}")).collect();
        format!("{}:{}{concepts}", mention.kind, fragments.join("…"))
    };
    document.mentions.iter().map(show).collect()
}
