//! A sentence in the form that the network reads.

use focalis_doc::{Span, Word};
use focalis_nn::{Result, Subwords, Tokeniser};

use crate::cues;
use crate::trace::WordMention;

#[derive(Clone, Debug)]
pub(crate) struct Sentence {
    /// Where each word lies in the document.
    pub spans: Vec<Span>,
    pub subwords: Subwords,
    /// For each subword, the shape of its word.
    pub shapes: Vec<usize>,
}

impl Sentence {
    pub fn new(words: &[Word], tokeniser: &Tokeniser) -> Result<Self> {
        let subwords = tokeniser.encode(words.iter().map(|word| word.text))?;
        let shape = |owner: &Option<usize>| {
            owner.map_or(cues::MARKER_SHAPE, |word| cues::shape(&words[word]))
        };
        Ok(Self {
            spans: words.iter().map(|word| word.span).collect(),
            shapes: subwords.owners.iter().map(shape).collect(),
            subwords,
        })
    }

    pub fn word_count(&self) -> usize {
        self.spans.len()
    }

    /// The encoder's work for it, in subwords.
    pub fn size(&self) -> usize {
        self.subwords.ids.len()
    }

    /// The span of each of a mention's words.
    pub fn word_spans(&self, mention: &WordMention) -> Vec<Span> {
        mention.words.iter().map(|&word| self.spans[word]).collect()
    }
}

/// Cuts the list into the fewest even runs of about `size` subwords or fewer.
pub(crate) fn groups<'a>(sentences: &'a [&'a Sentence], size: usize) -> Vec<&'a [&'a Sentence]> {
    let total: usize = sentences.iter().map(|sentence| sentence.size()).sum();
    let (size, mut seen) = (total.div_ceil(total.div_ceil(size).max(1)), 0);
    let is_last = |sentence: &&Sentence| {
        seen += sentence.size();
        seen / size > (seen - sentence.size()) / size
    };
    sentences.split_inclusive(is_last).collect()
}
