//! The canonical form of a document, and its entities.

use focalis_doc::*;
use serde_json::json;

fn document(value: serde_json::Value) -> Document {
    serde_json::from_value(value).unwrap()
}

#[test]
fn canonical_form_sorts_merges_and_keeps_references() {
    let mut found = document(json!({
        "text": "𝛂 renal and hepatic failure",
        "mentions": [
            {"type": "Disease", "spans": [[20, 27], [12, 19]], "note": "kept"},
            {"type": "Disease", "spans": [[2, 7], [20, 27]], "text": "kidney failure"}],
        "entities": [{"name": "liver", "type": "Disease", "mentions": [0]}]}));
    assert_eq!(found.canonicalise(), Ok(vec![("kidney failure".into(), "renal failure".into())]));
    assert_eq!(
        serde_json::to_value(&found.mentions).unwrap(),
        json!([
            {"type": "Disease", "spans": [[2, 7], [20, 27]], "text": "renal failure"},
            {"type": "Disease", "spans": [[12, 27]], "text": "hepatic failure", "note": "kept"}])
    );
    assert_eq!(found.entities[0].mentions, [1]);
}

#[test]
fn impossible_annotations_are_refused() {
    for (annotations, cause) in [
        (json!({"mentions": [{"type": "X", "spans": [[2, 9]]}]}), "text of 4 characters"),
        (json!({"mentions": [{"type": "X", "spans": [[3, 1]]}]}), "[3, 1]"),
        (json!({"mentions": [{"type": "X", "spans": []}]}), "no spans"),
        (json!({"sections": [{"kind": "title", "start": 0, "end": 5}]}), "section 0"),
        (json!({"entities": [{"mentions": [0]}]}), "only 0 mentions"),
    ] {
        let mut found = document(annotations);
        found.text = "gout".into();
        let message = found.canonicalise().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn entities_group_by_concept_or_folded_text() {
    let mut found = document(json!({
        "text": "TNF-α gout podagra tnf alpha",
        "mentions": [
            {"type": "Gene", "spans": [[0, 5]]},
            {"type": "Disease", "spans": [[6, 10]], "concept": "X:1"},
            {"type": "Disease", "spans": [[11, 18]], "concepts": ["X:1", "X:2"]},
            {"type": "Gene", "spans": [[19, 28]]}]}));
    found.canonicalise().unwrap();
    found.group_entities(|id| (id == "X:1").then(|| "Gout".to_owned()));
    let groups: Vec<_> =
        found.entities.iter().map(|e| (e.name.as_str(), &e.mentions[..])).collect();
    assert_eq!(groups, [("TNF-α", &[0, 3][..]), ("Gout", &[1, 2]), ("podagra", &[2])]);
}

#[test]
fn an_abandoned_file_leaves_the_old_one() {
    use std::io::Write;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    write_atomically(&path, b"good").unwrap();
    AtomicFile::create(&path).unwrap().write_all(b"half").unwrap();
    assert_eq!(std::fs::read(&path).unwrap(), b"good");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}
