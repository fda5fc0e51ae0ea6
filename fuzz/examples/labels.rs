//! No curator's table, and no file of headings, makes its reader panic.

#![no_main]

use std::io::Write;

use focalis_formats::{read_indexing, read_labels};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    drop(read_labels(file.path()));
    read_indexing(file.path()).into_iter().flatten().for_each(drop);
});
