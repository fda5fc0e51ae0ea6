//! The pointer decoder's layers, and what its training and decoding share.

mod cues;
mod decode;
mod explain;
mod loss;
mod partial;
mod sampling;
mod trace;

use candle_core::Tensor;
use focalis_nn::{Backend, Init, Linear, Lstm, ModelBuilder, Result};

use crate::architecture::{Architecture, PointerDesign, Scorer};
use crate::encoder::Encoded;
use cues::{BIASES, PHASES};
pub(crate) use explain::Step;
#[cfg(test)]
pub(crate) use trace::Move;

/// The width of the hidden layer that weighs the frames of a partial mention.
const POOL_WIDTH: usize = 96;

/// What MAPtr adds to Ptr.
struct Memory {
    pool_hidden: Linear,
    pool_score: Tensor,
    /// What it holds before any mention is stored.
    empty: Tensor,
    /// Turns a stored mention into the key that recalls it.
    key: Linear,
}

/// A frame's *state* is its word's vector beside the LSTM's output, so twice `width` wide.
pub(crate) struct Pointer {
    key: Linear,
    /// The keys of `Next` and of each type's end.
    sentinels: Tensor,
    phases: Tensor,
    lstm: Lstm,
    memory: Option<Memory>,
    /// From the state and, with a memory, the partial mention and what it recalls.
    query: Linear,
    biases: Linear,
    design: PointerDesign,
    types: usize,
    width: usize,
    /// The width of the LSTM's input.
    feed_width: usize,
    /// A biaffine scorer's keys have one value more: the target's term, which no query changes.
    key_width: usize,
    backend: Backend,
}

impl Pointer {
    /// The name of the one tensor that has a row for each type, after its first.
    pub const SENTINELS: &str = "sentinels";

    pub fn new(
        builder: &mut ModelBuilder,
        architecture: &Architecture,
        input_width: Option<usize>,
    ) -> Result<Self> {
        let (types, width, design) =
            (architecture.types.len(), architecture.width, architecture.pointer);
        let (state, feed_width) = (2 * width, width + input_width.unwrap_or(0));
        let key_width = width + usize::from(design.scorer != Scorer::Product);
        let memory = |builder: &mut ModelBuilder| -> Result<Memory> {
            Ok(Memory {
                pool_hidden: Linear::new(builder, "pool.hidden", state, POOL_WIDTH)?,
                pool_score: builder.tensor("pool.score", &[1, POOL_WIDTH], Init::Normal(0.06))?,
                empty: builder.tensor("memory.empty", &[1, state], Init::Zeros)?,
                key: Linear::new(builder, "memory.key", state, state)?,
            })
        };
        Ok(Self {
            key: Linear::new(builder, "key", width, key_width)?,
            sentinels: builder.tensor(
                Self::SENTINELS,
                &[1 + types, key_width],
                Init::Normal(0.1),
            )?,
            phases: builder.tensor("phases", &[PHASES, feed_width], Init::Normal(0.3))?,
            lstm: Lstm::new(builder, "lstm", feed_width, width)?,
            memory: design.memory.then(|| memory(builder)).transpose()?,
            query: Linear::new(builder, "query", state * if design.memory { 3 } else { 1 }, width)?,
            biases: Linear::new(builder, "biases", width, BIASES)?,
            design,
            types,
            width,
            feed_width,
            key_width,
            backend: builder.backend(),
        })
    }

    /// The factor on a query's product with a key.
    fn key_scale(&self) -> f32 {
        (self.width as f32).sqrt().recip()
    }

    /// The factor on a partial mention's product with a stored mention's key.
    fn memory_scale(&self) -> f32 {
        (2.0 * self.width as f32).sqrt().recip()
    }

    /// One row for each move's target, in the order of [`cues::key_row`].
    fn keys(&self, words: &Tensor) -> Result<Tensor> {
        Ok(Tensor::cat(&[&self.sentinels, &self.key.forward(words)?], 0)?)
    }

    /// What the LSTM is fed for each word: Equation 3, whose `s` is the LSTM's own recurrence.
    fn feeds(encoded: &Encoded) -> Result<Tensor> {
        Ok(match &encoded.inputs {
            Some(inputs) => Tensor::cat(&[&encoded.words, inputs], 1)?,
            None => encoded.words.clone(),
        })
    }
}
