//! Seeded randomness. candle's own CPU generator cannot be seeded.

use candle_core::Tensor;
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Backend, Result};

/// The separate uses of one seed.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Initialisation,
    Shuffling,
    Dropout,
}

/// A generator that depends on nothing but its arguments, so a resumed run repeats exactly.
pub(crate) fn generator(seed: u64, purpose: Purpose, round: usize) -> ChaCha8Rng {
    let mut generator = ChaCha8Rng::seed_from_u64(seed);
    generator.set_stream((round as u64) << 2 | purpose as u64);
    generator
}

/// The source of dropout masks for one forward pass.
pub struct Noise(Option<ChaCha8Rng>);

impl Noise {
    /// No dropout, as in inference.
    pub fn off() -> Self {
        Self(None)
    }

    /// Dropout for the given pass of a training run.
    pub fn seeded(seed: u64, pass: usize) -> Self {
        Self(Some(generator(seed, Purpose::Dropout, pass)))
    }

    /// Drops a share `rate` of the values, unless noise is off.
    pub fn dropout(&mut self, backend: Backend, input: Tensor, rate: f32) -> Result<Tensor> {
        match &mut self.0 {
            Some(generator) if rate > 0.0 => {
                Ok(backend.dropout(&input, rate, generator.next_u32())?)
            }
            _ => Ok(input),
        }
    }
}
