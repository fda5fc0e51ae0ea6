//! Where a document repeats its names.

use std::collections::{BTreeSet, HashMap, HashSet};

use focalis_doc::{IndexedText, Span, Word, split_words};

/// A name of at most so many bytes repeats only in the same case.
const LONGEST_SYMBOL: usize = 5;

/// Names to look for as they are written.
pub(super) struct Names {
    all: HashSet<String>,
    /// For each first word in lower case, the numbers of words that its names have.
    lengths: HashMap<String, BTreeSet<usize>>,
}

fn caseless(name: &str) -> String {
    if name.len() > LONGEST_SYMBOL { name.to_lowercase() } else { name.to_owned() }
}

impl Names {
    pub fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let all: HashSet<_> = names.map(caseless).collect();
        let mut lengths: HashMap<_, BTreeSet<_>> = HashMap::new();
        for words in all.iter().map(|name| split_words(name)).filter(|words| !words.is_empty()) {
            lengths.entry(words[0].text.to_lowercase()).or_default().insert(words.len());
        }
        Self { all, lengths }
    }

    /// Where one stands in a sentence, and is no part of a longer word or code.
    pub fn repeats(&self, sentence: &[Word], text: &IndexedText) -> impl Iterator<Item = Span> {
        let is_edge = move |at: usize| match (at.checked_sub(1), sentence.get(at)) {
            (Some(before), Some(word)) => {
                !(word.is_attached()
                    && word.is_alphanumeric()
                    && sentence[before].is_alphanumeric())
            }
            _ => true,
        };
        (0..sentence.len()).filter(move |&at| is_edge(at)).flat_map(move |at| {
            let lengths = self.lengths.get(&sentence[at].text.to_lowercase()).into_iter().flatten();
            let ends = lengths
                .map(move |length| at + length)
                .filter(move |&end| end <= sentence.len() && is_edge(end));
            let spans =
                ends.map(move |end| Span::new(sentence[at].span.start, sentence[end - 1].span.end));
            spans.filter(|span| self.all.contains(&caseless(text.slice(*span))))
        })
    }
}
