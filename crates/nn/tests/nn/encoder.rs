//! The encoder against `transformers`, by the output that the fixtures hold.

use focalis_doc::split_words;
use focalis_nn::{Backend, Bert, ModelBuilder, Noise, Pretrained};
use serde::Deserialize;

use crate::{assert_close, values};

const LAYOUTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/layouts");
const TINY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/tiny-bert");

#[derive(Deserialize)]
struct Case {
    text: String,
    ids: Vec<u32>,
    states: Vec<f32>,
}

#[test]
fn output_matches_transformers() {
    assert_matches(TINY);
    ["old-bert", "distilbert", "roberta", "longformer"]
        .iter()
        .for_each(|name| assert_matches(&format!("{LAYOUTS}/{name}")));
}

fn assert_matches(folder: &str) {
    let stored = std::fs::read(format!("{folder}/expected.json")).unwrap();
    let cases: Vec<Case> = serde_json::from_slice(&stored).unwrap();
    let Pretrained { config, weights, tokeniser } = Pretrained::load(folder).unwrap();
    let (mut ids, mut lengths, mut expected) = (Vec::new(), Vec::new(), Vec::new());
    for case in cases {
        assert_eq!(tokeniser.encode(&split_words(&case.text)).unwrap().ids, case.ids, "{folder}");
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
fn a_stretched_bert_starts_as_the_bert_and_reads_further() {
    let states = |pretrained: Pretrained, length: u32| {
        let mut builder = ModelBuilder::for_inference(pretrained.weights, Backend::Fused);
        let encoder = Bert::new(&mut builder, &pretrained.config).unwrap();
        let ids: Vec<_> = (0..length).map(|at| at % 40).collect();
        values(&encoder.forward(&ids, &[ids.len()], None, &mut Noise::off()).unwrap())
    };
    let stretched = || {
        let mut pretrained = Pretrained::load(TINY).unwrap();
        pretrained.stretch(100, None).unwrap();
        pretrained
    };
    assert_close(&states(stretched(), 16), &states(Pretrained::load(TINY).unwrap(), 16), 1e-4);
    assert_eq!(states(stretched(), 100).len(), 100 * 32);
}

#[test]
fn a_sentence_longer_than_the_encoder_loses_no_word() {
    let Pretrained { config, tokeniser, .. } = Pretrained::load(TINY).unwrap();
    for count in [1, 15, 16, 17, 100] {
        let text: String = ["pain ", "xyz ", "\u{200b} "].into_iter().cycle().take(count).collect();
        let sentence = tokeniser.encode(&split_words(&text)).unwrap();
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

#[test]
fn a_damaged_pytorch_file_is_refused_by_name() {
    for name in ["old-bert", "distilbert"] {
        let folder = tempfile::tempdir().unwrap();
        let load =
            || Pretrained::load(folder.path().to_str().unwrap()).err().map(|e| e.to_string());
        for file in ["config.json", "vocab.txt"] {
            std::fs::copy(format!("{LAYOUTS}/{name}/{file}"), folder.path().join(file)).unwrap();
        }
        assert!(load().unwrap().contains("has no model.safetensors or pytorch_model.bin"));
        let whole = std::fs::read(format!("{LAYOUTS}/{name}/pytorch_model.bin")).unwrap();
        for length in (0..whole.len()).step_by(499) {
            std::fs::write(folder.path().join("pytorch_model.bin"), &whole[..length]).unwrap();
            assert!(load().unwrap().contains("pytorch_model.bin: not a whole PyTorch checkpoint"));
        }
    }
}
