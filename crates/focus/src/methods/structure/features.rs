//! Where and how often an entity is mentioned, never which one it is.
//!
//! Stored rankers depend on the meaning and order of these values. A change is a new method.

use std::collections::HashMap;
use std::ops::Range;

use focalis_doc::SectionKind;

use crate::outline::{Mentioned, Outline, Place, Sentence};

pub const PARTS: usize = 7;
pub const FEATURES: usize = 2 * PARTS + 21;
/// Mentions no further apart than this are probably items of one list.
const LISTED_WITHIN: usize = 7;

pub type Features = [f32; FEATURES];

pub(crate) fn part_of(sentence: &Sentence) -> usize {
    match sentence.kind() {
        SectionKind::Title => 0,
        SectionKind::Abstract => 1,
        SectionKind::Introduction => 2,
        SectionKind::Methods => 3,
        SectionKind::Results | SectionKind::Other => 4,
        SectionKind::Discussion | SectionKind::Conclusions => 5,
        SectionKind::Caption | SectionKind::Table => 6,
    }
}

/// The sentences after the title, up to the end of the abstract.
pub(crate) fn summary(outline: &Outline) -> Range<usize> {
    let run = |from: usize, kind| {
        from + outline.sentences[from..]
            .iter()
            .take_while(|sentence| sentence.kind() == kind)
            .count()
    };
    let titled = run(0, SectionKind::Title);
    titled..run(titled, SectionKind::Abstract)
}

pub fn log(count: usize) -> f32 {
    (count as f32).ln_1p()
}

pub fn share(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}

/// The features of each of the outline's entities.
pub(crate) fn features(outline: &Outline) -> Vec<Features> {
    let crowd = Crowd::new(outline);
    outline.entities.iter().map(|mentioned| describe(mentioned, outline, &crowd)).collect()
}

/// What an entity competes with.
struct Crowd<'a> {
    /// Each entity's count of mentions, sorted.
    counts: Vec<usize>,
    by_part: [usize; PARTS],
    /// For each type, its entities and the highest count among them.
    by_type: HashMap<&'a str, (usize, usize)>,
    summary: Range<usize>,
}

impl<'a> Crowd<'a> {
    fn new(outline: &'a Outline) -> Self {
        let (mut counts, mut by_type) = (Vec::new(), HashMap::new());
        for Mentioned { entity, places, .. } in &outline.entities {
            counts.push(places.len());
            let (peers, highest) = by_type.entry(&*entity.kind).or_insert((0, 0));
            (*peers, *highest) = (*peers + 1, places.len().max(*highest));
        }
        counts.sort_unstable();
        let by_part =
            count_by_part(outline, outline.entities.iter().flat_map(|mentioned| &mentioned.places));
        Self { counts, by_part, by_type, summary: summary(outline) }
    }
}

fn count_by_part<'a>(
    outline: &Outline,
    places: impl IntoIterator<Item = &'a Place<'a>>,
) -> [usize; PARTS] {
    let mut counts = [0; PARTS];
    places.into_iter().for_each(|place| counts[part_of(&outline.sentences[place.sentence])] += 1);
    counts
}

fn describe(
    Mentioned { entity, places, .. }: &Mentioned,
    outline: &Outline,
    crowd: &Crowd,
) -> Features {
    let (first, last, count) = (&places[0], &places[places.len() - 1], places.len());
    let is_in = |sentence: usize| f32::from(places.iter().any(|place| place.sentence == sentence));
    let (by_part, (peers, highest_peer)) =
        (count_by_part(outline, places), crowd.by_type[&*entity.kind]);
    let (entities, summary) = (crowd.counts.len(), &crowd.summary);
    let length = outline.words.last().map_or(1, |word| word.span.end);
    let clearances = || places.iter().map(|place| place.clearance);
    let sentences = places.chunk_by(|a, b| a.sentence == b.sentence).count();
    let overall: [f32; FEATURES - 2 * PARTS] = [
        log(count),
        f32::from(count == 1),
        share(count, crowd.by_part.iter().sum()),
        share(count, crowd.counts[entities - 1]),
        share(count, highest_peer),
        share(sentences, outline.sentences.len()),
        log(entities - 1),
        log(peers - 1),
        log(entities - crowd.counts.partition_point(|&other| other <= count)),
        log(outline
            .entities
            .partition_point(|other| other.places[0].span.start < first.span.start)),
        share(first.span.start, length),
        share(last.span.start, length),
        log(first.sentence),
        is_in(summary.start),
        summary.clone().last().map_or(0.0, is_in),
        log(clearances().fold(usize::MAX, usize::min)) / 4.0,
        log(clearances().fold(0, usize::max)) / 4.0,
        share(clearances().filter(|&clearance| clearance <= LISTED_WITHIN).count(), count),
        log(length) - 7.0,
        f32::from(summary.start > 0),
        f32::from(summary.end < outline.sentences.len()),
    ];
    let others = (0..PARTS).map(|part| log(crowd.by_part[part] - by_part[part]) / 2.0);
    gather(overall.into_iter().chain(by_part.map(log)).chain(others))
}

/// The values as an array.
pub fn gather<const N: usize>(mut values: impl Iterator<Item = f32>) -> [f32; N] {
    std::array::from_fn(|_| values.next().unwrap_or(0.0))
}
