//! What every fuzz target checks: no input makes a reader panic or give an invalid document, and
//! no document that was read makes a writer fail.

use std::io::{Cursor, sink};
use std::sync::LazyLock;

use focalis_doc::Record;
use focalis_formats::{OutputFormat, ReadOptions, Reader, Table, Writer};
use tempfile::TempDir;

const OUTPUTS: [OutputFormat; 11] = [
    OutputFormat::Json,
    OutputFormat::BiocXml,
    OutputFormat::BiocJson,
    OutputFormat::Pubtator,
    OutputFormat::Conll,
    OutputFormat::Csv(Table::Entities),
    OutputFormat::Csv(Table::Mentions),
    OutputFormat::Tsv(Table::Concepts),
    OutputFormat::Parquet,
    OutputFormat::Html,
    OutputFormat::View,
];

/// A folder with the text `a.txt`, for the stand-off formats to annotate.
static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.txt"), "Gout hurts.\r\n𝛂 hip and knée pain").unwrap();
    folder
});

/// Reads `bytes` in the format of this name; `detect` leaves the format, or container, open.
pub fn check(format: &str, bytes: &[u8]) {
    let mut options = ReadOptions::default();
    options.format = (format != "detect").then(|| format.replace('_', "-").parse().unwrap());
    let (path, is_stand_off) =
        (FOLDER.path().join("a"), ["brat", "share", "knowtator"].contains(&format));
    let reader = if is_stand_off {
        std::fs::write(&path, bytes).unwrap();
        Reader::open([path], options).unwrap()
    } else {
        Reader::new(Cursor::new(bytes.to_vec()), "a", options)
    };
    for record in reader.flatten() {
        if let Record::Document(document) = &record {
            let mut checked = document.clone();
            assert_eq!(checked.canonicalise(), Ok(Vec::new()));
            assert_eq!(&checked, document);
        }
        // One writer for each input keeps the fuzzer fast.
        let mut writer = Writer::new(sink(), OUTPUTS[bytes.len() % OUTPUTS.len()]).unwrap();
        writer.write(&record).unwrap();
        writer.finish().unwrap();
    }
}

/// Makes the binary a fuzz target for the format that it is named after.
#[macro_export]
macro_rules! target {
    () => {
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| $crate::check(env!("CARGO_BIN_NAME"), bytes));
    };
}
