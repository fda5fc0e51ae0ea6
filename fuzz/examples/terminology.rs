//! No source of a lexicon makes building it panic, and no text makes using it panic.

#![no_main]

use std::io::Write;

use focalis_doc::Document;
use focalis_lexicon::{Finding, Lexicon, Linker};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    let Ok(lexicon) = Lexicon::open(file.path()) else { return };
    let mut linker = Linker::default();
    linker.push(lexicon, &Finding::All);
    let mut document = Document::new("", String::from_utf8_lossy(bytes));
    linker.annotate(&mut document);
    linker.link(&mut document);
    linker.lookup(document.text.lines().last().unwrap_or_default());
});
