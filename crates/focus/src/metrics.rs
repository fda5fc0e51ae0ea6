//! F1 for focus and for background, and how far the scores can be taken as probabilities.

use std::cmp::Reverse;
use std::collections::HashMap;

use focalis_doc::{Document, Entity, SectionKind, Tally};

const BINS: usize = 10;

/// Micro-averaged counts over gold's entities. Calling everything focus scores well on `focus`
/// alone, so read the two together.
#[derive(Clone, Copy, Debug, Default)]
pub struct FocusScores {
    /// The entities in focus.
    pub focus: Tally,
    /// The entities in the background.
    pub background: Tally,
    has_predictions: bool,
    /// For each tenth of the scale, by how much its scores' sum exceeds its entities in focus.
    excess: [f64; BINS],
    scored: usize,
}

impl FocusScores {
    /// Counts one document in, over `types`, or over all types if that is empty. An entity that
    /// the predictions lack counts as called background.
    pub fn add(&mut self, gold: &[Entity], predicted: &[Entity], types: &[String]) {
        let predicted: HashMap<_, _> = labelled(predicted, types)
            .into_iter()
            .map(|entity| (&entity.concept, entity))
            .collect();
        self.has_predictions |= !predicted.is_empty();
        for entity in labelled(gold, types) {
            let found = predicted.get(&entity.concept);
            let is_called_focus = found.is_some_and(|found| is_focus(found));
            self.count(is_focus(entity), is_called_focus, found.and_then(|found| found.score));
        }
    }

    pub(crate) fn count(&mut self, is_focus: bool, is_called_focus: bool, score: Option<f64>) {
        for (tally, class) in [(&mut self.focus, true), (&mut self.background, false)] {
            let (gold, predicted) = (is_focus == class, is_called_focus == class);
            tally.gold += usize::from(gold);
            tally.predicted += usize::from(predicted);
            tally.correct += usize::from(gold && predicted);
        }
        if let Some(score) = score {
            self.excess[((score * BINS as f64) as usize).min(BINS - 1)] +=
                score - f64::from(is_focus);
            self.scored += 1;
        }
    }

    /// Whether both sides had linked entities with `focus`; if not, the counts mean nothing.
    pub fn is_measured(&self) -> bool {
        self.has_predictions && self.focus.gold + self.background.gold > 0
    }

    /// The expected calibration error over ten equal bins, if any entity had a score.
    pub fn calibration_error(&self) -> Option<f64> {
        let total: f64 = self.excess.iter().map(|excess| excess.abs()).sum();
        (self.scored > 0).then(|| total / self.scored as f64)
    }
}

/// What rules without a model score on gold's own entities.
#[derive(Clone, Copy, Debug, Default)]
pub struct Baselines {
    /// Every entity is in focus.
    pub all: FocusScores,
    /// The most mentioned one is, and of several the first.
    pub tf: FocusScores,
    /// Those in the title are.
    pub title: FocusScores,
}

impl Baselines {
    /// Counts one document in, over `types`, or over all types if that is empty.
    pub fn add(&mut self, gold: &Document, types: &[String]) {
        let entities = labelled(&gold.entities, types);
        let weight = |entity: &Entity| {
            (Reverse(entity.mentions.len()), entity.mentions.iter().min().copied())
        };
        let commonest = entities.iter().min_by_key(|entity| weight(entity));
        for entity in &entities {
            let mentions = entity.mentions.iter().filter_map(|&at| gold.mentions.get(at));
            let mut sections =
                mentions.filter_map(|mention| gold.section_at(mention.extent().start));
            self.all.count(is_focus(entity), true, None);
            self.tf.count(is_focus(entity), commonest == Some(entity), None);
            self.title.count(
                is_focus(entity),
                sections.any(|section| section.kind == SectionKind::Title),
                None,
            );
        }
    }
}

fn is_focus(entity: &Entity) -> bool {
    entity.focus == Some(true)
}

/// One entity for each concept: the last.
fn labelled<'a>(entities: &'a [Entity], types: &[String]) -> Vec<&'a Entity> {
    let is_scored = |entity: &&Entity| {
        entity.concept.is_some()
            && entity.focus.is_some()
            && (types.is_empty() || types.contains(&entity.kind))
    };
    let mut labelled: Vec<_> = entities.iter().rev().filter(is_scored).collect();
    labelled.sort_by_key(|entity| &entity.concept);
    labelled.dedup_by_key(|entity| &entity.concept);
    labelled
}
