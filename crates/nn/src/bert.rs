//! The BERT encoder.

use candle_core::Tensor;
use serde::{Deserialize, Serialize};

use crate::layers::LayerNorm;
use crate::{Backend, Init, Linear, ModelBuilder, Noise, Result, pick_rows};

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
}

fn default_epsilon() -> f64 {
    1e-12
}

fn default_dropout() -> f64 {
    0.1
}

struct Layer {
    query_key_value: Linear,
    attention_output: Linear,
    attention_norm: LayerNorm,
    expand: Linear,
    contract: Linear,
    output_norm: LayerNorm,
}

/// A BERT encoder, whose tensors are named `encoder.…`.
///
/// The subword table is frozen: it is half of a small encoder, and a batch uses few of its rows.
pub struct Bert {
    subwords: Tensor,
    positions: Tensor,
    embedding_norm: LayerNorm,
    layers: Vec<Layer>,
    config: BertConfig,
    backend: Backend,
}

impl Bert {
    /// Builds the encoder from the builder's weights.
    pub fn new(builder: &mut ModelBuilder, config: &BertConfig) -> Result<Self> {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let epsilon = config.layer_norm_eps as f32;
        let subwords = builder.frozen("encoder.subwords", &[config.vocab_size, width])?;
        let layers = (0..config.num_hidden_layers).map(|number| {
            let name = |part| format!("encoder.{number}.{part}");
            Ok(Layer {
                query_key_value: Linear::given(
                    builder,
                    &name("query_key_value"),
                    width,
                    3 * width,
                )?,
                attention_output: Linear::given(builder, &name("attention_output"), width, width)?,
                attention_norm: LayerNorm::given(builder, &name("attention_norm"), width, epsilon)?,
                expand: Linear::given(builder, &name("expand"), width, inner)?,
                contract: Linear::given(builder, &name("contract"), inner, width)?,
                output_norm: LayerNorm::given(builder, &name("output_norm"), width, epsilon)?,
            })
        });
        let layers = layers.collect::<Result<_>>()?;
        let positions = [config.max_position_embeddings, width];
        Ok(Self {
            subwords,
            positions: builder.tensor("encoder.positions", &positions, Init::Given)?,
            embedding_norm: LayerNorm::given(builder, "encoder.embedding_norm", width, epsilon)?,
            layers,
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
        let subwords = self.subwords.index_select(&Tensor::new(ids, self.subwords.device())?, 0)?;
        let positions = pick_rows(&self.positions, lengths.iter().flat_map(|&length| 0..length))?;
        let mut embedded = (subwords + positions)?;
        if let Some(features) = features {
            embedded = (embedded + features)?;
        }
        let mut state = noise.dropout(backend, self.embedding_norm.forward(&embedded)?, rate)?;
        for layer in &self.layers {
            let projected = layer.query_key_value.forward(&state)?;
            let attended =
                backend.attention(&projected, lengths, self.config.num_attention_heads)?;
            let update =
                noise.dropout(backend, layer.attention_output.forward(&attended)?, rate)?;
            state = layer.attention_norm.forward(&(state + update)?)?;
            let expanded = backend.gelu(&layer.expand.forward(&state)?)?;
            let update = noise.dropout(backend, layer.contract.forward(&expanded)?, rate)?;
            state = layer.output_norm.forward(&(state + update)?)?;
        }
        Ok(state)
    }
}
