use focalis_doc::Record;
use focalis_formats::{OutputFormat, Writer};
use serde_json::json;

use crate::{assert_refused, documents, read};

#[test]
fn every_field_survives_a_round_trip() {
    let line = json!({"id": "1", "text": "𝛂\u{2028}b c", "sections": [{"kind": "title", "start": 0, "end": 1}],
        "mentions": [{"type": "T", "spans": [[0, 1], [4, 5]], "text": "𝛂 c", "concepts": ["A:1", "A:2"], "note": 1}],
        "entities": [{"concept": "A:1", "name": "a", "type": "T", "mentions": [0], "focus": true, "score": 0.9321}],
        "indexing": [{"name": "A", "major": true}], "meta": {"year": 1998, "own": [null]}});
    let mut writer = Writer::new(Vec::new(), OutputFormat::Jsonl);
    writer.write(&Record::Document(documents("a", line.to_string()).remove(0))).unwrap();
    assert_eq!(String::from_utf8(writer.finish().unwrap()).unwrap(), format!("{line}\n"));
}

#[test]
fn a_bad_line_is_named() {
    for (line, cause) in [
        (r#"{"body": "x"}"#, r#"there is no "text" among the fields ["body"]"#),
        (r#"{"text": 1}"#, r#""text" is not a string"#),
        (
            r#"{"text": "é", "mentions": [{"type": "T", "spans": [[0, 2]]}]}"#,
            "mention 0 has the span",
        ),
        (r#"{"text": "x", "sections": [{"kind": "legend"}]}"#, r#"in "sections": unknown variant"#),
    ] {
        assert_refused(
            "a.jsonl",
            format!("{{\"text\": \"\"}}\n\n{line}\n"),
            &format!("line 3: {cause}"),
        );
    }
}

#[test]
fn a_misquoted_mention_is_a_warning() {
    let line =
        r#"{"text": "gout", "mentions": [{"type": "T", "spans": [[0, 4]], "text": "Gout"}]}"#;
    assert_eq!(documents("a", line)[0].mentions[0].text, "gout");
    assert!(read("a", line).unwrap().1[0].starts_with("a, line 1: "));
}
