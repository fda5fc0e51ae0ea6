use std::io::Write;

use crate::{assert_refused, documents};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn encodings_and_compression_change_nothing() {
    for clean in ["Sjögren’s gout", r#"{"text": "Sjögren’s gout"}"#] {
        let units = || clean.encode_utf16();
        let (first, second) = clean.as_bytes().split_at(5);
        let savings: [Vec<u8>; 7] = [
            clean.into(),
            format!("\u{feff}{clean}").into(),
            [0xfeff].into_iter().chain(units()).flat_map(u16::to_be_bytes).collect(),
            units().flat_map(u16::to_le_bytes).collect(),
            encoding_rs::WINDOWS_1252.encode(clean).0.into(),
            gzip(clean.as_bytes()),
            [gzip(first), gzip(second)].concat(),
        ];
        for saved in savings {
            assert_eq!(documents("note", saved)[0].text, "Sjögren’s gout");
        }
    }
}

#[test]
fn plain_text_stays_as_it_is() {
    let text = "  <5 mg {sic}\r\n\r\n\tend ";
    let document = &documents("dir/note.txt.gz", gzip(text.as_bytes()))[0];
    assert_eq!((&*document.id, &*document.text), ("note", text));
}

#[test]
fn what_is_not_text_is_refused() {
    assert_refused("a.txt", b"\x89PNG\r\n\x1a\n\0\0", "binary data");
    assert_refused("a.txt", ["é\n".as_bytes(), b"\xe9"].concat(), "line 2: broken UTF-8");
}
