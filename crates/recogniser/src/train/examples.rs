//! Turning annotated documents into sentences with gold mentions.

use std::ops::Range;

use focalis_doc::{Document, MAX_SENTENCE_WORDS, Mention, Word, split_words};
use focalis_nn::Result;

use crate::architecture::Architecture;
use crate::encoder::Reader;
use crate::mention::{Gold, WordMention};
use crate::passage::Sentence;

/// Consecutive sentences, and the sorted mentions of each.
#[derive(Clone, Debug, Default)]
pub(crate) struct Example {
    pub sentences: Vec<Sentence>,
    pub mentions: Vec<Vec<WordMention>>,
}

impl Example {
    pub fn part(&self, range: Range<usize>) -> Self {
        Self {
            sentences: self.sentences[range.clone()].to_vec(),
            mentions: self.mentions[range].to_vec(),
        }
    }

    pub fn gold(&self) -> impl Iterator<Item = Gold<'_>> {
        let pairs = self.sentences.iter().zip(&self.mentions);
        pairs.map(|(sentence, mentions)| Gold { length: sentence.tokens.len(), mentions })
    }
}

/// A document, and a quote of each gold mention that had to be left out.
pub(crate) struct Prepared {
    pub whole: Example,
    pub inside_words: Vec<String>,
    pub across_sentences: Vec<String>,
}

pub(crate) fn prepare(
    document: &Document,
    architecture: &Architecture,
    reader: &Reader,
) -> Result<Prepared> {
    let words = split_words(&document.text);
    let quote = |text: &str| format!("{text:?} in {}", document.id);
    let (mut gold, mut inside_words) = (Vec::new(), Vec::new());
    for mention in &document.mentions {
        if let Some(kind) = architecture.types.iter().position(|kind| *kind == mention.kind) {
            match words_of(mention, &words) {
                Some(words) => gold.push(WordMention { words, kind }),
                None => inside_words.push(quote(&mention.text)),
            }
        }
    }
    gold.sort();
    gold.dedup();
    let ranges = architecture.sentences.split(&words, &document.sections);
    let ranges = keep_fragments_whole(ranges, &gold, words.len());
    let (mut pending, mut across_sentences) = (gold.into_iter().peekable(), Vec::new());
    let mentions = ranges.iter().map(|range| {
        let mut inside = Vec::new();
        while let Some(mention) = pending.next_if(|mention| range.contains(&mention.words[0])) {
            if mention.extent().end <= range.end {
                inside.push(mention.moved(range.start, 0));
            } else {
                let texts: Vec<_> = mention.words.iter().map(|&word| words[word].text).collect();
                across_sentences.push(quote(&texts.join(" ")));
            }
        }
        inside
    });
    let mentions = mentions.collect();
    let whole = Example { sentences: reader.read(&document.id, &words, &ranges)?, mentions };
    Ok(Prepared { whole, inside_words, across_sentences })
}

/// The words that a mention covers, unless it cuts one or covers none.
fn words_of(mention: &Mention, words: &[Word]) -> Option<Vec<usize>> {
    let mut covered = Vec::new();
    for span in &mention.spans {
        let first = words.partition_point(|word| word.span.end <= span.start);
        for (number, word) in words.iter().enumerate().skip(first) {
            if word.span.start >= span.end {
                break;
            }
            if word.span.start < span.start || word.span.end > span.end {
                return None;
            }
            covered.push(number);
        }
    }
    covered.sort_unstable();
    covered.dedup();
    Some(covered).filter(|covered| !covered.is_empty())
}

/// Joins two sentences where a gold fragment runs from one into the other: the splitter was wrong.
fn keep_fragments_whole(
    mut ranges: Vec<Range<usize>>,
    gold: &[WordMention],
    words: usize,
) -> Vec<Range<usize>> {
    let mut continues_fragment = vec![false; words];
    for pair in gold.iter().flat_map(|mention| mention.words.windows(2)) {
        continues_fragment[pair[1]] |= pair[0] + 1 == pair[1];
    }
    ranges.dedup_by(|next, kept| {
        let joined = continues_fragment[next.start] && next.end - kept.start <= MAX_SENTENCE_WORDS;
        if joined {
            kept.end = next.end;
        }
        joined
    });
    ranges
}
