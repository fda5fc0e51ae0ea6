//! The BERT encoder, which also computes RoBERTa, DistilBERT and Longformer.

use candle_core::Tensor;
use serde::{Deserialize, Serialize};

use crate::{
    Backend, Init, LayerNorm, ModelBuilder, Noise, Result, Transformer, TransformerSizes, pick_rows,
};

/// The sizes of an encoder, under the names of a Hugging Face `config.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BertConfig {
    /// The number of subwords.
    pub vocab_size: usize,
    /// The width of a token's vector.
    pub hidden_size: usize,
    /// The number of layers.
    pub num_hidden_layers: usize,
    /// The number of heads in each.
    pub num_attention_heads: usize,
    /// The width inside a feed-forward block.
    pub intermediate_size: usize,
    /// The longest sequence, in subwords.
    pub max_position_embeddings: usize,
    /// The constant under layer norm's root.
    #[serde(default = "default_epsilon")]
    pub layer_norm_eps: f64,
    /// The dropout rate after the embeddings and after each block.
    #[serde(default = "default_dropout")]
    pub hidden_dropout_prob: f64,
    /// For each layer of a Longformer, the width of its sliding window.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attention_window: Vec<usize>,
}

fn default_epsilon() -> f64 {
    1e-12
}

fn default_dropout() -> f64 {
    0.1
}

/// A BERT encoder, whose tensors are named `encoder.…`.
///
/// The subword table is frozen: it is half of a small encoder, and a batch uses few of its rows.
pub struct Bert {
    subwords: Tensor,
    positions: Tensor,
    embedding_norm: LayerNorm,
    layers: Transformer,
    config: BertConfig,
    backend: Backend,
}

impl Bert {
    /// Builds the encoder from the builder's weights.
    pub fn new(builder: &mut ModelBuilder, config: &BertConfig) -> Result<Self> {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let epsilon = config.layer_norm_eps as f32;
        let subwords = builder.frozen("encoder.subwords", &[config.vocab_size, width])?;
        let sizes = TransformerSizes {
            layers: config.num_hidden_layers,
            heads: config.num_attention_heads,
            width,
            inner,
            epsilon,
        };
        let positions = [config.max_position_embeddings, width];
        Ok(Self {
            subwords,
            positions: builder.tensor("encoder.positions", &positions, Init::Given)?,
            embedding_norm: LayerNorm::new(builder, "encoder.embedding_norm", width, epsilon)?,
            layers: Transformer::new(builder, "encoder", sizes, &config.attention_window)?,
            config: config.clone(),
            backend: builder.backend(),
        })
    }

    /// One vector for each of `ids`, which are sequences of the given `lengths` laid end to end.
    ///
    /// `features`, one row an id, is added to the embeddings.
    pub fn forward(
        &self,
        ids: &[u32],
        lengths: &[usize],
        features: Option<&Tensor>,
        noise: &mut Noise,
    ) -> Result<Tensor> {
        let (backend, rate) = (self.backend, self.config.hidden_dropout_prob as f32);
        let positions = pick_rows(&self.positions, lengths.iter().flat_map(|&length| 0..length))?;
        let mut embedded = (self.embed(ids)? + positions)?;
        if let Some(features) = features {
            embedded = (embedded + features)?;
        }
        let state = noise.dropout(backend, self.embedding_norm.forward(&embedded)?, rate)?;
        self.layers.forward(state, lengths, rate, noise)
    }

    /// The rows of the subword table for `ids`.
    pub fn embed(&self, ids: &[u32]) -> Result<Tensor> {
        Ok(self.subwords.index_select(&Tensor::new(ids, self.subwords.device())?, 0)?)
    }
}
