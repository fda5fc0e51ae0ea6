//! What a stored ranker must say of itself to be rebuilt.

use focalis_doc::round_score;
use focalis_nn::{Calibration, Engine, Manifest, Result, Weights};
use serde::{Deserialize, Serialize};

use crate::methods::{Scorer, bag, baselines, joint, per_entity, structure};

/// The `[model]` table of a ranker's `model.toml`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Architecture {
    #[serde(flatten)]
    pub design: Design,
    pub threshold: Option<f64>,
    pub calibration: Calibration,
}

impl Manifest for Architecture {
    const KIND: &'static str = "focus ranker";
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "method", rename_all = "kebab-case")]
pub(crate) enum Design {
    All,
    Tf,
    TfIdf(baselines::Frequencies),
    Svm { view: bag::View },
    Adaboost { view: bag::View, depth: u32 },
    Fasttext { view: bag::View },
    Bert(per_entity::Design),
    Longformer(per_entity::Design),
    Structure { width: usize },
    Joint(joint::Design),
}

impl Design {
    pub fn open(
        &self,
        weights: Weights,
        tokeniser: Option<&[u8]>,
        engine: &Engine,
    ) -> Result<Box<dyn Scorer>> {
        Ok(match self {
            Self::All => Box::new(baselines::All),
            Self::Tf => Box::new(baselines::Commonest(None)),
            Self::TfIdf(frequencies) => Box::new(baselines::Commonest(Some(frequencies.clone()))),
            &Self::Svm { view } => bag::open(view, &weights, bag::svm::Svm::load)?,
            &Self::Adaboost { view, depth } => {
                bag::open(view, &weights, |weights, _| bag::adaboost::Forest::load(weights, depth))?
            }
            &Self::Fasttext { view } => bag::open(view, &weights, bag::fasttext::FastText::load)?,
            Self::Bert(design) | Self::Longformer(design) => {
                Box::new(per_entity::PerEntity::load(design, weights, tokeniser, engine)?)
            }
            &Self::Structure { width } => Box::new(structure::Network::load(weights, width)?),
            Self::Joint(design) => {
                Box::new(joint::Joint::load(design, weights, tokeniser, engine)?)
            }
        })
    }

    /// The checksum of the recogniser whose states it reads.
    pub fn recogniser(&self) -> Option<u32> {
        match self {
            Self::Joint(design) => design.recogniser,
            _ => None,
        }
    }
}

impl Architecture {
    /// The score for a method's raw margin, and whether that is focus. Without a threshold the
    /// paper's methods decide as they do there, and ours by which is likelier.
    pub fn decide(&self, margin: f64) -> (f64, bool) {
        let score = round_score(self.calibration.probability(margin));
        let is_ours = matches!(self.design, Design::Structure { .. } | Design::Joint(_));
        let threshold = self.threshold.or(is_ours.then_some(0.5));
        (score, threshold.map_or(margin > 0.0, |threshold| score >= threshold))
    }
}
