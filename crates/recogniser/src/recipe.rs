//! The settings of a training run.

use focalis_nn::training::Schedule;
use focalis_nn::{Precision, Rates, Result, check_range};
use serde::{Deserialize, Serialize};

/// How to train a recogniser. In a TOML file every key is optional, and an unknown one is refused.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Recipe {
    /// A BERT checkpoint: a folder, or a name on the Hugging Face hub.
    pub encoder: String,
    /// The types to learn; if empty, all those in the training data.
    pub types: Vec<String>,
    /// Passes over the data.
    pub epochs: usize,
    /// The seed of initialisation, shuffling and dropout.
    pub seed: u64,
    /// The subwords of one update.
    pub batch_size: usize,
    /// The encoder's peak learning rate.
    pub encoder_rate: f64,
    /// The decoder's peak learning rate.
    pub decoder_rate: f64,
    /// The width of the decoder.
    pub width: usize,
    /// The decoder's dropout rate.
    pub dropout: f64,
    /// How often an epoch shows each sentence that has a discontinuous mention.
    pub discontinuous_repeats: usize,
    /// How the weights are stored.
    pub weights: Precision,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            encoder: "sentence-transformers/all-MiniLM-L6-v2".into(),
            types: Vec::new(),
            epochs: 6,
            seed: 1,
            batch_size: 512,
            encoder_rate: 1.5e-4,
            decoder_rate: 1e-3,
            width: 256,
            dropout: 0.2,
            discontinuous_repeats: 2,
            weights: Precision::F32,
        }
    }
}

impl Recipe {
    /// Checks every value, and gives those that the training loop needs.
    pub(crate) fn schedule(&self) -> Result<Schedule> {
        check_range("epochs", self.epochs, 1..=10_000)?;
        check_range("seed", self.seed, 0..=u64::from(u32::MAX))?;
        check_range("batch_size", self.batch_size, 1..=8192)?;
        check_range("encoder_rate", self.encoder_rate, 0.0..1.0)?;
        check_range("decoder_rate", self.decoder_rate, 0.0..1.0)?;
        check_range("width", self.width, 1..=2048)?;
        check_range("dropout", self.dropout, 0.0..1.0)?;
        check_range("discontinuous_repeats", self.discontinuous_repeats, 1..=100)?;
        let rates = Rates { encoder: self.encoder_rate, head: self.decoder_rate };
        Ok(Schedule { epochs: self.epochs, batch_size: self.batch_size, rates, seed: self.seed })
    }
}
