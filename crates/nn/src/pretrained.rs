//! Importing a BERT checkpoint in Hugging Face's layout.

use std::path::{Path, PathBuf};

use candle_core::Tensor;
use serde_json::Value;

use crate::error::read_file;
use crate::{BertConfig, Error, Result, Tokeniser, Weights, hub};

/// Our name and Hugging Face's for each plain part of a layer.
const LAYER_PARTS: [(&str, &str); 5] = [
    ("attention_output", "attention.output.dense"),
    ("attention_norm", "attention.output.LayerNorm"),
    ("expand", "intermediate.dense"),
    ("contract", "output.dense"),
    ("output_norm", "output.LayerNorm"),
];
/// Settings that change the computation, with the one value of each that we implement.
const REQUIRED_SETTINGS: [(&str, &str); 3] =
    [("model_type", "bert"), ("hidden_act", "gelu"), ("position_embedding_type", "absolute")];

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
    /// Loads a folder with `config.json`, `tokenizer.json` and `model.safetensors`, or else the
    /// model of that name on the Hugging Face hub.
    pub fn load(name_or_folder: &str) -> Result<Self> {
        let folder = Path::new(name_or_folder);
        let locate = |file: &str| -> Result<PathBuf> {
            if folder.is_dir() { Ok(folder.join(file)) } else { hub::fetch(name_or_folder, file) }
        };
        let config = read_config(&locate("config.json")?)?;
        let path = locate("tokenizer.json")?;
        let tokeniser =
            Tokeniser::new(&read_file(&path)?, &config).map_err(|e| Error::file(&path, e))?;
        let path = locate("model.safetensors")?;
        let weights =
            Weights::from_bytes(&read_file(&path)?).and_then(|theirs| rename(theirs, &config));
        Ok(Self { weights: weights.map_err(|cause| Error::file(&path, cause))?, config, tokeniser })
    }
}

fn read_config(path: &Path) -> Result<BertConfig> {
    let settings: Value =
        serde_json::from_slice(&read_file(path)?).map_err(|e| Error::file(path, e))?;
    for (key, supported) in REQUIRED_SETTINGS {
        if let Some(found) = settings.get(key).filter(|&found| found != supported) {
            return Err(Error::file(
                path,
                format!("{key} is {found}, but only {supported:?} is supported"),
            ));
        }
    }
    serde_json::from_value(settings).map_err(|cause| Error::file(path, cause))
}

/// Checkpoints saved with a task's head prefix their names, and old ones use TensorFlow's words.
fn plain_name(name: &str) -> String {
    name.trim_start_matches("bert.").replace(".gamma", ".weight").replace(".beta", ".bias")
}

fn rename(theirs: Weights, config: &BertConfig) -> Result<Weights> {
    let theirs =
        Weights(theirs.0.into_iter().map(|(name, value)| (plain_name(&name), value)).collect());
    let get = |name: String| theirs.get(&name).cloned();
    let table = |name: &str| get(format!("embeddings.{name}_embeddings.weight"));
    let mut ours = Weights::default();
    let mut put = |name: &str, value| ours.0.insert(format!("encoder.{name}"), value);
    put("subwords", table("word")?);
    // Every token is of the first segment, so that vector can live in the position table.
    put("positions", table("position")?.broadcast_add(&table("token_type")?.get(0)?)?);
    for end in ["weight", "bias"] {
        put(&format!("embedding_norm.{end}"), get(format!("embeddings.LayerNorm.{end}"))?);
        for layer in 0..config.num_hidden_layers {
            let part = |name: &str| get(format!("encoder.layer.{layer}.{name}.{end}"));
            let projection = |name: &str| part(&format!("attention.self.{name}"));
            let projections = [projection("query")?, projection("key")?, projection("value")?];
            put(&format!("{layer}.query_key_value.{end}"), Tensor::cat(&projections, 0)?);
            for (our_name, their_name) in LAYER_PARTS {
                put(&format!("{layer}.{our_name}.{end}"), part(their_name)?);
            }
        }
    }
    Ok(ours)
}
