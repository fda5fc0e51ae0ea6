//! Seeded randomness. candle's own CPU generator cannot be seeded.

use candle_core::Tensor;
use rand::seq::IndexedRandom;
use rand::{Rng, RngCore, SeedableRng};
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

/// The source of dropout masks and other random choices for one forward pass.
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

    /// True with that probability, and never when noise is off.
    pub fn chance(&mut self, probability: f64) -> bool {
        let is_hit = |generator: &mut ChaCha8Rng| generator.random::<f64>() < probability;
        probability > 0.0 && self.0.as_mut().is_some_and(is_hit)
    }

    /// One of `items` at random; the first when noise is off.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        match &mut self.0 {
            Some(generator) => items.choose(generator),
            None => items.first(),
        }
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
