//! Reading a `config.json`.

use std::path::Path;

use serde_json::{Map, Value};

use crate::error::read_file;
use crate::{BertConfig, Error, Result};

/// Settings that change the computation, with the one value of each that we implement.
const REQUIRED_SETTINGS: [(&str, &str); 2] =
    [("hidden_act", "gelu"), ("position_embedding_type", "absolute")];
const MOST_LAYERS: u64 = 1000;
/// DistilBERT's name and BERT's for the same setting.
const DISTILBERT_SETTINGS: [(&str, &str); 6] = [
    ("dim", "hidden_size"),
    ("n_layers", "num_hidden_layers"),
    ("n_heads", "num_attention_heads"),
    ("hidden_dim", "intermediate_size"),
    ("dropout", "hidden_dropout_prob"),
    ("activation", "hidden_act"),
];

/// The families compute the same layers, and differ in their names and embeddings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    Bert,
    /// Its positions are numbered from one past the padding's id. Longformer is one too.
    Roberta {
        first_position: usize,
    },
    DistilBert,
}

pub(super) fn read(path: &Path) -> Result<(Family, BertConfig)> {
    let settings = serde_json::from_slice(&read_file(path)?).map_err(|e| Error::file(path, e))?;
    interpret(settings).map_err(|cause| Error::file(path, cause))
}

fn interpret(mut settings: Map<String, Value>) -> Result<(Family, BertConfig), String> {
    let family = family(&settings)?;
    if family == Family::DistilBert {
        for (theirs, ours) in DISTILBERT_SETTINGS {
            if let Some(value) = settings.remove(theirs) {
                settings.insert(ours.into(), value);
            }
        }
    }
    for (key, supported) in REQUIRED_SETTINGS {
        if let Some(found) = settings.get(key).filter(|&found| found != supported) {
            return Err(format!("{key} is {found}, but only {supported:?} is supported"));
        }
    }
    let layers = settings.get("num_hidden_layers").and_then(Value::as_u64).unwrap_or(0);
    if let Some(window) = settings.get_mut("attention_window").filter(|window| window.is_number()) {
        *window = vec![window.clone(); layers.min(MOST_LAYERS) as usize].into();
    }
    let mut config: BertConfig =
        serde_json::from_value(settings.into()).map_err(|cause| cause.to_string())?;
    if ![0, config.num_hidden_layers].contains(&config.attention_window.len()) {
        return Err("attention_window does not have one width for each layer".into());
    }
    if let Family::Roberta { first_position } = family {
        config.max_position_embeddings =
            config.max_position_embeddings.saturating_sub(first_position);
    }
    Ok((family, config))
}

fn family(settings: &Map<String, Value>) -> Result<Family, String> {
    // Checkpoints from before 2020, BioBERT and SciBERT among them, do not name their type.
    let architecture = settings.get("architectures").and_then(|names| names[0].as_str());
    let guess = match architecture {
        Some(name) if name.starts_with("Roberta") || name.starts_with("Longformer") => "roberta",
        _ if settings.contains_key("n_layers") => "distilbert",
        _ => "bert",
    };
    match settings.get("model_type").and_then(Value::as_str).unwrap_or(guess) {
        "bert" => Ok(Family::Bert),
        "distilbert" => Ok(Family::DistilBert),
        "roberta" | "longformer" => {
            let padding = settings.get("pad_token_id").and_then(Value::as_u64).unwrap_or(1);
            Ok(Family::Roberta { first_position: (padding as usize).saturating_add(1) })
        }
        other => Err(format!(
            "model_type is {other:?}, but only bert, roberta, distilbert and longformer are supported"
        )),
    }
}
