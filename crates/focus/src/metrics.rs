//! F1 for focus and for background.

use std::collections::HashMap;

use focalis_doc::{Entity, Tally};

/// Micro-averaged counts over gold's entities. Calling everything focus scores well on `focus`
/// alone, so read the two together.
#[derive(Clone, Copy, Debug, Default)]
pub struct FocusScores {
    /// The entities in focus.
    pub focus: Tally,
    /// The entities in the background.
    pub background: Tally,
    has_predictions: bool,
}

impl FocusScores {
    /// Counts one document in, over `types`, or over all types if that is empty. An entity that
    /// the predictions lack counts as called background.
    pub fn add(&mut self, gold: &[Entity], predicted: &[Entity], types: &[String]) {
        let predicted = labels(predicted, types);
        self.has_predictions |= !predicted.is_empty();
        for (concept, is_focus) in labels(gold, types) {
            self.count(is_focus, predicted.get(concept).is_some_and(|&called| called));
        }
    }

    pub(crate) fn count(&mut self, is_focus: bool, is_called_focus: bool) {
        for (tally, class) in [(&mut self.focus, true), (&mut self.background, false)] {
            let (gold, predicted) = (is_focus == class, is_called_focus == class);
            tally.gold += usize::from(gold);
            tally.predicted += usize::from(predicted);
            tally.correct += usize::from(gold && predicted);
        }
    }

    /// Whether both sides had linked entities with `focus`; if not, the counts mean nothing.
    pub fn is_measured(&self) -> bool {
        self.has_predictions && self.focus.gold + self.background.gold > 0
    }
}

fn labels<'a>(entities: &'a [Entity], types: &[String]) -> HashMap<&'a str, bool> {
    let scored = entities.iter().filter(|entity| types.is_empty() || types.contains(&entity.kind));
    scored.filter_map(|entity| Some((entity.concept.as_deref()?, entity.focus?))).collect()
}
