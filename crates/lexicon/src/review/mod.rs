//! A second look at a recogniser's mentions, with a lexicon and the whole document in view.
//!
//! A small encoder knows few names, and reads a few sentences at a time. So its mentions, their
//! repeats and the lexicon's names all become candidates, and a logistic regression chooses.

mod candidates;
mod cues;
mod heads;
mod repeats;
mod weights;

use std::path::Path;

use focalis_doc::{Document, Mention, round_score};

use crate::error::Result;
use crate::stack::Stack;
use crate::{Finding, Lexicon};
use candidates::Candidate;
pub use weights::ReviewWeights;

/// A less likely candidate is neither a mention nor a rival of one.
const LEAST_PROBABILITY: f64 = 0.1;

/// Of the threshold. Mentions with a gap have a lower F1, and so a lower best threshold.
const SHARE_WITH_GAP: f64 = 0.7;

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

    /// Stops looking for what this file lists.
    pub fn block(&mut self, list: &Path) -> Result<()> {
        self.stack.blocked.add(list)
    }

    /// Replaces the recogniser's mentions with sorted ones that have new scores.
    pub fn review(&self, document: &mut Document) {
        let mut mentions = Vec::new();
        for cluster in candidates::gather(&self.stack, &self.weights.kinds(), document) {
            let scored = cluster.into_iter().map(|one| (self.weights.probability(&one), one));
            let mut scored: Vec<_> = scored.filter(|(p, _)| *p >= LEAST_PROBABILITY).collect();
            scored.sort_by(|a, b| b.0.total_cmp(&a.0));
            let mut kept: Vec<&Candidate> = Vec::new();
            for (probability, candidate) in &scored {
                // Rivals for one mention's edges split its probability.
                let is_rival = |(_, other): &&(f64, Candidate)| {
                    other.mention.kind == candidate.mention.kind && other.excludes(candidate)
                };
                let together: f64 = scored.iter().filter(is_rival).map(|(p, _)| p).sum();
                let share = if candidate.mention.is_discontinuous() { SHARE_WITH_GAP } else { 1.0 };
                if together >= share * self.weights.threshold
                    && !kept.iter().any(|other| other.excludes(candidate))
                {
                    let mut mention = candidate.mention.clone();
                    mention.score = Some(round_score(*probability));
                    mentions.push(mention);
                    kept.push(candidate);
                }
            }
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
