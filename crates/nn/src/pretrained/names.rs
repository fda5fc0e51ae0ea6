//! From Hugging Face's tensors to ours.

use candle_core::Tensor;

use super::config::Family;
use crate::{BertConfig, Result, Weights};

/// Our name and BERT's for each plain part of a layer.
const LAYER_PARTS: [(&str, &str); 5] = [
    ("attention_output", "attention.output.dense"),
    ("attention_norm", "attention.output.LayerNorm"),
    ("expand", "intermediate.dense"),
    ("contract", "output.dense"),
    ("output_norm", "output.LayerNorm"),
];
/// TensorFlow's words and DistilBERT's, each with BERT's.
const SYNONYMS: [(&str, &str); 11] = [
    (".gamma", ".weight"),
    (".beta", ".bias"),
    ("transformer.layer.", "encoder.layer."),
    (".q_lin.", ".self.query."),
    (".k_lin.", ".self.key."),
    (".v_lin.", ".self.value."),
    (".out_lin.", ".output.dense."),
    (".sa_layer_norm.", ".attention.output.LayerNorm."),
    (".ffn.lin1.", ".intermediate.dense."),
    (".ffn.lin2.", ".output.dense."),
    (".output_layer_norm.", ".output.LayerNorm."),
];
const SUBWORDS: &str = "embeddings.word_embeddings.weight";

fn in_berts_words(theirs: Weights) -> Weights {
    // A checkpoint saved with a task's head has a prefix such as `bert.`.
    let prefix = theirs.0.keys().find_map(|name| name.strip_suffix(SUBWORDS));
    let prefix = prefix.unwrap_or_default().to_owned();
    let renamed = theirs.0.into_iter().filter_map(|(name, value)| {
        let name = name.strip_prefix(&prefix)?.to_owned();
        Some((SYNONYMS.iter().fold(name, |name, (old, new)| name.replace(old, new)), value))
    });
    Weights(renamed.collect())
}

pub(super) fn rename(theirs: Weights, family: Family, config: &BertConfig) -> Result<Weights> {
    let theirs = in_berts_words(theirs);
    let get = |name: String| theirs.get(&name).cloned();
    let table = |name: &str| get(format!("embeddings.{name}_embeddings.weight"));
    let mut ours = Weights::default();
    let mut put = |name: &str, value| ours.0.insert(format!("encoder.{name}"), value);
    put("subwords", table("word")?);
    let mut positions = table("position")?;
    if let Family::Roberta { first_position } = family {
        positions = positions.narrow(0, first_position, config.max_position_embeddings)?;
    }
    if family != Family::DistilBert {
        // Every token is of the first segment, so that vector can live in the position table.
        positions = positions.broadcast_add(&table("token_type")?.get(0)?)?;
    }
    put("positions", positions);
    for end in ["weight", "bias"] {
        put(&format!("embedding_norm.{end}"), get(format!("embeddings.LayerNorm.{end}"))?);
        for layer in 0..config.num_hidden_layers {
            let part = |name: &str| get(format!("encoder.layer.{layer}.{name}.{end}"));
            let projections = |role: &str| -> Result<Tensor> {
                let projection = |name: &str| part(&format!("attention.self.{name}{role}"));
                Ok(Tensor::cat(
                    &[projection("query")?, projection("key")?, projection("value")?],
                    0,
                )?)
            };
            put(&format!("{layer}.query_key_value.{end}"), projections("")?);
            if !config.attention_window.is_empty() {
                put(&format!("{layer}.global.{end}"), projections("_global")?);
            }
            for (our_name, their_name) in LAYER_PARTS {
                put(&format!("{layer}.{our_name}.{end}"), part(their_name)?);
            }
        }
    }
    Ok(ours)
}
