//! A linear SVM with Zhang's (2004) modified Huber loss, by stochastic gradient descent.

use focalis_nn::{Result, Weights, check_range};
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
    /// The weight of half the squared norm, beside the summed loss.
    penalty: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { view: View::All, epochs: 10, seed: 1, rate: 0.2, penalty: 2.0 }
    }
}

/// Its last weight is the bias. An example is scaled to length 1, so that long texts are no harder.
pub(crate) struct Svm(Vec<f32>);

impl Svm {
    pub fn load(weights: &Weights, features: usize) -> Result<Self> {
        get_values(weights, "weights", features + 1).map(Self)
    }

    fn product(&self, rows: &[u32]) -> f32 {
        rows.iter().map(|&row| self.0[row as usize]).sum::<f32>() * feature_value(rows)
    }
}

fn feature_value(rows: &[u32]) -> f32 {
    (rows.len().max(1) as f32).sqrt().recip()
}

impl Classifier for Svm {
    const IS_BINARY: bool = true;

    fn margin(&self, rows: &[u32]) -> f32 {
        self.product(rows) + self.0[self.0.len() - 1]
    }

    fn store(&self, weights: &mut Weights) -> Result<()> {
        put_values(weights, "weights", self.0.clone())
    }
}

impl Fit for Settings {
    type Model = Svm;

    fn plan(&self) -> Result<(View, usize, Design)> {
        check_range("penalty", self.penalty, 0.0..=1e4)?;
        Ok((self.view, self.epochs, Design::Svm { view: self.view }))
    }

    fn fit(&self, examples: &[Example], features: usize) -> Svm {
        // The penalty shrinks all weights at once, through one factor.
        let (mut svm, mut factor, mut bias) = (Svm(vec![0.0; features]), 1.0, 0.0);
        for (Example { rows, is_focus }, left) in passes(examples, self.epochs, self.seed) {
            let (rate, sign) = (self.rate * left, if *is_focus { 1.0 } else { -1.0 });
            let shortfall = 1.0 - sign * (factor * svm.product(rows) + bias);
            let step = rate * sign * 2.0 * shortfall.clamp(0.0, 2.0);
            factor /= 1.0 + rate * self.penalty / examples.len() as f32;
            rows.iter().for_each(|&row| svm.0[row as usize] += step * feature_value(rows) / factor);
            bias += 0.01 * step;
            if factor < 1e-3 {
                svm.0.iter_mut().for_each(|weight| *weight *= factor);
                factor = 1.0;
            }
        }
        Svm(svm.0.iter().map(|weight| weight * factor).chain([bias]).collect())
    }
}
