//! A ranker, trained on invented documents whose titles give the answer.

use std::path::Path;

use focalis_doc::Document;
use focalis_focus::{FocusScores, Ranker, Recipe, train};
use focalis_nn::ModelFiles;
use focalis_nn::training::Run;
use serde_json::json;

/// Entity `X:0` is in the title, and the others are mentioned more often in the abstract.
fn document(others: usize, repeats: usize) -> Document {
    let words = 1 + others * repeats;
    let mentions = (0..words).map(|word| {
        let entity = if word == 0 { 0 } else { 1 + word % others };
        json!({"type": "T", "spans": [[5 * word, 5 * word + 4]], "concept": format!("X:{entity}")})
    });
    let mut document: Document = serde_json::from_value(json!({
        "text": "name ".repeat(words),
        "sections": [
            {"kind": "title", "start": 0, "end": 4},
            {"kind": "abstract", "start": 5, "end": 5 * words}],
        "mentions": mentions.collect::<Vec<_>>()}))
    .unwrap();
    document.group_entities(|_| None);
    for (number, entity) in document.entities.iter_mut().enumerate() {
        entity.focus = Some(number == 0);
    }
    document
}

fn train_in(folder: &Path, documents: &[Document]) -> focalis_nn::Result<Ranker> {
    let run = Run { folder: folder.to_owned(), ..Run::default() };
    train(documents, documents, &Recipe::default(), &run, &mut |_| {})?;
    Ranker::load(&ModelFiles::read(folder)?)
}

fn trained() -> Ranker {
    let documents: Vec<_> =
        (0..24).map(|number| document(1 + number % 4, 1 + number % 3)).collect();
    train_in(tempfile::tempdir().unwrap().path(), &documents).unwrap()
}

#[test]
fn it_learns_and_ignores_the_labels_and_order_of_its_input() {
    let (ranker, gold) = (trained(), document(5, 2));
    let mut ranked = gold.clone();
    ranker.rank(&mut ranked).unwrap();
    let mut scores = FocusScores::default();
    scores.add(&gold.entities, &ranked.entities, &[]);
    assert_eq!((scores.focus.f1(), scores.background.f1()), (100.0, 100.0));
    assert!(ranked.entities.is_sorted_by(|a, b| a.score >= b.score));

    let mut misleading = gold;
    misleading.entities.reverse();
    for entity in &mut misleading.entities {
        (entity.focus, entity.score) = (entity.focus.map(|focus| !focus), Some(0.9));
    }
    ranker.rank(&mut misleading).unwrap();
    assert_eq!(misleading, ranked);
}

#[test]
fn documents_with_nothing_to_go_on_are_ranked_too() {
    let ranker = trained();
    let mut odd: Document = serde_json::from_value(json!({
        "text": "  ",
        "mentions": [{"type": "T", "spans": [[0, 1]]}],
        "entities": [{"name": "unmentioned"}, {"name": "blank", "mentions": [0]}]}))
    .unwrap();
    ranker.rank(&mut odd).unwrap();
    assert!(odd.entities.iter().all(|entity| (0.0..=1.0).contains(&entity.score.unwrap())));
    assert_eq!((&*odd.entities[1].name, odd.entities[1].focus), ("unmentioned", Some(false)));
    ranker.rank(&mut Document::default()).unwrap();
}

#[test]
fn data_without_both_classes_is_refused() {
    for (label, cause) in [
        (None, "no entity with mentions and a \"focus\" field"),
        (Some(true), "only focus entities"),
        (Some(false), "only background entities"),
    ] {
        let mut document = document(2, 1);
        document.entities.iter_mut().for_each(|entity| entity.focus = label);
        let error = train_in(tempfile::tempdir().unwrap().path(), &[document]).err().unwrap();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
