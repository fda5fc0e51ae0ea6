//! A trained ranker at work on documents.

use focalis_doc::{Document, IndexedText};
use focalis_nn::{Engine, ModelFiles, Result, WordStates};

use crate::methods::Scorer;
use crate::outline::Outline;
use crate::stored::Architecture;

/// The folder inside a ranker's own that holds the recogniser which it reads.
pub const COPIED_RECOGNISER: &str = "recogniser";

/// Scores entities.
pub struct Ranker {
    scorer: Box<dyn Scorer>,
    architecture: Architecture,
}

impl Ranker {
    /// Loads a stored ranker. An encoder of its own runs on `engine`.
    pub fn load(files: &ModelFiles, engine: &Engine) -> Result<Self> {
        files.open(|architecture: Architecture, weights| {
            let scorer = architecture.design.open(weights, files.tokeniser.as_deref(), engine)?;
            Ok(Self { scorer, architecture })
        })
    }

    /// The [checksum](ModelFiles::checksum) of the recogniser whose states it needs.
    pub fn recogniser(&self) -> Option<u32> {
        self.architecture.design.recogniser()
    }

    /// The subwords of a document that it reads, if it does not read all.
    pub fn reach(&self) -> Option<usize> {
        self.scorer.reach()
    }

    /// Calls an entity focus from this score upwards.
    pub fn set_threshold(&mut self, threshold: f64) {
        self.architecture.threshold = Some(threshold);
    }

    /// Gives each entity its `score` and `focus`, and perhaps its reason, and sorts them. One
    /// without mentions scores 0.
    pub fn rank(
        &self,
        document: &mut Document,
        states: &WordStates,
        gives_reasons: bool,
    ) -> Result<()> {
        let mut results = vec![((0.0, false), None); document.entities.len()];
        let outline = (!results.is_empty()).then(|| Outline::new(document));
        if let Some(outline) = outline.filter(|outline| !outline.entities.is_empty()) {
            let text = gives_reasons.then(|| IndexedText::new(&document.text));
            for (mentioned, verdict) in
                outline.entities.iter().zip(self.scorer.judge(&outline, states)?)
            {
                let reason =
                    text.as_ref().map(|text| outline.reason(mentioned, verdict.sentence, text));
                results[mentioned.position] = (self.architecture.decide(verdict.margin), reason);
            }
        }
        for (entity, ((score, focus), reason)) in document.entities.iter_mut().zip(results) {
            (entity.score, entity.focus, entity.focus_reason) = (Some(score), Some(focus), reason);
        }
        document.sort_entities();
        Ok(())
    }
}
