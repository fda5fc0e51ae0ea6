use focalis_formats::OutputFormat;
use serde_json::json;

use crate::{assert_refused, documents, ids_going_on, read, sections, write};

#[test]
fn every_field_survives_a_round_trip() {
    let line = json!({"id": "1", "text": "𝛂\u{2028}b c", "sections": [{"kind": "title", "start": 0, "end": 1}],
        "mentions": [{"type": "T", "spans": [[0, 1], [4, 5]], "text": "𝛂 c", "concepts": ["A:1", "A:2"], "note": 1}],
        "entities": [{"concept": "A:1", "name": "a", "type": "T", "mentions": [0], "focus": true, "score": 0.9321}],
        "indexing": [{"name": "A", "major": true}], "meta": {"year": 1998, "own": [null]}});
    let written = write(&documents("a", line.to_string()), OutputFormat::Jsonl).0;
    assert_eq!(written, format!("{line}\n"));
}

#[test]
fn a_bad_line_is_named() {
    for (line, cause) in [
        (r#"{"words": "x"}"#, r#"there is no "text", "title" or "abstract" among ["words"]"#),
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

#[test]
fn arrays_and_objects_over_several_lines_are_read() {
    let one = json!({"id": 1, "text": "a [b] \"}"});
    let pretty = serde_json::to_string_pretty(&one).unwrap();
    for saved in [
        format!("[{one},{one}]"),
        format!("[\n{pretty},\n{pretty}\n]"),
        format!("{pretty}\n{pretty}"),
    ] {
        assert_eq!(documents("a", saved), documents("a", format!("{one}\n{one}")));
    }
    assert_refused("a", format!("[{one},\n{one}"), "line 2: the file is cut off");
    assert_refused("a", format!("{}{one}", "[".repeat(200)), "deeper than the limit");
}

#[test]
fn fields_of_other_names_are_guessed() {
    let document = &documents("a", r#"[{"PMID": 7, "Abstract": "It hurts.", "Title": "Gout"}]"#)[0];
    assert_eq!(
        (&*document.id, sections(document)),
        ("7", vec!["Title/: Gout".into(), "Abstract/: It hurts.".into()])
    );
    let document =
        &documents("a", r#"{"title": "Gout", "text": "It hurts.", "relations": [[1, 2]]}"#)[0];
    assert_eq!(
        (&*document.text, json!(document.meta)),
        ("It hurts.", json!({"title": "Gout", "relations": [[1, 2]]}))
    );
}

#[test]
fn reading_goes_on_after_a_bad_record() {
    let (good, bad) = (r#"{"id": "a", "text": ""}"#, r#"{"text": nope}"#);
    assert_eq!(ids_going_on("a", format!("{good}\n{bad}\n{good}")), ["a", "line 2", "a"]);
    let broken = ["{\"text\": \"é".as_bytes(), b"\xe9\"}\n", good.as_bytes()].concat();
    assert_eq!(ids_going_on("a", broken), ["line 1", "a"]);
    assert_eq!(ids_going_on("a", format!("[{good},\n{bad},\n{good}]")), ["a", "line 2", "a"]);
}
