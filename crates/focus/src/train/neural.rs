//! The methods that learn by gradient descent, on the one training loop.

use std::path::Path;

use candle_core::Tensor;
use focalis_nn::training::{self, Progress, Schedule, Scores, Task};
use focalis_nn::{Noise, Parameters, Provenance, Rates, Result, indices, log_softmax};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Job, Trained, Trainer};
use crate::stored::Architecture;

/// With fewer updates than this in an epoch, a curator's few hundred labels would teach nothing.
const FEWEST_BATCHES: usize = 32;

/// A network with its training examples.
pub(crate) trait Learner: Sync {
    fn parameters(&self) -> &Parameters;

    /// The labelled entities of each example.
    fn sizes(&self) -> Vec<usize>;

    fn loss(&self, examples: &[usize], noise: &mut Noise) -> Result<Tensor>;

    fn snapshot(&self) -> Result<Trained>;
}

/// A schedule that neither stops early nor averages.
pub(crate) fn schedule(
    epochs: usize,
    batch_size: usize,
    [encoder, head]: [f64; 2],
    seed: u64,
) -> Schedule {
    Schedule {
        epochs,
        patience: None,
        averages: false,
        batch_size,
        rates: Rates { encoder, head },
        seed,
    }
}

/// The summed loss of rows that hold the logits of background and of focus.
pub(crate) fn logistic_loss(
    logits: &Tensor,
    labels: impl IntoIterator<Item = bool>,
) -> Result<Tensor> {
    let labels = indices(labels.into_iter().map(usize::from), logits.device())?;
    Ok(log_softmax(logits)?.gather(&labels.unsqueeze(1)?, 1)?.sum_all()?.neg()?)
}

impl<S: Serialize + DeserializeOwned + Sync> Trainer<'_, S> {
    pub fn descend(
        &self,
        job: &Job,
        learner: &impl Learner,
        mut schedule: Schedule,
        report: &mut dyn FnMut(Progress),
    ) -> Result<()> {
        let entities: usize = learner.sizes().iter().sum();
        schedule.batch_size = schedule.batch_size.min(entities.div_ceil(FEWEST_BATCHES));
        let fingerprint = training::fingerprint(&(&self.recipe, job.train, job.dev))?;
        training::train(
            &Descent { trainer: self, learner },
            schedule,
            self.run,
            fingerprint,
            report,
        )
    }
}

struct Descent<'a, S, L> {
    trainer: &'a Trainer<'a, S>,
    learner: &'a L,
}

impl<S: Serialize + DeserializeOwned + Sync, L: Learner> Task for Descent<'_, S, L> {
    type Snapshot = (Trained, Architecture);

    fn parameters(&self) -> &Parameters {
        self.learner.parameters()
    }

    fn sizes(&self) -> Vec<usize> {
        self.learner.sizes()
    }

    fn loss(&self, examples: &[usize], _: f64, noise: &mut Noise) -> Result<Tensor> {
        self.learner.loss(examples, noise)
    }

    fn evaluate(&self) -> Result<(Scores, Self::Snapshot)> {
        let trained = self.learner.snapshot()?;
        let (scores, architecture) = self.trainer.assess(&trained)?;
        Ok((scores, (trained, architecture)))
    }

    fn save(
        &self,
        (trained, architecture): Self::Snapshot,
        _: &Path,
        provenance: &Provenance,
    ) -> Result<()> {
        self.trainer.store(&trained, &architecture, provenance)
    }
}
