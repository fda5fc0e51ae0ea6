//! What the training of every method ends in: scoring on dev data, calibrating and storing.

use focalis_nn::training::{Progress, Run, Scores};
use focalis_nn::{Calibration, Engine, ModelFiles, Provenance, Result, Weights, WordStates};
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Job;
use crate::FocusScores;
use crate::outline::Outline;
use crate::recipe::Resolved;
use crate::stored::{Architecture, Design};

/// A model as it would be stored.
pub(crate) struct Trained {
    pub design: Design,
    pub weights: Vec<u8>,
    pub tokeniser: Option<Vec<u8>>,
}

pub(crate) struct Trainer<'a, S> {
    pub recipe: Resolved<S>,
    /// The dev documents that have a label, with their states for a method that needs some.
    pub dev: Vec<(Outline<'a>, WordStates)>,
    pub run: &'a Run,
    engine: Engine,
}

impl<'a, S: Serialize + DeserializeOwned + Sync> Trainer<'a, S> {
    pub fn new(job: &Job<'a>, defaults: S, report: &mut dyn FnMut(Progress)) -> Result<Self> {
        let outlines = job
            .dev
            .iter()
            .map(Outline::new)
            .filter(|outline| outline.labels().any(|label| label.is_some()));
        Ok(Self {
            recipe: job.recipe.resolve(defaults, report)?,
            dev: outlines.map(|outline| (outline, WordStates::default())).collect(),
            run: job.run,
            engine: job.engine.clone(),
        })
    }

    /// Opens the model as a user would, and calibrates it.
    pub(super) fn assess(&self, trained: &Trained) -> Result<(Scores, Architecture)> {
        let weights = Weights::from_bytes(&trained.weights)?;
        let scorer = trained.design.open(weights, trained.tokeniser.as_deref(), &self.engine)?;
        let verdicts = self.dev.par_iter().map(|(outline, states)| scorer.judge(outline, states));
        let verdicts = verdicts.collect::<Result<Vec<_>>>()?.into_iter().flatten();
        let labelled = verdicts.zip(self.dev.iter().flat_map(|(outline, _)| outline.labels()));
        let outcomes: Vec<_> =
            labelled.filter_map(|(verdict, label)| Some((verdict.margin, label?))).collect();
        let architecture = Architecture {
            design: trained.design.clone(),
            threshold: self.recipe.threshold,
            calibration: Calibration::fit(&outcomes),
        };
        let (mut scores, mut surprise) = (FocusScores::default(), 0.0);
        for &(margin, is_focus) in &outcomes {
            let (score, is_called_focus) = architecture.decide(margin);
            scores.count(is_focus, is_called_focus, None);
            surprise -= (if is_focus { score } else { 1.0 - score }).max(1e-4).ln();
        }
        // The geometric mean of the right labels' probabilities is far steadier than F1.
        let likelihood = (1e4 * (-surprise / outcomes.len() as f64).exp()).round() / 100.0;
        Ok((
            vec![
                ("likelihood".into(), likelihood),
                ("focus_f1".into(), scores.focus.f1()),
                ("background_f1".into(), scores.background.f1()),
            ],
            architecture,
        ))
    }

    pub(super) fn store(
        &self,
        trained: &Trained,
        architecture: &Architecture,
        provenance: &Provenance,
    ) -> Result<()> {
        let Trained { weights, tokeniser, .. } = trained;
        ModelFiles::write(
            &self.run.folder,
            architecture,
            &self.recipe,
            provenance,
            weights,
            tokeniser.as_deref(),
        )
    }

    /// Trains a method that takes too little time to need checkpoints.
    pub fn fit_in_one_go(
        &self,
        epochs: usize,
        report: &mut dyn FnMut(Progress),
        fit: impl FnOnce() -> Result<Trained>,
    ) -> Result<()> {
        self.run.prepare()?;
        let began = std::time::Instant::now();
        let trained = fit()?;
        let (duration, (scores, architecture)) = (began.elapsed(), self.assess(&trained)?);
        self.store(&trained, &architecture, &self.run.provenance(epochs, &scores))?;
        report(Progress::Epoch { epoch: epochs, duration, scores, is_best: true });
        Ok(())
    }
}
