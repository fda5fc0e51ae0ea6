//! Files of word vectors and of contextual vectors.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use candle_core::{Device, Tensor};
use focalis_doc::split_words;
use focalis_nn::{ContextualVectors, Result, WordVectors, pick_rows};

use crate::{assert_close, values};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/vectors");

fn vector(vectors: &WordVectors, word: &str) -> Vec<f32> {
    let rows = pick_rows(&vectors.table().unwrap(), vectors.vocabulary.rows(word));
    values(&rows.unwrap().mean(0).unwrap())
}

fn read(content: &[u8], commonest: usize, wanted: &[&str]) -> Result<WordVectors> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    WordVectors::read(file.path(), commonest, &BTreeSet::from_iter(wanted.iter().copied()))
}

#[test]
fn a_fasttext_model_gives_the_vectors_that_fasttext_does() {
    let expected = std::fs::read(format!("{FOLDER}/expected.json")).unwrap();
    let expected: BTreeMap<String, Vec<f32>> = serde_json::from_slice(&expected).unwrap();
    let wanted = expected.keys().map(String::as_str).collect();
    let vectors = WordVectors::read(&Path::new(FOLDER).join("tiny.bin"), 0, &wanted).unwrap();
    for (word, expected) in &expected {
        assert_close(&vector(&vectors, word), expected, 1e-5);
    }
}

#[test]
fn a_cut_fasttext_model_is_refused() {
    let whole = std::fs::read(format!("{FOLDER}/tiny.bin")).unwrap();
    for length in (4..3000).step_by(37) {
        let message = read(&whole[..length], 9, &[]).unwrap_err().to_string();
        assert!(message.ends_with("the fastText model ends early"), "{message}");
    }
}

#[test]
fn text_keeps_its_first_words_and_the_wanted_ones() {
    let lines = "the 1 2 \r\nof 3 4\n\u{a0} 0 0\nknee 5 6e-1\n";
    for content in [format!("4 2\n{lines}"), lines.into()] {
        let vectors = read(content.as_bytes(), 1, &["Knee"]).unwrap();
        assert_eq!([vector(&vectors, "the"), vector(&vectors, "KNEE")], [[1.0, 2.0], [5.0, 0.6]]);
        assert!(vectors.vocabulary.rows("of").is_empty());
    }
}

#[test]
fn bad_text_is_refused_with_its_line() {
    for (content, cause) in [
        ("a 1 2\nb 1\n", "line 2: it has 1 values after its word, not 2"),
        ("2 2\na 1 nan\n", "line 2: \"nan\" is not a number"),
        ("3 2\na 1 2\n", "it announces 3 words, and has 1"),
        ("", "it has no vector for any word"),
    ] {
        let message = read(content.as_bytes(), 9, &[]).unwrap_err().to_string();
        assert!(message.ends_with(cause), "{message}");
    }
}

#[test]
fn a_word_gets_the_mean_of_the_tokens_that_overlap_it() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let tensors = [
        ("d", Tensor::new(&[[1.0_f32], [2.0], [4.0]], &Device::Cpu).unwrap()),
        ("d.spans", Tensor::new(&[[0_i64, 5], [6, 8], [8, 10]], &Device::Cpu).unwrap()),
    ];
    candle_core::safetensors::save(&tensors.into(), &file).unwrap();
    let vectors = ContextualVectors::open(file.path()).unwrap();
    assert_eq!(vectors.of_words("d", &split_words("BRCA1 gene")).unwrap(), [1.0, 1.0, 3.0]);
    let refusal = |id| vectors.of_words(id, &split_words("BRCA1 gene x")).unwrap_err().to_string();
    assert!(refusal("d").ends_with("document \"d\": no token covers \"x\" at offset 11"));
    assert!(refusal("e").ends_with("the tensor \"e\" is missing"));
}
