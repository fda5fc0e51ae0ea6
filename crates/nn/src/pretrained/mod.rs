//! Importing a BERT, RoBERTa, DistilBERT or Longformer checkpoint in Hugging Face's layout.

mod config;
mod hub;
mod names;
mod torch;
mod vocabulary;

use std::path::{Path, PathBuf};

use crate::error::read_file;
use crate::{BertConfig, Error, Result, Tokeniser, Weights, pick_rows};

/// The encoder that is fine-tuned unless another is named.
pub const DEFAULT_ENCODER: &str = "sentence-transformers/all-MiniLM-L6-v2";

/// A pretrained encoder, ready for [`Bert::new`](crate::Bert::new).
pub struct Pretrained {
    /// Its sizes.
    pub config: BertConfig,
    /// Its tensors, under our names.
    pub weights: Weights,
    /// Its tokeniser.
    pub tokeniser: Tokeniser,
}

impl Pretrained {
    /// Loads a folder, or else the model of that name on the Hugging Face hub.
    pub fn load(name_or_folder: &str) -> Result<Self> {
        let locate = |files: &[&str]| locate(name_or_folder, files);
        let (family, config) = config::read(&locate(&["config.json", "bert_config.json"])?)?;

        let path = locate(&["tokenizer.json", "vocab.txt", "vocab.json"])?;
        let json = if path.ends_with("vocab.txt") {
            vocabulary::word_pieces(&path)?
        } else if path.ends_with("vocab.json") {
            vocabulary::byte_pairs(&path, &locate(&["merges.txt"])?)?
        } else {
            read_file(&path)?
        };
        let tokeniser = Tokeniser::new(&json, &config).map_err(|e| Error::file(&path, e))?;

        let path = locate(&["model.safetensors", "pytorch_model.bin"])?;
        let read =
            if path.ends_with("model.safetensors") { Weights::from_bytes } else { torch::read };
        let weights = read(&read_file(&path)?)
            .and_then(|theirs| names::rename(theirs, family, &config))
            .map_err(|cause| Error::file(&path, cause))?;
        Ok(Self { config, weights, tokeniser })
    }

    /// Makes it a Longformer for at least `length` subwords, as Beltagy et al. (2020) did: the
    /// positions repeat, and global attention starts as a copy of the local. A Longformer keeps its
    /// own window unless one is given.
    pub fn stretch(&mut self, length: usize, window: Option<usize>) -> Result<()> {
        let (config, weights) = (&mut self.config, &mut self.weights);
        let known = config.max_position_embeddings;
        config.max_position_embeddings = length.max(known);
        let rows = (0..config.max_position_embeddings).map(|position| position % known);
        let positions = pick_rows(weights.get("encoder.positions")?, rows)?;
        weights.0.insert("encoder.positions".into(), positions);
        if config.attention_window.is_empty() {
            config.attention_window = vec![known; config.num_hidden_layers];
            for (layer, end) in
                (0..config.num_hidden_layers).flat_map(|n| [(n, "weight"), (n, "bias")])
            {
                let local =
                    weights.get(&format!("encoder.{layer}.query_key_value.{end}"))?.copy()?;
                weights.0.insert(format!("encoder.{layer}.global.{end}"), local);
            }
        }
        window.into_iter().for_each(|window| config.attention_window.fill(window));
        Ok(())
    }
}

/// The first of `files` that the model has.
fn locate(name_or_folder: &str, files: &[&str]) -> Result<PathBuf> {
    let folder = Path::new(name_or_folder);
    if !folder.is_dir() {
        return hub::fetch(name_or_folder, files);
    }
    let found = files.iter().map(|file| folder.join(file)).find(|path| path.is_file());
    found.ok_or_else(|| Error::file(folder, format!("it has no {}", files.join(" or "))))
}
