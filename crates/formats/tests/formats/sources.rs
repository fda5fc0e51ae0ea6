use crate::{assert_refused, documents, gzip};

/// One small input in each format that needs no second file, and none with a telling name.
const SAMPLES: [&str; 13] = [
    r#"{"text": "Sjögren’s gout"}"#,
    "[\n{\"text\": \"Sjögren’s gout\"}\n]",
    r#"[{"sentence": ["Sjögren’s", "gout"], "ner": []}]"#,
    r#"{"documents": [{"passages": [{"offset": 0, "text": "Sjögren’s gout"}]}]}"#,
    "<?xml version='1.0' encoding='ISO-8859-1'?>\n<collection><document><passage><text>Sj&#246;gren&rsquo;s gout</text></passage></document></collection>",
    "1|t|Sjögren’s gout\n1|a|\n1\t10\t14\tgout\tDisease\n",
    "PMID- 1\nTI  - Sjögren’s\n      gout\n",
    "TY  - JOUR\nTI  - Sjögren’s gout\nER  - \n",
    "Sjögren’s\tO\ngout\tB-Disease\n",
    "Sjögren’s gout\n1,1 ADR\n\n",
    "id,text\n1,Sjögren’s gout\n",
    "Title\tYear\nSjögren’s gout\t1999\n",
    "Sjögren’s gout",
];

#[test]
fn the_way_of_saving_changes_nothing() {
    for clean in SAMPLES {
        let expected = documents("input", clean);
        assert_eq!(expected[0].text, "Sjögren’s gout", "{clean}");
        let units = || clean.encode_utf16();
        let (first, second) = clean.as_bytes().split_at(5);
        let savings: [Vec<u8>; 8] = [
            format!("\u{feff}{clean}").into(),
            clean.replace('\n', "\r\n").into(),
            clean.replace('\n', "\r").into(),
            [0xfeff].into_iter().chain(units()).flat_map(u16::to_be_bytes).collect(),
            units().flat_map(u16::to_le_bytes).collect(),
            encoding_rs::WINDOWS_1252.encode(clean).0.into(),
            gzip(clean.as_bytes()),
            [gzip(first), gzip(second)].concat(),
        ];
        for (number, saved) in savings.iter().enumerate() {
            assert_eq!(documents("input", saved), expected, "{number}: {clean}");
        }
    }
}

#[test]
fn plain_text_stays_as_it_is() {
    for text in [
        "  <5 mg {sic}\0\n\n\tend ",
        "Vitamin B\nBlood group O\nHepatitis E\n",
        "Title, abstract and text were screened, twice.\nAll, but one.",
        "Title\nOn gout\nAbstract\nIt hurts.",
        "Doses\n1,5 mg were given\n\nMore.",
        "HIV - a review\nAIDS- its end",
        "[1] Gout, a review.",
        "<Chief complaint> chest pain",
    ] {
        let document = &documents("dir/note.txt.gz", gzip(text.as_bytes()))[0];
        assert_eq!((&*document.id, &*document.text), ("note", text));
    }
}

#[test]
fn plain_text_is_decoded_and_gets_line_feeds() {
    assert_eq!(documents("a", b"\x93CAF\xc9\x94 \xb5g")[0].text, "“CAFÉ” µg");
    assert_eq!(documents("a", "one\r\ntwo\rthree\n")[0].text, "one\ntwo\nthree\n");
}

#[test]
fn what_is_not_text_is_refused() {
    assert_refused("a.txt", b"\x89PNG\r\n\x1a\n\0\0", "binary data");
    assert_refused("a.txt", "%0 Journal Article\n%T Gout\n", "export RIS");
    assert_refused("a.xlsx", b"PK\x03\x04\0\0[Content_Types].xml", "an Office document");
    assert_refused("a.txt", ["é\n".as_bytes(), b"\xe9"].concat(), "line 2: broken UTF-8");
}

#[test]
fn an_endless_record_is_refused() {
    use std::io::Read;
    for start in ["", "{\"text\": \"", "<article><p>", "id,text\n1,\""] {
        let stream = std::io::Cursor::new(start).chain(std::io::repeat(b'a'));
        let name = if start.starts_with("id") { "a.csv" } else { "a" };
        let message = crate::drain(focalis_formats::Reader::new(stream, name, Default::default()))
            .unwrap_err();
        assert!(message.contains("over the limit of 256 MB"), "{message}");
    }
}
