//! Training a ranker on entities that are labelled focus or background.

mod neural;
mod trainer;
mod variants;

use focalis_doc::Document;
use focalis_nn::training::{Progress, Run};
use focalis_nn::{Engine, Error, ModelFiles, Result};

use crate::methods::{bag, baselines, joint, per_entity, structure};
use crate::recipe::Method;
use crate::{DiscourseTagger, Recipe};
pub(crate) use neural::{Learner, logistic_loss, schedule};
pub(crate) use trainer::{Trained, Trainer};
pub(crate) use variants::{Variant, Variation};

/// All that a training run needs.
pub struct Job<'a> {
    /// The documents to learn from. Entities without `focus` count only as the others' company.
    pub train: &'a [Document],
    /// Those that choose the best epoch and calibrate the scores.
    pub dev: &'a [Document],
    /// The method and its settings.
    pub recipe: &'a Recipe,
    /// Where the model goes.
    pub run: &'a Run,
    /// Where encoders run.
    pub engine: Engine,
    /// The tagger that feeds the method `joint`.
    pub discourse: &'a DiscourseTagger,
    /// Finds the recogniser that a recipe names; `None` if it names none.
    pub recogniser: &'a dyn Fn(&str) -> Result<Option<ModelFiles>>,
}

/// Trains, and keeps the epoch under which the dev labels are likeliest.
pub fn train(job: &Job, report: &mut dyn FnMut(Progress)) -> Result<()> {
    let method = job.recipe.method()?;
    let (all, in_focus) = count_labels(job.train, "training")?;
    count_labels(job.dev, "dev")?;
    report(Progress::Note(format!("training on {all} entities, {in_focus} of them in focus")));
    match method {
        Method::All | Method::Tf | Method::TfIdf => baselines::train(job, report),
        Method::Svm => bag::train(job, report, bag::svm::Settings::default()),
        Method::Adaboost => bag::train(job, report, bag::adaboost::Settings::default()),
        Method::Fasttext => bag::train(job, report, bag::fasttext::Settings::default()),
        Method::Bert => per_entity::train_bert(job, report),
        Method::Longformer => per_entity::train_longformer(job, report),
        Method::Structure => structure::train(job, report),
        Method::Joint => joint::train(job, report),
    }
}

fn count_labels(documents: &[Document], split: &str) -> Result<(usize, usize)> {
    let entities = documents.iter().flat_map(|document| &document.entities);
    let labels: Vec<bool> = entities
        .filter(|entity| !entity.mentions.is_empty())
        .filter_map(|entity| entity.focus)
        .collect();
    let is_indexed = documents.iter().any(|document| !document.indexing.is_empty());
    let fault = match (labels.len(), labels.iter().filter(|&&is_focus| is_focus).count()) {
        (0, _) if is_indexed => {
            "no entity with mentions and a \"focus\" field; `focalis focus dataset` makes them from its indexing"
        }
        (0, _) => {
            "no entity with mentions and a \"focus\" field, and no \"indexing\" to make them from"
        }
        (_, 0) => "only one class, background entities, and both are needed",
        (all, in_focus) if in_focus == all => "only one class, focus entities, and both are needed",
        counts => return Ok(counts),
    };
    Err(Error::Training(format!("the {split} data has {fault}")))
}
