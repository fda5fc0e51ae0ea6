//! The layers of the recogniser, and the reading of sentences that training and decoding share.

use candle_core::Tensor;
use focalis_nn::{
    Backend, Bert, BertConfig, Calibration, Init, Linear, Lstm, Manifest, ModelBuilder, Noise,
    Result, pick_rows,
};
use serde::{Deserialize, Serialize};

use crate::cues::{BIASES, PHASES, SHAPES};
use crate::sentence::Sentence;

/// The width of the hidden layer that weighs the frames of a partial mention.
const POOL_WIDTH: usize = 96;

/// The `[model]` table of a recogniser's `model.toml`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Architecture {
    pub types: Vec<String>,
    /// The width of a word's vector and of the LSTM.
    pub width: usize,
    pub calibration: Calibration,
    pub encoder: BertConfig,
}

impl Manifest for Architecture {
    const KIND: &'static str = "recogniser";
}

/// A frame's *state* is its word's vector beside the LSTM's output, so twice `width` wide.
pub(crate) struct Network {
    encoder: Bert,
    shapes: Tensor,
    word: Linear,
    key: Linear,
    /// The keys of `Next` and of each type's end.
    sentinels: Tensor,
    pub phases: Tensor,
    pub lstm: Lstm,
    pub pool_hidden: Linear,
    pub pool_score: Tensor,
    /// What the memory holds before any mention is stored.
    pub empty_memory: Tensor,
    /// Turns a stored mention into the key that recalls it.
    pub memory_key: Linear,
    /// From the state, the partial mention and what it recalls.
    pub query: Linear,
    pub biases: Linear,
    pub types: usize,
    pub width: usize,
    pub backend: Backend,
    pub encoding_size: usize,
}

impl Network {
    pub fn new(builder: &mut ModelBuilder, architecture: &Architecture) -> Result<Self> {
        let (types, width) = (architecture.types.len(), architecture.width);
        let (hidden, state) = (architecture.encoder.hidden_size, 2 * width);
        Ok(Self {
            encoder: Bert::new(builder, &architecture.encoder)?,
            shapes: builder.tensor("encoder.shapes", &[SHAPES, hidden], Init::Zeros)?,
            word: Linear::new(builder, "word", 2 * hidden, width)?,
            key: Linear::new(builder, "key", width, width)?,
            sentinels: builder.tensor("sentinels", &[1 + types, width], Init::Normal(0.1))?,
            phases: builder.tensor("phases", &[PHASES, width], Init::Normal(0.3))?,
            lstm: Lstm::new(builder, "lstm", width)?,
            pool_hidden: Linear::new(builder, "pool.hidden", state, POOL_WIDTH)?,
            pool_score: builder.tensor("pool.score", &[1, POOL_WIDTH], Init::Normal(0.06))?,
            empty_memory: builder.tensor("memory.empty", &[1, state], Init::Zeros)?,
            memory_key: Linear::new(builder, "memory.key", state, state)?,
            query: Linear::new(builder, "query", 3 * state, width)?,
            biases: Linear::new(builder, "biases", width, BIASES)?,
            types,
            width,
            backend: builder.backend(),
            encoding_size: builder.engine().encoding_size(),
        })
    }

    /// The factor on a query's product with a key.
    pub fn key_scale(&self) -> f32 {
        (self.width as f32).sqrt().recip()
    }

    /// The factor on a partial mention's product with a stored mention's key.
    pub fn memory_scale(&self) -> f32 {
        (2.0 * self.width as f32).sqrt().recip()
    }

    /// Gives each word a vector, from its first and last subword.
    pub fn encode(
        &self,
        sentences: &[&Sentence],
        dropout: f32,
        noise: &mut Noise,
    ) -> Result<Tensor> {
        let (mut ids, mut lengths, mut ends) = (Vec::new(), Vec::new(), Vec::new());
        for sentence in sentences {
            ends.extend(sentence.subwords.word_ends.iter().flatten().map(|row| ids.len() + row));
            ids.extend(&sentence.subwords.ids);
            lengths.extend(&sentence.subwords.lengths);
        }
        let shapes = sentences.iter().flat_map(|sentence| sentence.shapes.iter().copied());
        let shapes = pick_rows(&self.shapes, shapes)?;
        let subwords = self.encoder.forward(&ids, &lengths, Some(&shapes), noise)?;
        let word_count = ends.len() / 2;
        let ends = pick_rows(&subwords, ends)?.reshape((word_count, ()))?;
        let words = self.word.forward(&noise.dropout(self.backend, ends, dropout)?)?;
        noise.dropout(self.backend, self.backend.gelu(&words)?, dropout)
    }

    /// One row for each move's target, in the order of [`crate::cues::key_row`].
    pub fn keys(&self, words: &Tensor) -> Result<Tensor> {
        Ok(Tensor::cat(&[&self.sentinels, &self.key.forward(words)?], 0)?)
    }
}
