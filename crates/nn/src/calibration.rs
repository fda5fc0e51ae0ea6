//! Platt scaling: making a score of 0.9 right nine times in ten.

use serde::{Deserialize, Serialize};

/// Pulls the fit towards changing nothing, which matters only on a tiny or perfect dev set.
const PRIOR_WEIGHT: f64 = 1.0;
const FLATTEST: f64 = 0.01;

/// A line through log-odds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    slope: f64,
    intercept: f64,
}

impl Default for Calibration {
    fn default() -> Self {
        Self { slope: 1.0, intercept: 0.0 }
    }
}

/// The log-odds of a probability, kept finite.
pub fn logit(probability: f64) -> f64 {
    let probability = probability.clamp(1e-6, 1.0 - 1e-6);
    (probability / (1.0 - probability)).ln()
}

impl Calibration {
    /// Fits log-odds to whether each was right, by Newton's method with step halving.
    ///
    /// The slope is positive, so that it never turns an order round.
    pub fn fit(outcomes: &[(f64, bool)]) -> Self {
        let fit = Self::fit_any_slope(outcomes);
        if fit.slope >= FLATTEST {
            return fit;
        }
        let flat: Vec<_> = outcomes.iter().map(|&(_, right)| (0.0, right)).collect();
        Self { slope: FLATTEST, ..Self::fit_any_slope(&flat) }
    }

    fn fit_any_slope(outcomes: &[(f64, bool)]) -> Self {
        let mut fit = Self::default();
        for _ in 0..50 {
            let [slope, intercept] = fit.newton_step(outcomes);
            let mut candidates = (0..20).map(|halvings| 0.5_f64.powi(halvings)).map(|size| Self {
                slope: fit.slope - size * slope,
                intercept: fit.intercept - size * intercept,
            });
            let loss = fit.loss(outcomes);
            match candidates.find(|candidate| candidate.loss(outcomes) < loss) {
                Some(better) => fit = better,
                None => break,
            }
        }
        fit
    }

    /// The calibrated probability for raw log-odds.
    pub fn probability(self, log_odds: f64) -> f64 {
        (1.0 + (-self.slope * log_odds - self.intercept).exp()).recip()
    }

    fn loss(self, outcomes: &[(f64, bool)]) -> f64 {
        let surprise = |&(log_odds, right): &(f64, bool)| {
            let probability = self.probability(log_odds);
            -(if right { probability } else { 1.0 - probability }).max(1e-300).ln()
        };
        let prior = (self.slope - 1.0).powi(2) + self.intercept.powi(2);
        outcomes.iter().map(surprise).sum::<f64>() + 0.5 * PRIOR_WEIGHT * prior
    }

    fn newton_step(self, outcomes: &[(f64, bool)]) -> [f64; 2] {
        let (mut by_slope, mut by_intercept) =
            (PRIOR_WEIGHT * (self.slope - 1.0), PRIOR_WEIGHT * self.intercept);
        let (mut slopes, mut mixed, mut intercepts) = (PRIOR_WEIGHT, 0.0, PRIOR_WEIGHT);
        for &(log_odds, right) in outcomes {
            let probability = self.probability(log_odds);
            let (error, curvature) =
                (probability - f64::from(right), probability * (1.0 - probability));
            by_slope += error * log_odds;
            by_intercept += error;
            slopes += curvature * log_odds * log_odds;
            mixed += curvature * log_odds;
            intercepts += curvature;
        }
        let determinant = slopes * intercepts - mixed * mixed;
        [intercepts * by_slope - mixed * by_intercept, slopes * by_intercept - mixed * by_slope]
            .map(|part| part / determinant)
    }
}
