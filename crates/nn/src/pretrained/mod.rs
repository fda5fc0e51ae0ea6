//! Importing a BERT, RoBERTa or DistilBERT checkpoint in Hugging Face's layout.

mod config;
mod hub;
mod names;
mod torch;
mod vocabulary;

use std::path::{Path, PathBuf};

use crate::error::read_file;
use crate::{BertConfig, Error, Result, Tokeniser, Weights};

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
