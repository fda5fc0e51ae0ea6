//! fastText's classifier (Joulin et al. 2017), with its defaults: the mean of the words' vectors
//! under a softmax.

use focalis_kernels::vector::add_scaled;
use focalis_nn::{Result, Weights};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use super::{Classifier, Example, Fit, View, passes};
use crate::cues::{get_values, put_values};
use crate::stored::Design;

#[derive(Serialize, Deserialize)]
pub(crate) struct Settings {
    view: View,
    epochs: usize,
    seed: u64,
    rate: f32,
    width: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { view: View::All, epochs: 5, seed: 1, rate: 0.1, width: 100 }
    }
}

/// With two classes, a word's vector comes down to one number. The last is that of the text's end.
pub(crate) struct FastText(Vec<f32>);

impl FastText {
    pub fn load(weights: &Weights, features: usize) -> Result<Self> {
        get_values(weights, "weights", features + 1).map(Self)
    }
}

fn with_end(rows: &[u32], end: usize) -> impl Iterator<Item = usize> {
    rows.iter().map(|&row| row as usize).chain([end])
}

fn dot(left: &[f32], right: &[f32]) -> f32 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

impl Classifier for FastText {
    const IS_BINARY: bool = false;

    fn margin(&self, rows: &[u32]) -> f32 {
        with_end(rows, self.0.len() - 1).map(|row| self.0[row]).sum::<f32>()
            / (rows.len() + 1) as f32
    }

    fn store(&self, weights: &mut Weights) -> Result<()> {
        put_values(weights, "weights", self.0.clone())
    }
}

impl Fit for Settings {
    type Model = FastText;

    fn plan(&self) -> Result<(View, usize, Design)> {
        Ok((self.view, self.epochs, Design::Fasttext { view: self.view }))
    }

    fn fit(&self, examples: &[Example], features: usize) -> FastText {
        let (width, mut dice) = (self.width, ChaCha8Rng::seed_from_u64(self.seed));
        let draws =
            (0..(features + 1) * width).map(|_| dice.random_range(-1.0..1.0) / width as f32);
        // The output vector of focus. That of background starts at zero too, and stays its negative.
        let (mut vectors, mut output): (Vec<f32>, _) = (draws.collect(), vec![0.0; width]);
        for (Example { rows, is_focus }, left) in passes(examples, self.epochs, self.seed) {
            let (share, mut mean) = (((rows.len() + 1) as f32).recip(), vec![0.0; width]);
            with_end(rows, features)
                .for_each(|row| add_scaled(&mut mean, &vectors[row * width..], share));
            let probability = (1.0 + (-2.0 * dot(&output, &mean)).exp()).recip();
            let step = self.rate * left * (f32::from(*is_focus) - probability);
            for row in with_end(rows, features) {
                add_scaled(&mut vectors[row * width..], &output, 2.0 * step * share);
            }
            add_scaled(&mut output, &mean, step);
        }
        FastText(vectors.chunks(width).map(|vector| 2.0 * dot(&output, vector)).collect())
    }
}
