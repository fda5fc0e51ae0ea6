//! What the ranker sees of an entity: where and how often it is mentioned, never which one it is.
//!
//! Stored rankers depend on the meaning and order of these values. A change is a new method.

use std::collections::HashMap;

use focalis_doc::{Document, SectionKind, Span, split_sentences, split_words};

const PARTS: usize = 7;
pub const FEATURES: usize = 2 * PARTS + 21;
const TITLE: usize = 0;
const ABSTRACT: usize = 1;
/// Mentions no further apart than this are probably items of one list.
const LISTED_WITHIN: usize = 7;
const FAR: usize = 1000;

pub type Features = [f32; FEATURES];

fn part_of(kind: SectionKind) -> usize {
    match kind {
        SectionKind::Title => TITLE,
        SectionKind::Abstract => ABSTRACT,
        SectionKind::Introduction => 2,
        SectionKind::Methods => 3,
        SectionKind::Results | SectionKind::Other => 4,
        SectionKind::Discussion | SectionKind::Conclusions => 5,
        SectionKind::Caption | SectionKind::Table => 6,
    }
}

struct Place {
    span: Span,
    part: usize,
    sentence: usize,
    /// The distance to the nearest mention of another entity.
    clearance: usize,
}

/// The features of each entity; `None` for one without mentions.
pub fn features(document: &Document) -> Vec<Option<Features>> {
    let layout = Layout::new(document);
    let entities = layout.places(document);
    let crowd = Crowd::new(document, &entities);
    let of_entity = document.entities.iter().zip(&entities);
    of_entity.map(|(entity, places)| describe(places, &entity.kind, &layout, &crowd)).collect()
}

/// Sentence starts, and the part of the article that each sentence is in.
struct Layout {
    sentences: Vec<(usize, usize)>,
    length: usize,
    /// The sentences after the title, up to the end of the abstract.
    summary: std::ops::Range<usize>,
}

impl Layout {
    fn new(document: &Document) -> Self {
        let (words, sections) = (split_words(&document.text), &document.sections);
        let sentences = split_sentences(&words, sections).into_iter().map(|sentence| {
            let start = words[sentence.start].span.start;
            let before = &sections[..sections.partition_point(|section| section.start <= start)];
            // Text outside all sections, such as plain text, reads as an abstract.
            let section = before.last().filter(|section| start < section.end);
            (start, section.map_or(ABSTRACT, |section| part_of(section.kind)))
        });
        let sentences: Vec<_> = sentences.collect();
        let titled = sentences.iter().take_while(|&&(_, part)| part == TITLE).count();
        let summed = sentences[titled..].iter().take_while(|&&(_, part)| part == ABSTRACT).count();
        let length = words.last().map_or(1, |word| word.span.end);
        Self { sentences, length, summary: titled..titled + summed }
    }

    /// The places of each entity's mentions, in the order of the text.
    fn places(&self, document: &Document) -> Vec<Vec<Place>> {
        let mut all: Vec<(Span, usize)> = Vec::new();
        for (number, entity) in document.entities.iter().enumerate() {
            let mentions = entity.mentions.iter().filter_map(|&at| document.mentions.get(at));
            all.extend(mentions.map(|mention| (mention.extent(), number)));
        }
        all.sort_unstable();
        let mut places: Vec<Vec<Place>> = document.entities.iter().map(|_| Vec::new()).collect();
        let mut start = 0;
        for run in all.chunk_by(|a, b| a.1 == b.1) {
            let neighbours = [all[..start].last(), all.get(start + run.len())];
            for &(span, entity) in run {
                let gap = |other: Span| {
                    other.start.max(span.start).saturating_sub(other.end.min(span.end))
                };
                let gaps = neighbours.into_iter().flatten().map(|&(other, _)| gap(other));
                let later = self.sentences.partition_point(|&(start, _)| start <= span.start);
                let sentence = later.saturating_sub(1);
                let part = self.sentences.get(sentence).map_or(ABSTRACT, |&(_, part)| part);
                places[entity].push(Place {
                    span,
                    part,
                    sentence,
                    clearance: gaps.fold(FAR, usize::min),
                });
            }
            start += run.len();
        }
        places
    }
}

/// What an entity competes with. Nothing here depends on the order of the document's entities,
/// which an earlier ranking may have set.
struct Crowd<'a> {
    /// Each entity's count of mentions, sorted.
    counts: Vec<usize>,
    /// Where each entity is first mentioned, sorted.
    firsts: Vec<usize>,
    by_part: [usize; PARTS],
    /// For each type, its entities and the highest count among them.
    by_type: HashMap<&'a str, (usize, usize)>,
}

impl<'a> Crowd<'a> {
    fn new(document: &'a Document, entities: &[Vec<Place>]) -> Self {
        let (mut counts, mut firsts, mut by_type) = (Vec::new(), Vec::new(), HashMap::new());
        for (entity, places) in document.entities.iter().zip(entities) {
            let Some(first) = places.first() else { continue };
            counts.push(places.len());
            firsts.push(first.span.start);
            let (peers, highest) = by_type.entry(&*entity.kind).or_insert((0, 0));
            (*peers, *highest) = (*peers + 1, places.len().max(*highest));
        }
        counts.sort_unstable();
        firsts.sort_unstable();
        Self { counts, firsts, by_part: count_by_part(entities.iter().flatten()), by_type }
    }
}

fn count_by_part<'a>(places: impl IntoIterator<Item = &'a Place>) -> [usize; PARTS] {
    let mut counts = [0; PARTS];
    places.into_iter().for_each(|place| counts[place.part] += 1);
    counts
}

fn describe(places: &[Place], kind: &str, layout: &Layout, crowd: &Crowd) -> Option<Features> {
    let (first, last, count) = (places.first()?, places.last()?, places.len());
    let log = |count: usize| (count as f32).ln_1p();
    let share = |part: usize, whole: usize| part as f32 / whole.max(1) as f32;
    let is_in = |sentence: usize| f32::from(places.iter().any(|place| place.sentence == sentence));
    let (by_part, &(peers, highest_peer)) = (count_by_part(places), crowd.by_type.get(kind)?);
    let (entities, summary) = (crowd.counts.len(), &layout.summary);
    let listed = places.iter().filter(|place| place.clearance <= LISTED_WITHIN).count();
    let sentences = places.chunk_by(|a, b| a.sentence == b.sentence).count();
    let overall: [f32; FEATURES - 2 * PARTS] = [
        log(count),
        f32::from(count == 1),
        share(count, crowd.by_part.iter().sum()),
        share(count, *crowd.counts.last()?),
        share(count, highest_peer),
        share(sentences, layout.sentences.len()),
        log(entities - 1),
        log(peers - 1),
        log(entities - crowd.counts.partition_point(|&other| other <= count)),
        log(crowd.firsts.partition_point(|&other| other < first.span.start)),
        share(first.span.start, layout.length),
        share(last.span.start, layout.length),
        log(first.sentence),
        is_in(summary.start),
        summary.clone().last().map_or(0.0, is_in),
        log(places.iter().map(|place| place.clearance).min()?) / 4.0,
        log(places.iter().map(|place| place.clearance).max()?) / 4.0,
        share(listed, count),
        log(layout.length) - 7.0,
        f32::from(summary.start > 0),
        f32::from(summary.end < layout.sentences.len()),
    ];
    let own = by_part.map(log);
    let others = (0..PARTS).map(|part| log(crowd.by_part[part] - by_part[part]) / 2.0);
    overall.into_iter().chain(own).chain(others).collect::<Vec<_>>().try_into().ok()
}
