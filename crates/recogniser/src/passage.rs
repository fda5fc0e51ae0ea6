//! Text in the form that the network reads.

use std::ops::Range;
use std::sync::Arc;

use focalis_doc::Span;

use crate::marking::Marking;
use crate::mention::WordMention;

/// A word with what an encoder needs of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Token {
    /// Its subwords, or its rows of the word vectors.
    pub pieces: Vec<u32>,
    pub shape: usize,
    /// For the character CNN.
    pub spelling: Vec<u8>,
    /// Its vector from a file of them.
    pub contextual: Vec<f32>,
    /// The encoder's work for it.
    pub size: usize,
}

/// A sentence's tokens, and where each lies in the document.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sentence {
    pub tokens: Vec<Token>,
    pub spans: Vec<Span>,
    pub marking: Arc<Marking>,
}

impl Sentence {
    pub fn size(&self) -> usize {
        self.tokens.iter().map(|token| token.size).sum()
    }

    /// The span of each of a mention's words.
    pub fn word_spans(&self, mention: &WordMention) -> Vec<Span> {
        mention.words.iter().map(|&word| self.spans[word]).collect()
    }
}

/// Consecutive sentences that the encoder reads together. Each is decoded by itself.
pub(crate) type Passage<'a> = &'a [Sentence];

/// The encoder's work for a passage, with its two markers.
pub(crate) fn size(passage: Passage) -> usize {
    2 + passage.iter().map(Sentence::size).sum::<usize>()
}

/// Cuts a document into even passages of at most `context` subwords, or else of one sentence.
pub(crate) fn passages(sentences: &[Sentence], context: usize) -> Vec<Range<usize>> {
    let sizes: Vec<usize> = sentences.iter().map(Sentence::size).collect();
    let (mut left, mut start, mut passages) = (sizes.iter().sum::<usize>(), 0, Vec::new());
    while start < sizes.len() {
        let share = left.div_ceil(left.div_ceil(context.max(1)));
        let (mut end, mut size) = (start + 1, sizes[start]);
        while end < sizes.len() && size < share && size + sizes[end] <= context {
            size += sizes[end];
            end += 1;
        }
        passages.push(start..end);
        (left, start) = (left - size, end);
    }
    passages
}

/// Cuts the list into the fewest even runs of about `limit` subwords or fewer.
pub(crate) fn groups<'a>(passages: &'a [Passage<'a>], limit: usize) -> Vec<&'a [Passage<'a>]> {
    let total: usize = passages.iter().map(|passage| size(passage)).sum();
    let (limit, mut seen) = (total.div_ceil(total.div_ceil(limit).max(1)), 0);
    let is_last = |passage: &Passage| {
        let before = seen;
        seen += size(passage);
        seen / limit > before / limit
    };
    passages.split_inclusive(is_last).collect()
}

pub(crate) fn tokens<'a>(passages: &'a [Passage]) -> impl Iterator<Item = &'a Token> {
    passages.iter().copied().flatten().flat_map(|sentence| &sentence.tokens)
}
