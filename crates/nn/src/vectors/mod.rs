//! Vectors computed elsewhere: one for each word of a language, or for each token of a corpus.

mod contextual;
mod fasttext;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use candle_core::{Device, Tensor};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};
pub use contextual::ContextualVectors;

/// The rows of a table of word vectors.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Vocabulary {
    words: BTreeMap<String, usize>,
    /// fastText's character n-grams, which give an unlisted word a vector.
    grams: BTreeMap<String, usize>,
    /// The characters of the shortest and of the longest n-gram.
    gram_lengths: [usize; 2],
}

impl Vocabulary {
    /// Reads what [`to_json`](Self::to_json) wrote, for a table of that many rows.
    pub fn from_json(json: &[u8], rows: usize) -> Result<Self> {
        let vocabulary: Self =
            serde_json::from_slice(json).map_err(|cause| Error::Tokeniser(cause.to_string()))?;
        match vocabulary.words.values().chain(vocabulary.grams.values()).all(|&row| row < rows) {
            true => Ok(vocabulary),
            false => Err(Error::Tokeniser(format!("it lists more than {rows} vectors"))),
        }
    }

    /// The content of a `tokenizer.json`.
    pub fn to_json(&self) -> Result<Vec<u8>> {
        serde_json::to_vec(self).map_err(|cause| Error::Tokeniser(cause.to_string()))
    }

    /// The rows whose mean is the word's vector: its own, its lower case's, or its n-grams'.
    pub fn rows(&self, word: &str) -> Vec<usize> {
        match self.words.get(word).or_else(|| self.words.get(&word.to_lowercase())) {
            Some(&row) => vec![row],
            None => {
                let grams = fasttext::grams(word, self.gram_lengths);
                grams.iter().filter_map(|gram| self.grams.get(gram).copied()).collect()
            }
        }
    }
}

/// The part of a file of word vectors that a model keeps.
#[derive(Debug, Default)]
pub struct WordVectors {
    /// Which row belongs to what.
    pub vocabulary: Vocabulary,
    values: Vec<f32>,
    width: usize,
}

/// Which words to keep.
struct Choice {
    /// The number of words from the top of the file, where the commonest stand.
    commonest: usize,
    wanted: BTreeSet<String>,
}

impl Choice {
    fn keeps(&self, rank: usize, word: &str) -> bool {
        rank < self.commonest || self.wanted.contains(word)
    }
}

impl WordVectors {
    /// Reads fastText's `.bin` or `.vec`, or word2vec's text. It keeps the file's first
    /// `commonest` words, and the `wanted` ones.
    pub fn read(path: &Path, commonest: usize, wanted: &BTreeSet<&str>) -> Result<Self> {
        let wanted = wanted.iter().flat_map(|&word| [word.to_owned(), word.to_lowercase()]);
        let choice = Choice { commonest, wanted: wanted.collect() };
        let fault = |cause: std::io::Error| Error::file(path, cause);
        let mut file = BufReader::new(File::open(path).map_err(fault)?);
        let vectors = match file.fill_buf().map_err(fault)?.starts_with(&fasttext::MAGIC) {
            true => fasttext::read(file, &choice).map_err(fault)?,
            false => text::read(file, &choice).map_err(|cause| Error::file(path, cause))?,
        };
        match vectors.values.is_empty() {
            true => Err(Error::file(path, "it has no vector for any word")),
            false => Ok(vectors),
        }
    }

    /// The table, one row a vector.
    pub fn table(&self) -> Result<Tensor> {
        Ok(Tensor::from_slice(&self.values, ((), self.width), &Device::Cpu)?)
    }

    /// Appends a vector, and returns its row.
    fn push(&mut self, vector: &[f32]) -> usize {
        self.values.extend(vector);
        self.values.len() / self.width - 1
    }
}
