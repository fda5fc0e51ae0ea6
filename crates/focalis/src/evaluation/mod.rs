//! Scoring predictions against gold.

mod analysis;
mod bootstrap;
mod boundaries;
mod mistakes;
mod overlap;
mod places;
mod subsets;

use std::collections::{BTreeMap, BTreeSet};

use focalis_focus::{Baselines, FocusScores};
use focalis_recogniser::MentionScores;

use crate::{Document, Tally};
pub use analysis::{Analysis, analyse};
pub use boundaries::{Boundaries, Edges};
pub use mistakes::Mistake;
pub use subsets::Subsets;

/// Exact-match counts, micro-averaged over the documents.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evaluation {
    /// A mention is right when its type and all its spans are.
    pub mentions: Tally,
    /// The mentions with a gap, each side filtered by its own shape.
    pub discontinuous: Tally,
    /// Mentions with their concept, leaving out the places where gold has a mention with none.
    pub linked: Tally,
    /// Over gold's linked entities; absent unless both sides have some with `focus`.
    pub focus: Option<Tally>,
    /// Likewise. An entity that the predictions lack counts as called background.
    pub background: Option<Tally>,
    /// The expected calibration error of the entities' scores, over ten equal bins.
    pub calibration_error: Option<f64>,
    /// What rules without a model score for focus; none if `focus` is absent.
    pub baselines: Vec<Baseline>,
    /// `mentions` for each type.
    pub by_type: BTreeMap<String, Tally>,
}

/// A rule that needs no model, applied to gold's own entities.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Baseline {
    /// `all-focus`; `tf`, for the most mentioned entity; or `title`, for those in the title.
    pub name: &'static str,
    /// Its counts for the entities in focus.
    pub focus: Tally,
    /// Its counts for the others.
    pub background: Tally,
}

/// Why two sets of documents cannot be compared. Each case carries a document's id.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Mismatch {
    /// Gold has two documents with one id.
    #[error("gold repeats the id {0:?}")]
    RepeatedInGold(String),
    /// The predictions have two documents with one id.
    #[error("the predictions repeat the id {0:?}")]
    RepeatedInPredictions(String),
    /// Only gold has the document.
    #[error("the predictions lack the document {0:?}")]
    NotPredicted(String),
    /// Only the predictions have the document.
    #[error("gold lacks the document {0:?}")]
    NotInGold(String),
    /// The two sides give it different texts.
    #[error("the document {0:?} has two different texts, so its offsets cannot be compared")]
    TextDiffers(String),
}

/// Scores the mentions and entities of `types`, or of all types if that is empty. Both sides must
/// hold the same documents, in any order.
pub fn evaluate(
    gold: &[Document],
    predicted: &[Document],
    types: &[String],
) -> Result<Evaluation, Mismatch> {
    let (mut mentions, mut entities) = (MentionScores::default(), FocusScores::default());
    let mut by_type: BTreeMap<String, MentionScores> = BTreeMap::new();
    let mut baselines = Baselines::default();
    for (gold, predicted) in pair(gold, predicted)? {
        baselines.add(gold, types);
        mentions.add(&gold.mentions, &predicted.mentions, types);
        entities.add(&gold.entities, &predicted.entities, types);
        let present: BTreeSet<_> =
            gold.mentions.iter().chain(&predicted.mentions).map(|mention| &mention.kind).collect();
        for kind in present.into_iter().filter(|kind| types.is_empty() || types.contains(kind)) {
            let scores = by_type.entry(kind.clone()).or_default();
            scores.add(&gold.mentions, &predicted.mentions, std::slice::from_ref(kind));
        }
    }
    let baselines =
        [("all-focus", baselines.all), ("tf", baselines.tf), ("title", baselines.title)];
    let baselines = baselines.map(|(name, FocusScores { focus, background, .. })| Baseline {
        name,
        focus,
        background,
    });
    Ok(Evaluation {
        calibration_error: entities.calibration_error(),
        baselines: if entities.is_measured() { baselines.into() } else { Vec::new() },
        mentions: mentions.mentions,
        discontinuous: mentions.discontinuous,
        linked: mentions.linked,
        focus: entities.is_measured().then_some(entities.focus),
        background: entities.is_measured().then_some(entities.background),
        by_type: by_type.into_iter().map(|(kind, scores)| (kind, scores.mentions)).collect(),
    })
}

fn pair<'a>(
    gold: &'a [Document],
    predicted: &'a [Document],
) -> Result<Vec<(&'a Document, &'a Document)>, Mismatch> {
    let gold = by_id(gold).map_err(Mismatch::RepeatedInGold)?;
    let predicted = by_id(predicted).map_err(Mismatch::RepeatedInPredictions)?;
    if let Some(&id) = predicted.keys().find(|&id| !gold.contains_key(id)) {
        return Err(Mismatch::NotInGold(id.into()));
    }
    let pairs = gold.into_iter().map(|(id, gold)| match predicted.get(id) {
        Some(&predicted) if predicted.text == gold.text => Ok((gold, predicted)),
        Some(_) => Err(Mismatch::TextDiffers(id.into())),
        None => Err(Mismatch::NotPredicted(id.into())),
    });
    pairs.collect()
}

/// Fails with the first id that is repeated.
fn by_id(documents: &[Document]) -> Result<BTreeMap<&str, &Document>, String> {
    let mut by_id = BTreeMap::new();
    for document in documents {
        if by_id.insert(&*document.id, document).is_some() {
            return Err(document.id.clone());
        }
    }
    Ok(by_id)
}
