//! Plain text: the whole file is one document.
//!
//! Its line ends become line feeds, as they do in Python's `open().read()`, so offsets hold there.

use std::io::Read;

use encoding_rs::WINDOWS_1252;
use focalis_doc::{Document, Record};

use crate::error::Fault;
use crate::input::{Parser, Source};

pub(crate) struct WholeFile(pub Option<Source>);

impl Parser for WholeFile {
    fn next_record(&mut self, warnings: &mut Vec<Fault>) -> Result<Option<Record>, Fault> {
        let text = self.0.take().map(|source| read_all(source, warnings)).transpose()?;
        Ok(text.map(|text| Record::Document(Document::new("", with_line_feeds(&text)))))
    }
}

pub(crate) fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub(crate) fn read_all(mut source: Source, warnings: &mut Vec<Fault>) -> Result<String, Fault> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes).map_err(|error| source.fault(&error))?;
    decode(bytes, 1, warnings)
}

/// Decodes UTF-8, or else Windows-1252 with a warning. `bytes` begin on `first_line`.
pub(crate) fn decode(
    bytes: Vec<u8>,
    first_line: usize,
    warnings: &mut Vec<Fault>,
) -> Result<String, Fault> {
    String::from_utf8(bytes).or_else(|error| {
        let (bytes, valid) = (error.as_bytes(), error.utf8_error().valid_up_to());
        let line = first_line + bytes[..valid].iter().filter(|&&byte| byte == b'\n').count();
        // Two Windows-1252 characters form valid UTF-8 only by a rare accident.
        let wide =
            bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars()).filter(|c| !c.is_ascii());
        if wide.count() >= bytes.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).count() {
            return Err(Fault::in_record(
                line,
                "broken UTF-8: the file is cut off, or mixes encodings",
            ));
        }
        warnings.push(Fault::at(line, "not UTF-8; read as Windows-1252"));
        Ok(WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned())
    })
}
