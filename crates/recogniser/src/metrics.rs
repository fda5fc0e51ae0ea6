//! Exact-match scores for mentions and their links.

use std::collections::HashMap;

use focalis_doc::{Mention, Span, Tally};

type Place<'a> = (&'a str, &'a [Span]);

/// Micro-averaged counts. A mention is right when its type and all its spans are.
#[derive(Clone, Copy, Debug, Default)]
pub struct MentionScores {
    /// All mentions.
    pub mentions: Tally,
    /// The mentions with a gap, each side filtered by its own shape.
    pub discontinuous: Tally,
    /// Mentions with their concept, leaving out the places where gold has a mention with none.
    pub linked: Tally,
}

impl MentionScores {
    /// Counts one document in, over `types`, or over all types if that is empty.
    pub fn add(&mut self, gold: &[Mention], predicted: &[Mention], types: &[String]) {
        let (gold, predicted) = (concepts(gold, types), concepts(predicted, types));
        self.mentions.add(gold.keys(), predicted.keys());
        let has_gap = |place: &&Place| place.1.len() > 1;
        self.discontinuous.add(gold.keys().filter(has_gap), predicted.keys().filter(has_gap));
        let is_judged = |place| gold.get(place).is_none_or(Option::is_some);
        self.linked.add(
            gold.iter().filter(|(_, concept)| concept.is_some()),
            predicted.iter().filter(|&(place, concept)| concept.is_some() && is_judged(place)),
        );
    }
}

fn concepts<'a>(mentions: &'a [Mention], types: &[String]) -> HashMap<Place<'a>, Option<&'a str>> {
    let scored =
        mentions.iter().filter(|mention| types.is_empty() || types.contains(&mention.kind));
    scored.map(|mention| ((&*mention.kind, &*mention.spans), mention.concept.as_deref())).collect()
}
