//! Turning annotated documents into sentences with gold mentions.

use std::ops::Range;

use focalis_doc::{Document, MAX_SENTENCE_WORDS, Mention, Word, split_sentences, split_words};
use focalis_nn::{Result, Tokeniser};

use crate::sentence::Sentence;
use crate::trace::WordMention;

#[derive(Clone, Debug)]
pub(crate) struct Example {
    pub sentence: Sentence,
    pub gold: Vec<WordMention>,
}

/// The examples of one document.
pub(crate) struct Prepared {
    pub examples: Vec<Example>,
    /// Gold mentions left out because they begin or end inside a word.
    pub inside_words: usize,
    /// Gold mentions left out because their fragments lie in different sentences.
    pub across_sentences: usize,
}

pub(crate) fn prepare(
    document: &Document,
    types: &[String],
    tokeniser: &Tokeniser,
) -> Result<Prepared> {
    let words = split_words(&document.text);
    let (mut gold, mut inside_words) = (Vec::new(), 0);
    for mention in &document.mentions {
        if let Some(kind) = types.iter().position(|kind| *kind == mention.kind) {
            match words_of(mention, &words) {
                Some(words) => gold.push(WordMention { words, kind }),
                None => inside_words += 1,
            }
        }
    }
    gold.sort();
    let ranges =
        keep_fragments_whole(split_sentences(&words, &document.sections), &gold, words.len());
    let mut pending = gold.into_iter().peekable();
    let mut prepared = Prepared { examples: Vec::new(), inside_words, across_sentences: 0 };
    for range in ranges {
        let mut gold = Vec::new();
        while let Some(mut mention) = pending.next_if(|mention| range.contains(&mention.words[0])) {
            if mention.words.iter().all(|word| range.contains(word)) {
                mention.words.iter_mut().for_each(|word| *word -= range.start);
                gold.push(mention);
            } else {
                prepared.across_sentences += 1;
            }
        }
        prepared
            .examples
            .push(Example { sentence: Sentence::new(&words[range], tokeniser)?, gold });
    }
    Ok(prepared)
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
