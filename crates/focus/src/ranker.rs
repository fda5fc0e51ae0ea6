//! A trained ranker at work on documents.

use focalis_doc::{Document, round_score};
use focalis_nn::{Backend, Calibration, ModelBuilder, ModelFiles, Result};

use crate::features::features;
use crate::network::{Architecture, Network};

/// An entity is in focus when that is at least as likely as not.
pub(crate) const THRESHOLD: f64 = 0.5;

/// Scores entities.
pub struct Ranker {
    network: Network,
    calibration: Calibration,
}

impl Ranker {
    /// Loads a stored ranker.
    pub fn load(files: &ModelFiles) -> Result<Self> {
        files.open(|Architecture { width, calibration, .. }, weights| {
            let mut builder = ModelBuilder::for_inference(weights, Backend::Fused);
            Ok(Self { network: Network::new(&mut builder, width)?, calibration })
        })
    }

    /// Gives each entity its `score` and `focus`, and sorts them. One without mentions scores 0.
    pub fn rank(&self, document: &mut Document) -> Result<()> {
        let features = features(document);
        let mentioned: Vec<_> = features.iter().flatten().copied().collect();
        let mut log_odds = self.network.log_odds(&mentioned)?.into_iter();
        for (entity, features) in document.entities.iter_mut().zip(features) {
            let log_odds = features.and_then(|_| log_odds.next());
            let score =
                round_score(log_odds.map_or(0.0, |odds| self.calibration.probability(odds)));
            (entity.score, entity.focus) = (Some(score), Some(score >= THRESHOLD));
        }
        document.sort_entities();
        Ok(())
    }
}
