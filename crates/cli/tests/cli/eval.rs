use serde_json::{Value, json};

use crate::Desk;

fn document(mentions: Value, entities: Value) -> String {
    json!({"id": "1", "text": "aa bb cc dd ee", "mentions": mentions, "entities": entities})
        .to_string()
}

#[test]
fn each_measure_follows_its_rule() {
    let entity = |concept, focus| json!({"concept": concept, "type": "A", "focus": focus});
    let gold = document(
        json!([
            {"type": "A", "spans": [[0, 2], [6, 8]], "concept": "X:1"},
            {"type": "A", "spans": [[3, 8]], "concept": "X:2"},
            {"type": "B", "spans": [[9, 11]]}]),
        json!([entity("X:1", true), entity("X:2", true), entity("X:3", false)]),
    );
    let predicted = document(
        json!([
            {"type": "A", "spans": [[0, 2], [6, 8]], "concept": "X:1"},
            {"type": "A", "spans": [[3, 8]], "concept": "X:9"},
            {"type": "A", "spans": [[0, 2], [12, 14]]},
            {"type": "B", "spans": [[9, 11]], "concept": "X:4"}]),
        json!([entity("X:1", true), entity("X:9", true)]),
    );
    let desk = Desk::new();
    desk.write("gold.jsonl", gold).write("found.jsonl", predicted);
    let scores = &desk.run("eval gold.jsonl found.jsonl --json").lines()[0];
    let measures = ["mentions", "discontinuous", "linked", "focus", "background"];
    assert_eq!(
        measures.map(|name| &scores[name]),
        [85.71, 66.67, 50.0, 66.67, 66.67].map(Value::from).each_ref()
    );
    assert_eq!(scores["types"]["A"]["f1"], 80.0);

    let scores = &desk.run("eval gold.jsonl found.jsonl --json --types B").lines()[0];
    assert_eq!((&scores["mentions"], scores.get("focus")), (&json!(100.0), None));
    let table = desk.run("eval gold.jsonl found.jsonl").succeeded().out;
    assert!(
        table.contains("mentions           75.00  100.00   85.71        3          4"),
        "{table}"
    );
}

#[test]
fn files_of_other_documents_are_refused() {
    let line = |id, text| format!("{}\n", json!({"id": id, "text": text}));
    let desk = Desk::new();
    desk.write("gold.jsonl", line(1, "a") + &line(2, "b"));
    for (predicted, cause) in [
        (line(1, "a"), "the predictions lack the document \"2\""),
        (line(1, "a") + &line(3, "b"), "gold lacks the document \"3\""),
        (line(1, "a") + &line(1, "a"), "the predictions repeat the id \"1\""),
        (line(2, "c") + &line(1, "a"), "the document \"2\" has two different texts"),
    ] {
        let outcome = desk.write("found.jsonl", predicted).run("eval gold.jsonl found.jsonl");
        outcome.failed(1, &format!("gold.jsonl and found.jsonl: {cause}"));
    }
}
