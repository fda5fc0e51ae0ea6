//! The settings of a training run.

use focalis_nn::training::Schedule;
use focalis_nn::{Rates, Result, check_range};
use serde::{Deserialize, Serialize};

/// How to train a ranker. In a TOML file every key is optional, and an unknown one is refused.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Recipe {
    /// Passes over the data.
    pub epochs: usize,
    /// The seed of initialisation and shuffling.
    pub seed: u64,
    /// The entities of one update; a small data set gets smaller batches.
    pub batch_size: usize,
    /// The peak learning rate.
    pub rate: f64,
    /// The width of the two hidden layers.
    pub width: usize,
}

impl Default for Recipe {
    fn default() -> Self {
        Self { epochs: 20, seed: 1, batch_size: 256, rate: 3e-3, width: 64 }
    }
}

/// With fewer updates than this in an epoch, a curator's few hundred labels would teach nothing.
const FEWEST_BATCHES: usize = 32;

impl Recipe {
    /// Checks every value, and gives those that the training loop needs.
    pub(crate) fn schedule(&self, examples: usize) -> Result<Schedule> {
        check_range("epochs", self.epochs, 1..=10_000)?;
        check_range("seed", self.seed, 0..=u64::from(u32::MAX))?;
        check_range("batch_size", self.batch_size, 1..=65_536)?;
        check_range("rate", self.rate, 0.0..1.0)?;
        check_range("width", self.width, 1..=2048)?;
        Ok(Schedule {
            patience: None,
            averages: false,
            epochs: self.epochs,
            batch_size: self.batch_size.min(examples.div_ceil(FEWEST_BATCHES)),
            rates: Rates { encoder: self.rate, head: self.rate },
            seed: self.seed,
        })
    }
}
