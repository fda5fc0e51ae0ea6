//! The ways to score entities: the paper's, and our `structure` and `joint`.

pub(crate) mod bag;
pub(crate) mod baselines;
pub(crate) mod joint;
pub(crate) mod per_entity;
pub(crate) mod structure;

use candle_core::Tensor;
use focalis_nn::{Result, WordStates};

use crate::outline::Outline;

/// What a method makes of one entity.
pub(crate) struct Verdict {
    /// Above zero for focus, and not yet calibrated.
    pub margin: f64,
    /// The sentence that weighed most, if the method weighs sentences.
    pub sentence: Option<usize>,
}

impl From<f32> for Verdict {
    fn from(margin: f32) -> Self {
        Self { margin: margin.into(), sentence: None }
    }
}

pub(crate) trait Scorer: Send + Sync {
    /// A verdict for each of the outline's entities, of which there is at least one.
    fn judge(&self, outline: &Outline, states: &WordStates) -> Result<Vec<Verdict>>;

    /// The subwords of a document that it reads, if it does not read all.
    fn reach(&self) -> Option<usize> {
        None
    }
}

/// From rows that hold the logits of background and of focus.
fn verdicts(logits: &Tensor) -> Result<Vec<Verdict>> {
    Ok(logits.to_vec2::<f32>()?.iter().map(|row| (row[1] - row[0]).into()).collect())
}
