//! What users have stored must keep working. Add a folder for a new format; never change one.

use serde_json::Value;

use crate::{Desk, ROOT};

/// Scores may move in their last digits between processors and precisions; nothing else may.
fn assert_same(found: &Value, expected: &Value, tolerance: f64) {
    match (found, expected) {
        (Value::Array(found), Value::Array(expected)) => {
            assert_eq!(found.len(), expected.len());
            found
                .iter()
                .zip(expected)
                .for_each(|(found, expected)| assert_same(found, expected, tolerance));
        }
        (_, Value::Object(fields)) => {
            fields.iter().for_each(|(key, value)| assert_same(&found[key], value, tolerance))
        }
        _ => match found.as_f64().zip(expected.as_f64()) {
            Some((found, expected)) => {
                assert!((found - expected).abs() < tolerance, "{found}, {expected}")
            }
            None => assert_eq!(found, expected),
        },
    }
}

#[test]
fn version_1_of_each_further_kind_of_recogniser_opens() {
    for (model, guideline) in [("words", "default"), ("tagger", "default"), ("guidelines", "signs")]
    {
        let at = format!("fixtures/stored-1/{model}");
        let expected = Desk::new().run(&format!("convert @{at}.jsonl")).lines();
        let stages = format!("--model @{at} --lexicon none --focus-model none --precision f32");
        let found = Desk::new()
            .run(&format!("annotate @{at}.jsonl {stages} --guideline {guideline}"))
            .lines();
        assert_same(&found.into(), &expected.into(), 2e-3);
    }
}

#[test]
fn version_1_opens_and_gives_the_same_results() {
    let (desk, at) = (Desk::new(), "@fixtures/stored-1");
    let stored =
        std::fs::read_to_string(format!("{ROOT}/fixtures/stored-1/documents.jsonl")).unwrap();
    let expected: Vec<Value> =
        stored.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(desk.run(&format!("convert {at}/documents.jsonl")).lines(), expected);
    assert_eq!(desk.run(&format!("convert {at}/documents.parquet")).lines(), expected);
    let stages =
        format!("--model {at}/recogniser --lexicon {at}/terms.lexicon --focus-model {at}/ranker");
    for (precision, tolerance) in [("f32", 2e-3), ("int8", 0.05)] {
        let line = format!("annotate {at}/documents.jsonl {stages} --precision {precision}");
        assert_same(&desk.run(&line).lines().into(), &expected.clone().into(), tolerance);
    }
}

#[test]
fn version_1_of_each_kind_of_ranker_opens() {
    for method in ["tf-idf", "svm", "adaboost", "fasttext", "longformer", "joint", "fine-tuned"] {
        let at = format!("@fixtures/stored-1/rankers/{method}");
        let expected = Desk::new().run(&format!("convert {at}.jsonl")).lines();
        let found = Desk::new().run(&format!("focus rank {at}.jsonl --focus-model {at}")).lines();
        assert_same(&found.into(), &expected.into(), 0.02);
    }
}
