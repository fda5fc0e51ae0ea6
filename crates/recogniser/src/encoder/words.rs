//! The paper's own encoder: word, position and character vectors into a Transformer or a BiLSTM.

use candle_core::Tensor;
use focalis_doc::MAX_SENTENCE_WORDS;
use focalis_nn::{
    Backend, Init, LayerNorm, Linear, Lstm, ModelBuilder, Noise, Result, Transformer,
    TransformerSizes, pick_rows,
};
use serde::{Deserialize, Serialize};

use super::characters::CharacterCnn;
use crate::passage::{Passage, tokens};
use crate::recipe::Layer;

const HEAD_WIDTH: usize = 32;
const EPSILON: f32 = 1e-5;

/// The sizes of the encoder. An input of width 0 is left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct WordsConfig {
    /// The rows and the width of the table of word vectors.
    pub vectors: [usize; 2],
    pub contextual: usize,
    pub positions: usize,
    pub characters: usize,
    pub kernels: Vec<usize>,
    pub layer: Layer,
    pub layers: usize,
    pub width: usize,
}

impl WordsConfig {
    pub const TABLE: &str = "encoder.vectors";

    pub fn input_width(&self) -> usize {
        self.vectors[1] + self.contextual + self.positions + self.characters
    }
}

enum Layers {
    Transformer(Box<(Linear, LayerNorm, Transformer)>),
    /// Each layer's forward and backward LSTM.
    Bilstm(Vec<[Lstm; 2]>),
}

pub(super) struct WordEncoder {
    /// Frozen, so that the words which training never shows stay among their neighbours.
    vectors: Tensor,
    positions: Option<Tensor>,
    characters: Option<CharacterCnn>,
    layers: Layers,
    backend: Backend,
}

impl WordEncoder {
    pub fn new(builder: &mut ModelBuilder, config: &WordsConfig) -> Result<Self> {
        let shape = [MAX_SENTENCE_WORDS, config.positions];
        let positions = (config.positions > 0)
            .then(|| builder.tensor("encoder.positions", &shape, Init::Given))
            .transpose()?;
        let characters = (config.characters > 0)
            .then(|| CharacterCnn::new(builder, &config.kernels, config.characters))
            .transpose()?;
        Ok(Self {
            vectors: builder.frozen(WordsConfig::TABLE, &config.vectors)?,
            positions,
            characters,
            layers: Layers::new(builder, config)?,
            backend: builder.backend(),
        })
    }

    /// Equation 1.
    pub fn inputs(&self, passages: &[Passage]) -> Result<Tensor> {
        let words: Vec<_> = tokens(passages).collect();
        let (width, device) = (self.vectors.dim(1)?, self.vectors.device());
        let rows = words.iter().flat_map(|token| &token.pieces).map(|&row| row as usize);
        // One row more, since candle cannot select none.
        let mut rows = pick_rows(&self.vectors, rows.chain([0]))?.to_vec2::<f32>()?.into_iter();
        let mut given: Vec<f32> = Vec::new();
        for token in &words {
            let mut mean = vec![0.0; width];
            for row in rows.by_ref().take(token.pieces.len()) {
                focalis_kernels::vector::add_scaled(
                    &mut mean,
                    &row,
                    1.0 / token.pieces.len() as f32,
                );
            }
            given.extend(mean.iter().chain(&token.contextual));
        }
        let mut parts = vec![Tensor::from_vec(given, (words.len(), ()), device)?];
        if let Some(table) = &self.positions {
            let places = lengths(passages).into_iter().flat_map(|length| 0..length);
            parts.push(pick_rows(table, places.map(|place| place.min(MAX_SENTENCE_WORDS - 1)))?);
        }
        if let Some(characters) = &self.characters {
            let spellings: Vec<_> = words.iter().map(|token| &token.spelling[..]).collect();
            parts.push(characters.forward(&spellings)?);
        }
        Ok(Tensor::cat(&parts, 1)?)
    }

    /// Equation 2.
    pub fn forward(
        &self,
        inputs: &Tensor,
        passages: &[Passage],
        dropout: f32,
        noise: &mut Noise,
    ) -> Result<Tensor> {
        let lengths = lengths(passages);
        match &self.layers {
            Layers::Transformer(parts) => {
                let (widen, norm, transformer) = &**parts;
                transformer.forward(
                    norm.forward(&widen.forward(inputs)?)?,
                    &lengths,
                    dropout,
                    noise,
                )
            }
            Layers::Bilstm(layers) => {
                // Reversing all rows reverses each sequence, and the order of the sequences.
                let reverse = |rows: &Tensor| pick_rows(rows, (0..rows.dim(0)?).rev());
                let reversed_lengths: Vec<_> = lengths.iter().rev().copied().collect();
                let mut state = inputs.clone();
                for (number, [forward, backward]) in layers.iter().enumerate() {
                    if number > 0 {
                        state = noise.dropout(self.backend, state, dropout)?;
                    }
                    let from_end = backward.forward(&reverse(&state)?, &reversed_lengths)?;
                    state =
                        Tensor::cat(&[forward.forward(&state, &lengths)?, reverse(&from_end)?], 1)?;
                }
                Ok(state)
            }
        }
    }
}

fn lengths(passages: &[Passage]) -> Vec<usize> {
    passages.iter().map(|&passage| tokens(&[passage]).count()).collect()
}

impl Layers {
    fn new(builder: &mut ModelBuilder, config: &WordsConfig) -> Result<Self> {
        let &WordsConfig { layers, width, .. } = config;
        if config.layer == Layer::Bilstm {
            let layer = |number| {
                let inputs = if number == 0 { config.input_width() } else { width };
                let mut lstm =
                    |way| Lstm::new(builder, &format!("encoder.{number}.{way}"), inputs, width / 2);
                Ok([lstm("forward")?, lstm("backward")?])
            };
            return Ok(Self::Bilstm((0..layers).map(layer).collect::<Result<_>>()?));
        }
        let heads = (1..=width / HEAD_WIDTH).rfind(|heads| width % heads == 0).unwrap_or(1);
        let sizes = TransformerSizes { layers, width, inner: 4 * width, heads, epsilon: EPSILON };
        Ok(Self::Transformer(Box::new((
            Linear::new(builder, "encoder.widen", config.input_width(), width)?,
            LayerNorm::new(builder, "encoder.embedding_norm", width, EPSILON)?,
            Transformer::new(builder, "encoder", sizes, &[])?,
        ))))
    }
}
