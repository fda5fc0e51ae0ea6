//! The one training loop: batches, schedule, dev scores, best epoch and checkpoints.

mod average;
mod batches;
mod checkpoint;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use candle_core::Tensor;
use rayon::prelude::*;
use serde::Serialize;

use crate::{AdamW, Error, Noise, Parameters, Provenance, Rates, Result, backward};
use average::Average;
use batches::{Batch, SHARDS};
use checkpoint::{Checkpoint, Position};

/// The share of the steps over which the learning rate rises; it then falls to zero.
const WARM_UP: f64 = 0.06;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(180);

/// Dev scores by name. The first chooses the best epoch.
pub type Scores = Vec<(Cow<'static, str>, f64)>;

/// A model with its data.
pub trait Task: Sync {
    /// The model of one epoch, ready to be stored.
    type Snapshot;

    /// The model's tensors.
    fn parameters(&self) -> &Parameters;

    /// The size of each training example, in the unit of [`Schedule::batch_size`].
    fn sizes(&self) -> Vec<usize>;

    /// How often an epoch shows an example, on average.
    fn share(&self, _example: usize) -> f64 {
        1.0
    }

    /// The summed loss of some examples, when that share of the run is `done`.
    fn loss(&self, examples: &[usize], done: f64, noise: &mut Noise) -> Result<Tensor>;

    /// Scores the model as it stands on the dev data.
    fn evaluate(&self) -> Result<(Scores, Self::Snapshot)>;

    /// Writes a snapshot as a model folder.
    fn save(&self, snapshot: Self::Snapshot, folder: &Path, provenance: &Provenance) -> Result<()>;
}

/// How long and how fast to train.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    /// Passes over the data.
    pub epochs: usize,
    /// The epochs in a row without a better dev score after which the run stops.
    pub patience: Option<usize>,
    /// The summed size of the examples of one update.
    pub batch_size: usize,
    /// The peak learning rates.
    pub rates: Rates,
    /// Whether the model that is scored and stored is a running average of the weights.
    pub averages: bool,
    /// The seed of shuffling and dropout.
    pub seed: u64,
}

/// Where a run's data came from and where its model goes.
#[derive(Clone, Debug, Default)]
pub struct Run {
    /// The model folder, which also holds the checkpoint until the run ends.
    pub folder: PathBuf,
    /// Whether to carry on from that checkpoint.
    pub resume: bool,
    /// The names of the training files, for the record.
    pub train_files: Vec<String>,
    /// The names of the dev files, for the record.
    pub dev_files: Vec<String>,
}

impl Run {
    /// The record of a model that was kept after `epoch`.
    pub fn provenance(&self, epoch: usize, scores: &Scores) -> Provenance {
        Provenance {
            train_files: self.train_files.clone(),
            dev_files: self.dev_files.clone(),
            epoch,
            dev_scores: scores.iter().map(|(name, score)| (name.to_string(), *score)).collect(),
        }
    }
}

/// What the loop tells its caller.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Progress {
    /// Something that the user should know about the data.
    Note(String),
    /// Training begins or resumes.
    Started {
        /// The steps already made.
        done: usize,
        /// The steps of the whole run.
        steps: usize,
    },
    /// An update was made.
    Step {
        /// The epoch, from 1.
        epoch: usize,
        /// The batch's loss for each unit of size.
        loss: f32,
    },
    /// An epoch ended and was scored.
    Epoch {
        /// The epoch, from 1.
        epoch: usize,
        /// The time that its updates took in this process, without the scoring.
        duration: Duration,
        /// Its dev scores.
        scores: Scores,
        /// Whether it is the best so far, and so was stored.
        is_best: bool,
    },
}

/// A checksum of a recipe and its data, by which a checkpoint is known to belong to them.
pub fn fingerprint(inputs: &impl Serialize) -> Result<u32> {
    let bytes = serde_json::to_vec(inputs).map_err(|cause| Error::Training(cause.to_string()))?;
    Ok(crc32fast::hash(&bytes))
}

/// Trains, leaving the best epoch's model in the run's folder.
///
/// The result depends on the seed, and not on the number of threads or on interruptions.
pub fn train(
    task: &impl Task,
    schedule: Schedule,
    run: &Run,
    fingerprint: u32,
    report: &mut dyn FnMut(Progress),
) -> Result<()> {
    let sizes = task.sizes();
    let shares: Vec<_> = (0..sizes.len()).map(|example| task.share(example)).collect();
    let epochs: Vec<_> = (0..schedule.epochs)
        .map(|epoch| batches::of_epoch(&sizes, &shares, &schedule, epoch))
        .collect();
    let steps = epochs.iter().map(Vec::len).sum();
    let optimiser = AdamW::new(task.parameters())?;
    let average =
        if schedule.averages { Average::new(task.parameters())? } else { Average::default() };
    let checkpoint =
        Checkpoint::new(run, fingerprint, optimiser.state().chain(average.state()).collect());
    let mut position: Position = checkpoint.begin()?;
    report(Progress::Started { done: position.steps, steps });

    let mut saved_at = Instant::now();
    for (index, batches) in epochs.iter().enumerate().skip(position.epochs) {
        if schedule.patience.is_some_and(|patience| position.stale_epochs >= patience) {
            let stale = position.stale_epochs;
            report(Progress::Note(format!(
                "stopping early: no better dev score in {stale} epochs"
            )));
            break;
        }
        let (epoch, began) = (index + 1, Instant::now());
        let steps_before: usize = epochs[..index].iter().map(Vec::len).sum();
        for batch in batches.iter().skip(position.steps.saturating_sub(steps_before)) {
            let loss = update(task, &optimiser, batch, &schedule, position.steps, steps)?;
            position.steps += 1;
            average.update(position.steps)?;
            if saved_at.elapsed() >= CHECKPOINT_INTERVAL {
                checkpoint.save(&position)?;
                saved_at = Instant::now();
            }
            report(Progress::Step { epoch, loss });
        }
        let duration = began.elapsed();
        let (scores, snapshot) = average.in_place(|| task.evaluate())?;
        let score = scores.first().map_or(0.0, |&(_, score)| score);
        let is_best = position.best_score.is_none_or(|best| score >= best);
        let is_gain = position.best_score.is_none_or(|best| score > best || best == 0.0);
        position.stale_epochs = if is_gain { 0 } else { position.stale_epochs + 1 };
        if is_best {
            task.save(snapshot, &run.folder, &run.provenance(epoch, &scores))?;
            position.best_score = Some(score);
        }
        position.epochs = epoch;
        checkpoint.save(&position)?;
        saved_at = Instant::now();
        report(Progress::Epoch { epoch, duration, scores, is_best });
    }
    checkpoint.remove()
}

/// Makes update `step` (from 0) of `steps`, and returns the batch's mean loss.
fn update(
    task: &impl Task,
    optimiser: &AdamW,
    batch: &Batch,
    schedule: &Schedule,
    step: usize,
    steps: usize,
) -> Result<f32> {
    let shards = batch.shards.par_iter().enumerate().map(|(shard, examples)| {
        let mut noise = Noise::seeded(schedule.seed, step * SHARDS + shard);
        let loss = task.loss(examples, step as f64 / steps as f64, &mut noise)?;
        Ok((loss.to_scalar::<f32>()?, backward(&loss)?))
    });
    let (losses, gradients): (Vec<f32>, Vec<_>) =
        shards.collect::<Result<Vec<_>>>()?.into_iter().unzip();
    let rising = (step + 1) as f64 / (WARM_UP * steps as f64);
    let falling = (steps - step) as f64 / ((1.0 - WARM_UP) * steps as f64);
    let share = rising.min(falling).min(1.0);
    let rates =
        Rates { encoder: share * schedule.rates.encoder, head: share * schedule.rates.head };
    optimiser.step(&gradients, (schedule.batch_size as f32).recip(), step + 1, rates)?;
    Ok(losses.iter().sum::<f32>() / batch.size as f32)
}
