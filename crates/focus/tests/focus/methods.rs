use focalis_doc::{Document, Span};
use focalis_focus::{DiscourseTagger, FocusScores, Job, Ranker, Recipe, train};
use focalis_nn::training::Run;
use focalis_nn::{Backend, ModelFiles, Result, WordStates};
use serde_json::{Value, json};

use crate::{document, parse};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn train_on(documents: &[Document], settings: &Value, backend: Backend) -> Result<Ranker> {
    let (folder, mut recipe) = (tempfile::tempdir().unwrap(), Recipe::default());
    settings.as_object().unwrap().iter().for_each(|(key, value)| recipe.set(key, value.clone()));
    let job = Job {
        train: documents,
        dev: documents,
        recipe: &recipe,
        run: &Run { folder: folder.path().to_owned(), ..Run::default() },
        engine: backend.into(),
        discourse: &DiscourseTagger::load(&ModelFiles::read(
            format!("{ROOT}/models/discourse").as_ref(),
        )?)?,
        recogniser: &|_| Ok(None),
    };
    train(&job, &mut |_| {})?;
    Ranker::load(&ModelFiles::read(folder.path())?, &backend.into())
}

fn trained(settings: &Value, backend: Backend) -> Ranker {
    let documents: Vec<_> =
        (0..24).map(|number| document(1 + number % 4, 1 + number % 3)).collect();
    train_on(&documents, settings, backend).unwrap()
}

fn ranked(ranker: &Ranker, mut document: Document) -> Document {
    ranker.rank(&mut document, &WordStates::default(), true).unwrap();
    document
}

fn tiny(method: &str) -> Value {
    json!({"method": method, "encoder": format!("{ROOT}/fixtures/tiny-bert"), "epochs": 12, "encoder_rate": 2e-3})
}

fn assert_learns(settings: &Value, backend: Backend) {
    let (ranker, gold) = (trained(settings, backend), document(3, 2));
    let found = ranked(&ranker, gold.clone());
    let mut scores = FocusScores::default();
    scores.add(&gold.entities, &found.entities, &[]);
    assert_eq!((scores.focus.f1(), scores.background.f1()), (100.0, 100.0), "{settings}");
    assert!(found.entities.is_sorted_by(|a, b| a.score >= b.score));

    let mut misleading = gold;
    misleading.entities.reverse();
    for entity in &mut misleading.entities {
        (entity.focus, entity.score) = (entity.focus.map(|focus| !focus), Some(0.9));
    }
    assert_eq!(ranked(&ranker, misleading), found, "{settings}");

    let odd = ranked(
        &ranker,
        parse(json!({
        "text": "  ",
        "mentions": [{"type": "T", "spans": [[0, 1]]}],
        "entities": [{"name": "unmentioned"}, {"name": "blank", "mentions": [0]}]})),
    );
    assert!(odd.entities.iter().all(|entity| (0.0..=1.0).contains(&entity.score.unwrap())));
    assert_eq!((&*odd.entities[1].name, odd.entities[1].focus), ("unmentioned", Some(false)));
    assert_eq!(ranked(&ranker, Document::default()), Document::default());
}

#[test]
fn each_method_learns_and_ignores_the_labels_and_order_of_its_input() {
    let methods = [
        json!({"method": "structure", "variants": 1}),
        json!({"method": "joint", "variants": 2, "asides": 1, "concepts": true}),
        json!({"method": "svm"}),
        json!({"method": "svm", "view": "tag"}),
        json!({"method": "adaboost"}),
        json!({"method": "fasttext", "view": "tag", "epochs": 200, "rate": 0.5}),
        tiny("bert"),
        tiny("longformer"),
        tiny("joint"),
    ];
    methods.iter().for_each(|settings| assert_learns(settings, Backend::Fused));
}

#[test]
fn the_path_of_a_gpu_learns_too() {
    ["joint", "longformer"]
        .into_iter()
        .for_each(|method| assert_learns(&tiny(method), Backend::Composed));
}

#[test]
fn the_baselines_follow_their_rules() {
    let in_focus = |method: &str| -> Vec<_> {
        // X:1 and X:2 are mentioned twice, X:1 first, but fewer training documents have X:2.
        let found = ranked(&trained(&json!({"method": method}), Backend::Fused), document(2, 2));
        found
            .entities
            .into_iter()
            .filter(|entity| entity.focus == Some(true))
            .flat_map(|entity| entity.concept)
            .collect()
    };
    assert_eq!(in_focus("all"), ["X:0", "X:1", "X:2"]);
    assert_eq!(in_focus("tf"), ["X:1"]);
    assert_eq!(in_focus("tf-idf"), ["X:2"]);
    // tf is always wrong on this data, and its choice must still come first.
    let found = ranked(&trained(&json!({"method": "tf"}), Backend::Fused), document(2, 2));
    assert_eq!(found.entities[0].focus, Some(true));
}

#[test]
fn only_the_papers_transformers_stop_reading() {
    let with_ending = |ranker: &Ranker, ending: &str| {
        let mut document = document(2, 1);
        document.text += &format!(" {} {ending}", "and ".repeat(60));
        ranked(ranker, document).entities.into_iter().map(|entity| entity.score).collect::<Vec<_>>()
    };
    for (method, reach) in [("bert", Some(32)), ("longformer", Some(1250)), ("joint", None)] {
        let mut settings = tiny(method);
        settings["epochs"] = 1.into();
        let ranker = trained(&settings, Backend::Fused);
        let reads_on =
            with_ending(&ranker, &"knee ".repeat(90)) != with_ending(&ranker, &"pain ".repeat(90));
        assert_eq!((ranker.reach(), reads_on), (reach, method != "bert"), "{method}");
    }
}

#[test]
fn a_reason_quotes_a_sentence_of_the_entity() {
    for method in ["joint", "structure"] {
        let found = ranked(&trained(&json!({"method": method}), Backend::Fused), document(1, 2));
        let reasons: Vec<_> =
            found.entities.iter().flat_map(|entity| &entity.focus_reason).collect();
        assert_eq!((&*reasons[0].sentence, reasons[0].span), ("knee and", Span::new(0, 8)));
        assert_eq!(
            json!(reasons[1]),
            json!({"sections": {"abstract": 2}, "sentence": "pain,pain,", "span": [10, 20]})
        );
    }
}

#[test]
fn data_without_both_classes_is_refused() {
    for (label, cause) in [
        (None, "no \"indexing\""),
        (Some(true), "only one class, focus"),
        (Some(false), "only one class, background"),
    ] {
        let mut document = document(2, 1);
        document.entities.iter_mut().for_each(|entity| entity.focus = label);
        let error = train_on(&[document], &json!({}), Backend::Fused).err().unwrap();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
