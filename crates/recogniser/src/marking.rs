//! What a sentence is read for: a guideline, and the types that are and are not marked under it.

use std::sync::Arc;

use crate::passage::Passage;

/// By default there is one guideline, and it marks every type.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Marking {
    /// The guideline's place among the model's.
    pub guideline: usize,
    /// The types that only other guidelines have. No mention can get them.
    pub foreign: Vec<usize>,
    /// The types of which the gold may lack mentions.
    pub unmarked: Vec<usize>,
}

/// How far a run's corpora mark the types of their guidelines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Coverage {
    /// Each marks all.
    Whole,
    /// Some do not, but each guideline has one that does.
    Partial,
    /// No gold shows all the types of some guideline in one sentence.
    Scattered,
}

impl Coverage {
    pub fn of(corpora: &[Marking]) -> Self {
        let is_whole = |marking: &Marking| marking.unmarked.is_empty();
        let has_whole_peer =
            |own: &Marking| corpora.iter().any(|m| m.guideline == own.guideline && is_whole(m));
        if corpora.iter().all(is_whole) {
            Self::Whole
        } else if corpora.iter().all(has_whole_peer) {
            Self::Partial
        } else {
            Self::Scattered
        }
    }
}

/// The marking of each sentence.
pub(crate) fn of_sentences(passages: &[Passage]) -> Vec<Arc<Marking>> {
    passages.iter().copied().flatten().map(|sentence| Arc::clone(&sentence.marking)).collect()
}
