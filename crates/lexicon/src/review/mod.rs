//! A second look at a recogniser's mentions, with a lexicon and the whole document in view.
//!
//! A small encoder knows few names, and reads a few sentences at a time. So its mentions, their
//! repeats and the lexicon's names all become candidates, and a logistic regression chooses.

mod candidates;
mod cues;
mod heads;
mod weights;

use focalis_doc::{Document, Mention, round_score};

use crate::stack::Stack;
use crate::{Finding, Lexicon};
use candidates::Candidate;
pub use weights::ReviewWeights;

/// Chooses a document's mentions anew.
pub struct Reviewer {
    stack: Stack,
    weights: ReviewWeights,
}

impl Reviewer {
    /// For the types that the weights name.
    pub fn new(lexicon: Lexicon, weights: ReviewWeights) -> Self {
        let mut stack = Stack::default();
        stack.push(lexicon, &Finding::All);
        Self { stack, weights }
    }

    /// Replaces the recogniser's mentions with sorted ones that have new scores.
    pub fn review(&self, document: &mut Document) {
        let mut mentions = Vec::new();
        for cluster in candidates::gather(&self.stack, &self.weights.kinds(), document) {
            let scored = cluster.into_iter().map(|one| (self.weights.probability(&one), one));
            let mut scored: Vec<_> = scored.filter(|(p, _)| *p >= self.weights.threshold).collect();
            scored.sort_by(|a, b| b.0.total_cmp(&a.0));
            let mut kept: Vec<Candidate> = Vec::new();
            for (probability, mut candidate) in scored {
                if !kept.iter().any(|other| other.excludes(&candidate)) {
                    candidate.mention.score = Some(round_score(probability));
                    kept.push(candidate);
                }
            }
            mentions.extend(kept.into_iter().map(|candidate| candidate.mention));
        }
        document.mentions = mentions;
        document.sort_mentions();
    }

    /// Fits the weights to corpora: each a list of documents as recognised, with their gold
    /// mentions. A corpus judges only the types that its gold has.
    pub fn fit(mut self, corpora: &[Vec<(Document, Vec<Mention>)>]) -> ReviewWeights {
        let mut examples = Vec::new();
        for corpus in corpora {
            let all_gold = || corpus.iter().flat_map(|(_, gold)| gold);
            let mut marked = self.weights.kinds();
            marked.retain(|kind| all_gold().any(|gold| gold.kind == *kind));
            for (document, gold) in corpus {
                let all = candidates::gather(&self.stack, &self.weights.kinds(), document);
                for candidate in all.into_iter().flatten() {
                    let Mention { kind, spans, .. } = &candidate.mention;
                    if marked.contains(&&**kind) {
                        let is_right = gold.iter().any(|m| m.kind == *kind && m.spans == *spans);
                        examples.push((candidate, is_right));
                    }
                }
            }
        }
        self.weights.fit(&examples);
        self.weights
    }
}
