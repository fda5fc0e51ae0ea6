//! Training a ranker on entities that are labelled focus or background.

use std::path::Path;

use candle_core::{Device, Tensor};
use focalis_doc::Document;
use focalis_nn::training::{self, Progress, Run, Scores, Task};
use focalis_nn::{
    Backend, Calibration, Error, ModelBuilder, ModelFiles, Noise, Parameters, Precision,
    Provenance, Result, Weights, indices, log_softmax,
};

use crate::features::{Features, features};
use crate::network::{Architecture, Method, Network};
use crate::ranker::THRESHOLD;
use crate::{FocusScores, Recipe};

/// Trains on the entities that have `focus`, and keeps the epoch with the best mean of focus and
/// background F1 on `dev`. Entities without the field count only as the others' company.
pub fn train(
    train: &[Document],
    dev: &[Document],
    recipe: &Recipe,
    run: &Run,
    report: &mut dyn FnMut(Progress),
) -> Result<()> {
    let examples = Examples::collect(train, "training")?;
    let schedule = recipe.schedule(examples.labels.len())?;
    let (all, in_focus) = (examples.labels.len(), examples.in_focus());
    let mut builder = ModelBuilder::for_training(Weights::default(), Backend::Fused, recipe.seed);
    let network = Network::new(&mut builder, recipe.width)?;
    let dev_examples = Examples::collect(dev, "dev")?;
    report(Progress::Note(format!("training on {all} entities, {in_focus} of them in focus")));
    let task =
        Ranking { network, parameters: builder.finish(), examples, dev: dev_examples, recipe };
    training::train(&task, schedule, run, training::fingerprint(&(recipe, train, dev))?, report)
}

struct Examples {
    features: Vec<Features>,
    labels: Vec<bool>,
}

impl Examples {
    fn collect(documents: &[Document], split: &str) -> Result<Self> {
        let labelled = documents.iter().flat_map(|document| {
            let entities = features(document).into_iter().zip(&document.entities);
            entities.filter_map(|(features, entity)| features.zip(entity.focus))
        });
        let (features, labels) = labelled.unzip();
        let examples = Self { features, labels };
        let fault = match (examples.in_focus(), examples.labels.len()) {
            (_, 0) => "no entity with mentions and a \"focus\" field",
            (0, _) => "only background entities, and both kinds are needed",
            (in_focus, all) if in_focus == all => "only focus entities, and both kinds are needed",
            _ => return Ok(examples),
        };
        Err(Error::Training(format!("the {split} data has {fault}")))
    }

    fn in_focus(&self) -> usize {
        self.labels.iter().filter(|&&is_focus| is_focus).count()
    }
}

struct Ranking<'a> {
    network: Network,
    parameters: Parameters,
    examples: Examples,
    dev: Examples,
    recipe: &'a Recipe,
}

impl Task for Ranking<'_> {
    type Snapshot = Calibration;

    fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    fn sizes(&self) -> Vec<usize> {
        vec![1; self.examples.labels.len()]
    }

    fn loss(&self, examples: &[usize], _: f64, _: &mut Noise) -> Result<Tensor> {
        let features: Vec<_> = examples.iter().map(|&at| self.examples.features[at]).collect();
        let labels = indices(
            examples.iter().map(|&at| usize::from(self.examples.labels[at])),
            &Device::Cpu,
        )?;
        let log_probabilities = log_softmax(&self.network.forward(&features)?)?;
        Ok(log_probabilities.gather(&labels.unsqueeze(1)?, 1)?.sum_all()?.neg()?)
    }

    fn evaluate(&self) -> Result<(Scores, Calibration)> {
        let log_odds = self.network.log_odds(&self.dev.features)?;
        let outcomes: Vec<_> = log_odds.into_iter().zip(self.dev.labels.iter().copied()).collect();
        let (calibration, mut scores) = (Calibration::fit(&outcomes), FocusScores::default());
        for (log_odds, is_focus) in outcomes {
            scores.count(is_focus, calibration.probability(log_odds) >= THRESHOLD);
        }
        let (focus, background) = (scores.focus.f1(), scores.background.f1());
        let mean = (100.0 * focus.midpoint(background)).round() / 100.0;
        Ok((
            vec![("mean_f1", mean), ("focus_f1", focus), ("background_f1", background)],
            calibration,
        ))
    }

    fn save(&self, calibration: Calibration, folder: &Path, provenance: &Provenance) -> Result<()> {
        let model =
            Architecture { method: Method::Structure, width: self.recipe.width, calibration };
        let weights = self.parameters.weights().to_bytes(Precision::F32, None)?;
        ModelFiles::write(folder, &model, self.recipe, provenance, &weights, None)
    }
}
