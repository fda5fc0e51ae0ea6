//! What an annotated corpus holds, and what in it looks wrong.

use std::collections::{BTreeMap, HashSet};

use focalis_doc::{IndexedText, Word, split_sentences, split_words};
use serde::Serialize;

use crate::{Document, Mention, Span};

/// Counts over the documents seen so far.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Inspection {
    /// The documents.
    pub documents: usize,
    /// Their sentences.
    pub sentences: usize,
    /// Their relations.
    pub relations: usize,
    /// The mentions of all types.
    pub all: Shapes,
    /// The mentions of each type.
    pub types: BTreeMap<String, Shapes>,
    #[serde(skip)]
    ids: HashSet<String>,
}

/// Mentions by shape. Each counts as just one of flat, nested and discontinuous.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Shapes {
    /// All of them.
    pub mentions: usize,
    /// In one piece, and sharing no character with another.
    pub flat: usize,
    /// In one piece, and inside, around or across another.
    pub nested: usize,
    /// With a gap.
    pub discontinuous: usize,
    /// Those of any shape that have a concept.
    pub linked: usize,
}

/// Something that is allowed, and more likely a slip than meant.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Doubt {
    /// The document's id.
    pub id: String,
    /// The mention, unless it is the document that is doubtful.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mention: Option<Mention>,
    /// What is odd.
    pub cause: &'static str,
}

impl Inspection {
    /// Counts a document in, and returns its doubts.
    pub fn add(&mut self, document: &Document) -> Vec<Doubt> {
        let (words, text) = (split_words(&document.text), IndexedText::new(&document.text));
        let sentences = split_sentences(&words, &document.sections).into_iter();
        let starts: Vec<usize> =
            sentences.map(|sentence| words[sentence.start].span.start).collect();
        self.documents += 1;
        self.sentences += starts.len();
        self.relations += document.relations.len();

        let doubt = |mention: Option<&Mention>, cause| Doubt {
            id: document.id.clone(),
            mention: mention.cloned(),
            cause,
        };
        let (mut doubts, mut seen) = (Vec::new(), HashSet::new());
        if !self.ids.insert(document.id.clone()) {
            doubts.push(doubt(None, "an earlier document has the same id"));
        }
        for (mention, is_nested) in document.mentions.iter().zip(overlapping(&document.mentions)) {
            self.all.add(mention, is_nested);
            self.types.entry(mention.kind.clone()).or_default().add(mention, is_nested);
            let (extent, mut fragments) = (mention.extent(), mention.spans.iter());
            let sentence_at = |offset| starts.partition_point(|&start| start <= offset);
            let checks = [
                (!seen.insert((&mention.spans, &mention.kind)), "the same mention stands twice"),
                (
                    fragments.any(|&span| text.slice(span).trim() != text.slice(span)),
                    "it begins or ends with white space",
                ),
                (
                    mention.spans.iter().any(|&span| cuts_word(span, &words)),
                    "it begins or ends inside a word",
                ),
                (
                    sentence_at(extent.start) < sentence_at(extent.end.saturating_sub(1)),
                    "it spans several sentences",
                ),
            ];
            doubts.extend(
                checks
                    .into_iter()
                    .filter(|check| check.0)
                    .map(|(_, cause)| doubt(Some(mention), cause)),
            );
        }
        doubts
    }
}

impl Shapes {
    fn add(&mut self, mention: &Mention, is_nested: bool) {
        self.mentions += 1;
        self.linked += usize::from(mention.concept_ids().next().is_some());
        *match (mention.is_discontinuous(), is_nested) {
            (true, _) => &mut self.discontinuous,
            (false, true) => &mut self.nested,
            (false, false) => &mut self.flat,
        } += 1;
    }
}

/// For each mention, whether it shares a character with another.
fn overlapping(mentions: &[Mention]) -> Vec<bool> {
    let numbered = mentions.iter().enumerate();
    let mut fragments: Vec<_> =
        numbered.flat_map(|(at, m)| m.spans.iter().map(move |&span| (span, at))).collect();
    fragments.sort_unstable();
    let (mut overlaps, mut furthest) = (vec![false; mentions.len()], (0, 0));
    for (span, mention) in fragments {
        if span.start < furthest.0 {
            (overlaps[mention], overlaps[furthest.1]) = (true, true);
        }
        furthest = furthest.max((span.end, mention));
    }
    overlaps
}

fn cuts_word(span: Span, words: &[Word]) -> bool {
    [span.start, span.end].into_iter().any(|edge| {
        words
            .get(words.partition_point(|word| word.span.end <= edge))
            .is_some_and(|word| word.span.start < edge)
    })
}
