//! Where the predicted mentions go right and wrong.

use focalis_recogniser::MentionScores;

use super::places::Places;
use super::{Boundaries, Mismatch, Mistake, Subsets, bootstrap, mistakes, overlap, pair};
use crate::{Document, Sentences, Tally};

/// What lies behind the scores of [`evaluate`](super::evaluate).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Analysis {
    /// The 95% bootstrap interval of the mentions' F1, given two documents or more.
    pub mentions_interval: Option<[f64; 2]>,
    /// Likewise for the discontinuous mentions.
    pub discontinuous_interval: Option<[f64; 2]>,
    /// Mentions paired one to one where they share a character and their type.
    pub overlap: Tally,
    /// Scores by shape.
    pub subsets: Subsets,
    /// The edges of all gold mentions.
    pub boundaries: Boundaries,
    /// The edges of gold's discontinuous mentions.
    pub discontinuous_boundaries: Boundaries,
    /// Every error, by document id.
    pub mistakes: Vec<Mistake>,
}

/// Analyses the mentions of `types`, or of all types if that is empty.
pub fn analyse(
    gold: &[Document],
    predicted: &[Document],
    types: &[String],
    sentences: Sentences,
) -> Result<Analysis, Mismatch> {
    let (mut analysis, mut all, mut discontinuous) = (Analysis::default(), Vec::new(), Vec::new());
    for (document, predicted) in pair(gold, predicted)? {
        let mut scores = MentionScores::default();
        scores.add(&document.mentions, &predicted.mentions, types);
        all.push(scores.mentions);
        discontinuous.push(scores.discontinuous);

        let [gold, predicted] =
            &[document, predicted].map(|side| Places::new(&side.mentions, types));
        analysis.overlap += overlap::tally(gold, predicted);
        analysis.subsets.add(document, [gold, predicted], sentences);
        analysis.mistakes.extend(mistakes::list(&document.id, gold, predicted));
        for mention in &gold.mentions {
            let nearest = predicted.nearest(mention);
            analysis.boundaries.add(mention, nearest);
            if mention.is_discontinuous() {
                analysis.discontinuous_boundaries.add(mention, nearest);
            }
        }
    }
    analysis.mentions_interval = bootstrap::interval(&all);
    analysis.discontinuous_interval = bootstrap::interval(&discontinuous);
    Ok(analysis)
}
