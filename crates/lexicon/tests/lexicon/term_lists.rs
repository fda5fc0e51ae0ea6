use std::io::Write;

use crate::{ids, is_under, lexicon, linker_of, open};

const CLEAN: &str =
    "id\tname\ttype\tsynonyms\nX:1\tSjögren syndrome\tDisease\tsicca|dry eye, primary\n";

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    let utf16 = "\u{feff}".encode_utf16().chain(CLEAN.encode_utf16()).flat_map(u16::to_le_bytes);
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(CLEAN.as_bytes()).unwrap();
    let savings: [Vec<u8>; 9] = [
        CLEAN.into(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).into(),
        CLEAN.replace('\n', "\r").into(),
        CLEAN
            .replace('\t', ";")
            .replace("name", " Name ")
            .replace("id", "Code")
            .replace("nyms", "nym")
            .into(),
        format!("My terms\n\n{}", CLEAN.replace('\n', "\n\t\t\n")).into(),
        "synonyms,type,name,id\n\"sicca|dry eye, primary\",Disease,Sjögren syndrome,X:1".into(),
        encoding_rs::WINDOWS_1252.encode(CLEAN).0.into(),
        utf16.collect(),
        gzip.finish().unwrap(),
    ];
    for (number, saved) in savings.iter().enumerate() {
        let lexicon = open("terms", saved).unwrap();
        let concept = lexicon.lookup("sicca")[0].concept;
        assert_eq!((concept.name, concept.kind), ("Sjögren syndrome", "Disease"), "{number}");
        assert_eq!(ids(&lexicon, "Dry eye primary"), ["X:1"], "{number}");
    }
}

#[test]
fn bare_terms_have_no_id() {
    let lexicon = open("terms.txt", "gout\n\n  1,2-dichloroethane \n").unwrap();
    let found = lexicon.lookup("1,2 dichloroethane")[0].concept;
    assert_eq!((found.id, found.name, found.kind), (None, "1,2-dichloroethane", "Term"));
}

#[test]
fn a_preferred_name_outranks_a_synonym() {
    let lexicon =
        linker_of(lexicon(&["X:1;pyrexia;Disease;fever", "X:2;fever;Disease", "X:1;heat"]));
    assert_eq!(ids(&lexicon, "Fever"), ["X:2", "X:1"]);
    let heat = lexicon.lookup("heat")[0].concept;
    assert_eq!((heat.name, heat.kind), ("pyrexia", "Disease"));
}

#[test]
fn a_list_can_have_a_hierarchy_and_references() {
    let rows = "id,name,parents,xrefs\nX:1,gout,X:2|X:9,Y:1\nX:2,arthritis,X:1,Y:2\nX:3,flu";
    let lexicon = open("terms.csv", rows).unwrap();
    for ancestor in ["X:1", "X:2", "X:9", "Y:2", "Arthritis"] {
        assert!(is_under(&lexicon, "X:1", ancestor) && is_under(&lexicon, "Y:1", ancestor));
        assert!(!is_under(&lexicon, "X:3", ancestor));
    }
}

#[test]
fn faults_name_file_line_and_cause() {
    for (name, content, expected) in [
        ("a.tsv", "", "a.tsv: it has no terms"),
        ("a.tsv", "id\tname\n", "a.tsv: it has no terms"),
        ("a.tsv", "code\tlabel\n1\tgout\n", "a.tsv, line 1: it has several columns, but none"),
        ("a.csv", "code,label\n1,gout\n", "a.csv, line 1: it has several columns, but none"),
        ("a.csv", "key,name\n1,gout\n", "a.csv, line 1: none of the columns"),
        ("a.csv", "id,name\n1,gout\n\n2,\n", "a.csv, line 4: the row has no name"),
        ("a.csv", "id,name\n1,gout, acute\n", "a.csv, line 2: the row has 3 cells"),
        ("a.csv", "id,name\n1,\"gout\n2,flu\n", "a.csv, line 2: a quoted cell does not end"),
        ("a.txt", "gout\n---\n", "a.txt, line 2: the name \"---\" has no letter or digit"),
        ("a.json", "{\"id\": 1}", "a.json: it is in an unknown format"),
    ] {
        let message = open(name, content).err().unwrap();
        assert!(message.contains(expected), "{message}");
    }
}
