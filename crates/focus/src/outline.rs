//! A document as every method sees it: its sentences, and where each entity stands in them.

use std::collections::BTreeMap;
use std::ops::Range;

use focalis_doc::{
    Document, Entity, IndexedText, Mention, Reason, Section, SectionKind, Span, Word,
    split_sentences, split_words,
};

const FAR: usize = 1000;

pub(crate) struct Outline<'a> {
    pub document: &'a Document,
    pub words: Vec<Word<'a>>,
    pub sentences: Vec<Sentence>,
    /// Those with mentions, by first mention, so that an earlier ranking's order changes nothing.
    pub entities: Vec<Mentioned<'a>>,
}

pub(crate) struct Sentence {
    pub words: Range<usize>,
    pub span: Span,
    pub section: Option<SectionKind>,
}

pub(crate) struct Mentioned<'a> {
    /// Its position among the document's entities.
    pub position: usize,
    pub entity: &'a Entity,
    /// In the order of the text, and at least one.
    pub places: Vec<Place<'a>>,
}

pub(crate) struct Place<'a> {
    pub mention: &'a Mention,
    pub span: Span,
    pub sentence: usize,
    /// The distance to the nearest mention of another entity.
    pub clearance: usize,
}

impl Sentence {
    /// Text outside all sections, such as plain text, reads as an abstract.
    pub fn kind(&self) -> SectionKind {
        self.section.unwrap_or(SectionKind::Abstract)
    }
}

/// What the paper's tables and features call a section: its kind, or else its heading in lower
/// case and without its number.
pub fn section_name(section: &Section) -> String {
    let heading = section.heading.as_deref().filter(|_| section.kind == SectionKind::Other);
    let heading = heading.unwrap_or_default().trim_start_matches(|c: char| !c.is_alphabetic());
    match heading.trim_end_matches([':', '.', ' ']) {
        "" => section.kind.name(),
        heading => heading.to_lowercase(),
    }
}

impl<'a> Outline<'a> {
    pub fn new(document: &'a Document) -> Self {
        let words = split_words(&document.text);
        let sentences = split_sentences(&words, &document.sections).into_iter().map(|range| {
            let span = Span::new(words[range.start].span.start, words[range.end - 1].span.end);
            Sentence {
                words: range,
                span,
                section: document.section_at(span.start).map(|section| section.kind),
            }
        });
        let mut sentences: Vec<_> = sentences.collect();
        if sentences.is_empty() {
            sentences.push(Sentence { words: 0..0, span: Span::new(0, 0), section: None });
        }
        Self { document, entities: mentioned(document, &sentences), words, sentences }
    }

    /// The label of each entity, where it has one.
    pub fn labels(&self) -> impl Iterator<Item = Option<bool>> {
        self.entities.iter().map(|mentioned| mentioned.entity.focus)
    }

    /// The words that a span touches.
    pub fn words_in(&self, span: Span) -> Range<usize> {
        span.among_by(&self.words, |word| word.span)
    }

    /// Without a `sentence`, it quotes the entity's first in the most telling kind of section.
    pub fn reason(
        &self,
        mentioned: &Mentioned,
        sentence: Option<usize>,
        text: &IndexedText,
    ) -> Reason {
        use SectionKind::{Abstract, Conclusions, Discussion, Introduction, Other, Results, Title};
        let telling = [Title, Abstract, Conclusions, Results, Discussion, Introduction];
        let rank = |sentence: &&Sentence| {
            telling.iter().take_while(|&&kind| kind != sentence.kind()).count()
        };
        let own = || mentioned.places.iter().map(|place| &self.sentences[place.sentence]);
        let mut sections = BTreeMap::new();
        own().for_each(|sentence| {
            *sections.entry(sentence.section.unwrap_or(Other)).or_default() += 1
        });
        let quoted = sentence.map(|at| &self.sentences[at]).or_else(|| own().min_by_key(rank));
        let span = quoted.map_or(Span::new(0, 0), |sentence| sentence.span);
        Reason::new(sections, text.slice(span), span)
    }
}

fn mentioned<'a>(document: &'a Document, sentences: &[Sentence]) -> Vec<Mentioned<'a>> {
    let listed = document.entities.iter().enumerate();
    let mut entities: Vec<_> = listed
        .map(|(position, entity)| Mentioned { position, entity, places: Vec::new() })
        .collect();
    let mentions =
        |entity: &'a Entity| entity.mentions.iter().filter_map(|&at| document.mentions.get(at));
    entities.retain(|mentioned| mentions(mentioned.entity).next().is_some());
    entities.sort_by_cached_key(|&Mentioned { entity, .. }| {
        (mentions(entity).map(Mention::extent).min(), &entity.concept, &entity.kind, &entity.name)
    });
    let mut all: Vec<(Span, usize, &Mention)> = Vec::new();
    for (number, mentioned) in entities.iter().enumerate() {
        all.extend(mentions(mentioned.entity).map(|mention| (mention.extent(), number, mention)));
    }
    all.sort_by_key(|&(span, number, _)| (span, number));
    let mut start = 0;
    for run in all.chunk_by(|a, b| a.1 == b.1) {
        let neighbours = [all[..start].last(), all.get(start + run.len())];
        for &(span, entity, mention) in run {
            let gap =
                |other: Span| other.start.max(span.start).saturating_sub(other.end.min(span.end));
            let clearance =
                neighbours.into_iter().flatten().map(|other| gap(other.0)).fold(FAR, usize::min);
            let later = sentences.partition_point(|sentence| sentence.span.start <= span.start);
            entities[entity].places.push(Place {
                mention,
                span,
                sentence: later.saturating_sub(1),
                clearance,
            });
        }
        start += run.len();
    }
    entities
}
