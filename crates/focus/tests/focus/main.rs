//! Rankers, trained on invented documents whose titles give the answer.

mod masking;
mod methods;
mod metrics;

use focalis_doc::Document;
use serde_json::{Value, json};

fn parse(document: Value) -> Document {
    let mut document: Document = serde_json::from_value(document).unwrap();
    document.canonicalise().unwrap();
    if document.entities.is_empty() {
        document.group_entities(|_| None);
    }
    document
}

/// Entity `X:0` is the title's "knee". The others are the abstract's, and mentioned more often.
fn document(others: usize, repeats: usize) -> Document {
    let words = 2 + others * repeats;
    let mentions = (0..words).filter(|&word| word != 1).map(|word| {
        let entity = if word == 0 { 0 } else { 1 + word % others };
        json!({"type": "T", "spans": [[5 * word, 5 * word + 4]], "concept": format!("X:{entity}")})
    });
    let mut document = parse(json!({
        "text": format!("knee and  {}", "pain,".repeat(words - 2)),
        "sections": [
            {"kind": "title", "start": 0, "end": 8},
            {"kind": "abstract", "start": 10, "end": 5 * words}],
        "mentions": mentions.collect::<Vec<_>>()}));
    for (number, entity) in document.entities.iter_mut().enumerate() {
        entity.focus = Some(number == 0);
    }
    document
}
