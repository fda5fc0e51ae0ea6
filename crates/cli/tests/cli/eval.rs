use serde_json::{Value, json};

use crate::{Desk, column};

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

#[test]
fn the_analyses_follow_their_rules() {
    let mention = |kind, spans: &[[usize; 2]]| json!({"type": kind, "spans": spans});
    let line = |mentions: &[Value]| {
        json!({"id": "1", "text": "aa bb cc dd ee\nff gg\nhh ii jj\nkk", "mentions": mentions})
            .to_string()
    };
    let (right, nested) = (mention("A", &[[0, 2], [9, 11]]), mention("A", &[[6, 11]]));
    let gold =
        [right.clone(), nested, mention("A", &[[15, 17]]), mention("A", &[[21, 23], [27, 29]])];
    let found =
        [right, mention("B", &[[15, 17]]), mention("A", &[[21, 29]]), mention("A", &[[30, 32]])];
    let desk = Desk::new();
    desk.write("gold.jsonl", line(&gold)).write("found.jsonl", line(&found));
    let scores = &desk
        .run("eval gold.jsonl found.jsonl --json --overlap --errors --sentences lines")
        .lines()[0];
    let counts =
        |tally: &Value| ["correct", "predicted", "gold"].map(|side| tally[side].as_u64().unwrap());
    assert_eq!(counts(&scores["details"]["overlap"]), [2, 4, 4]);
    assert_eq!(counts(&scores["subsets"]["discontinuous_sentences"]), [1, 2, 3]);
    assert_eq!(counts(&scores["subsets"]["discontinuous_overlapped"]), [1, 1, 1]);
    assert_eq!(counts(&scores["subsets"]["discontinuous_alone"]), [0, 0, 1]);
    assert_eq!(counts(&scores["subsets"]["nested"]), [0, 0, 1]);
    let gaps = ["0", "1", "2"].map(|words| counts(&scores["gaps"][words]));
    assert_eq!(gaps, [[0, 3, 2], [0, 0, 1], [1, 1, 1]]);
    let edges =
        ["fragment_left", "fragment_right", "mention_left", "mention_middle", "mention_right"];
    let rates = edges
        .map(|edge| scores["boundaries"]["discontinuous"][edge]["error_rate"].as_f64().unwrap());
    assert_eq!(rates, [25.0, 25.0, 0.0, 50.0, 0.0]);
    assert_eq!(column(scores, "errors", "error"), ["missed", "type", "boundary", "spurious"]);
}

#[test]
fn overlap_scoring_pairs_as_many_as_it_can() {
    let side = |spans: [[usize; 2]; 2]| {
        document(spans.map(|span| json!({"type": "A", "spans": [span]})).into(), json!([]))
    };
    let desk = Desk::new();
    desk.write("gold.jsonl", side([[0, 14], [3, 5]])).write("found.jsonl", side([[0, 5], [9, 11]]));
    assert_eq!(
        desk.run("eval gold.jsonl found.jsonl --json --overlap").lines()[0]["overlap"],
        100.0
    );
}

#[test]
fn the_interval_is_that_of_a_binomial() {
    let side = |every: usize| -> String {
        let line = |id: usize| {
            let mention =
                json!({"type": "A", "spans": [[0, if id.is_multiple_of(every) { 1 } else { 2 }]]});
            format!("{}\n", json!({"id": id, "text": "ab", "mentions": [mention]}))
        };
        (0..400).map(line).collect()
    };
    let desk = Desk::new();
    desk.write("gold.jsonl", side(1)).write("found.jsonl", side(2));
    let interval =
        &desk.run("eval gold.jsonl found.jsonl --json").lines()[0]["intervals"]["mentions"];
    for (end, expected) in [45.1, 54.9].into_iter().enumerate() {
        assert!((interval[end].as_f64().unwrap() - expected).abs() < 0.7, "{interval}");
    }
}
