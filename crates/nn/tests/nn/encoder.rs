//! The encoder against `transformers`, by the output that `fixtures/make_tiny_bert.py` stored.

use focalis_nn::{Backend, Bert, ModelBuilder, Noise, Pretrained};
use serde::Deserialize;

use crate::{assert_close, values};

const TINY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/tiny-bert");

#[derive(Deserialize)]
struct Case {
    words: Vec<String>,
    ids: Vec<u32>,
    states: Vec<f32>,
}

#[test]
fn output_matches_transformers() {
    let stored = std::fs::read(format!("{TINY}/expected.json")).unwrap();
    let cases: Vec<Case> = serde_json::from_slice(&stored).unwrap();
    let Pretrained { config, weights, tokeniser } = Pretrained::load(TINY).unwrap();
    let (mut ids, mut lengths, mut expected) = (Vec::new(), Vec::new(), Vec::new());
    for case in cases {
        assert_eq!(tokeniser.encode(case.words.iter().map(String::as_str)).unwrap().ids, case.ids);
        lengths.push(case.ids.len());
        ids.extend(case.ids);
        expected.extend(case.states);
    }
    for mut builder in [
        ModelBuilder::for_inference(weights.clone(), Backend::Fused),
        ModelBuilder::for_inference(weights.clone(), Backend::Composed),
        ModelBuilder::for_training(weights, Backend::Fused, 1),
    ] {
        let encoder = Bert::new(&mut builder, &config).unwrap();
        let states = encoder.forward(&ids, &lengths, None, &mut Noise::off()).unwrap();
        assert_close(&values(&states), &expected, 1e-4);
    }
}

#[test]
fn a_sentence_longer_than_the_encoder_loses_no_word() {
    let Pretrained { config, tokeniser, .. } = Pretrained::load(TINY).unwrap();
    for count in [1, 15, 16, 17, 100] {
        let words = ["pain", "xyz", "\u{200b}"].into_iter().cycle().take(count);
        let sentence = tokeniser.encode(words).unwrap();
        assert!(sentence.lengths.iter().all(|&length| length <= config.max_position_embeddings));
        assert_eq!(sentence.word_ends.len(), count);
        for (word, ends) in sentence.word_ends.iter().enumerate() {
            assert_eq!(ends.map(|row| sentence.owners[row]), [Some(word); 2]);
        }
    }
}

#[test]
fn another_architecture_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("config.json"), r#"{"model_type": "gpt2"}"#).unwrap();
    let message = Pretrained::load(folder.path().to_str().unwrap()).err().unwrap().to_string();
    assert!(message.contains("config.json: model_type is \"gpt2\""), "{message}");
}
