//! Scores on parts of the mentions: the paper's Tables 4 and 5 and its Figure 5.

use std::collections::{BTreeMap, HashSet};

use focalis_doc::{Sentences, Word, split_words};

use super::places::Places;
use crate::{Document, Mention, Span, Tally};

/// Exact-match counts by the shape and the company of a mention.
///
/// A right prediction counts where its gold mention does, and a wrong one by its own side.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Subsets {
    /// All mentions that begin in a sentence where gold has a discontinuous one.
    pub discontinuous_sentences: Tally,
    /// Discontinuous mentions that share text with another mention.
    pub discontinuous_overlapped: Tally,
    /// The other discontinuous mentions.
    pub discontinuous_alone: Tally,
    /// Mentions in one piece that share text with another.
    pub nested: Tally,
    /// By the words in a mention's gaps, with 0 for none.
    pub by_gap: BTreeMap<usize, Tally>,
}

fn gap_length(mention: &Mention, words: &[Word]) -> usize {
    let between = |pair: &[Span]| {
        let first = words.partition_point(|word| word.span.end <= pair[0].end);
        words.partition_point(|word| word.span.start < pair[1].start).saturating_sub(first).max(1)
    };
    mention.spans.windows(2).map(between).sum::<usize>().min(Subsets::LONGEST_GAP)
}

impl Subsets {
    /// Longer gaps count with this length.
    pub const LONGEST_GAP: usize = 6;

    pub(super) fn add(
        &mut self,
        document: &Document,
        [gold, predicted]: [&Places; 2],
        rule: Sentences,
    ) {
        let words = split_words(&document.text);
        let sentences = rule.split(&words, &document.sections);
        let sentence_of = |span: &Span| {
            sentences.partition_point(|sentence| words[sentence.end - 1].span.end <= span.start)
        };
        let discontinuous = gold.mentions.iter().filter(|mention| mention.is_discontinuous());
        let marked: HashSet<_> =
            discontinuous.flat_map(|mention| &mention.spans).map(sentence_of).collect();

        let mut count = |mention: &Mention, side: &Places, outcome: Tally| {
            if marked.contains(&sentence_of(&mention.extent())) {
                self.discontinuous_sentences += outcome;
            }
            match (mention.is_discontinuous(), side.touching(mention).nth(1).is_some()) {
                (true, true) => self.discontinuous_overlapped += outcome,
                (true, false) => self.discontinuous_alone += outcome,
                (false, true) => self.nested += outcome,
                (false, false) => {}
            }
            *self.by_gap.entry(gap_length(mention, &words)).or_default() += outcome;
        };
        for mention in &gold.mentions {
            let found = usize::from(predicted.has(mention));
            count(mention, gold, Tally { correct: found, predicted: found, gold: 1 });
        }
        for mention in predicted.mentions.iter().filter(|mention| !gold.has(mention)) {
            count(mention, predicted, Tally { predicted: 1, ..Tally::default() });
        }
    }
}
