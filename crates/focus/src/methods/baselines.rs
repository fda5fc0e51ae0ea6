//! The paper's baselines: every entity is in focus, or only the most frequent one.

use std::collections::{BTreeMap, BTreeSet};

use focalis_doc::{Document, Entity, fold};
use focalis_nn::training::Progress;
use focalis_nn::{Precision, Result, Weights, WordStates};
use serde::{Deserialize, Serialize};

use super::{Scorer, Verdict};
use crate::outline::{Mentioned, Outline};
use crate::recipe::Method;
use crate::stored::Design;
use crate::train::{Job, Trained, Trainer};

pub(crate) struct All;

impl Scorer for All {
    fn judge(&self, outline: &Outline, _: &WordStates) -> Result<Vec<Verdict>> {
        Ok(outline.entities.iter().map(|_| 1.0.into()).collect())
    }
}

/// How many of the training documents mention each entity.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Frequencies {
    documents: usize,
    mentioning: BTreeMap<String, usize>,
}

fn key(entity: &Entity) -> String {
    entity.concept.clone().unwrap_or_else(|| fold(&entity.name))
}

impl Frequencies {
    fn new(documents: &[Document]) -> Self {
        let mut mentioning = BTreeMap::new();
        for key in documents
            .iter()
            .flat_map(|document| document.entities.iter().map(key).collect::<BTreeSet<_>>())
        {
            *mentioning.entry(key).or_default() += 1;
        }
        Self { documents: documents.len(), mentioning }
    }

    fn rarity(&self, entity: &Entity) -> f64 {
        let mentioning = self.mentioning.get(&key(entity)).copied().unwrap_or(0);
        ((self.documents + 2) as f64 / (mentioning + 1) as f64).ln()
    }
}

/// The entity with the highest tf, or tf-idf; of several, the first.
pub(crate) struct Commonest(pub Option<Frequencies>);

impl Scorer for Commonest {
    fn judge(&self, outline: &Outline, _: &WordStates) -> Result<Vec<Verdict>> {
        let weight = |mentioned: &Mentioned| {
            mentioned.places.len() as f64
                * self.0.as_ref().map_or(1.0, |all| all.rarity(mentioned.entity))
        };
        let weights = outline.entities.iter().map(weight).enumerate();
        let top = weights.min_by(|a, b| b.1.total_cmp(&a.1)).map(|(at, _)| at);
        Ok((0..outline.entities.len())
            .map(|at| if Some(at) == top { 1.0 } else { -1.0 }.into())
            .collect())
    }
}

#[derive(Serialize, Deserialize)]
struct NoSettings {}

pub(crate) fn train(job: &Job, report: &mut dyn FnMut(Progress)) -> Result<()> {
    let trainer = Trainer::new(job, NoSettings {}, report)?;
    trainer.fit_in_one_go(1, report, || {
        let design = match trainer.recipe.method {
            Method::Tf => Design::Tf,
            Method::TfIdf => Design::TfIdf(Frequencies::new(job.train)),
            _ => Design::All,
        };
        Ok(Trained {
            design,
            weights: Weights::default().to_bytes(Precision::F32, None)?,
            tokeniser: None,
        })
    })
}
