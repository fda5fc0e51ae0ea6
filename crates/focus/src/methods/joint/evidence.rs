//! What the network is told of a document. Stored rankers depend on the meaning and order of
//! these values.

use candle_core::{Device, Tensor};
use focalis_doc::Span;
use focalis_nn::{Result, WordStates};

use super::wording::{ECHOES, Wording};
use crate::DiscourseTagger;
use crate::cues::Vocabulary;
use crate::discourse::{ROLES, Roles};
use crate::methods::structure::features::{
    FEATURES, PARTS, features, gather, log, part_of, share, summary,
};
use crate::outline::{Outline, Place};

pub(super) const APPEARANCE_VALUES: usize = PARTS + ROLES + 12;
pub(super) const ENTITY_VALUES: usize = FEATURES + ROLES + ECHOES;
/// The spans before the appearances' own: the first sentence, and the whole text.
pub(super) const DOCUMENT_SPANS: usize = 2;
/// The words on either side of a mention that are pooled with it.
const SURROUNDINGS: usize = 5;

/// One entity in one sentence.
pub(super) struct Appearance {
    pub entity: usize,
    pub sentence: usize,
    pub values: [f32; APPEARANCE_VALUES],
}

pub(super) struct Profile {
    pub values: [f32; ENTITY_VALUES],
    /// Rows of the vocabulary, each with its weight.
    pub cues: Vec<(u32, f32)>,
}

pub(super) struct Evidence {
    pub entities: Vec<Profile>,
    pub appearances: Vec<Appearance>,
    /// What gets a vector: the document's spans, then each appearance's mention and sentence.
    pub spans: Vec<Span>,
}

impl Evidence {
    /// A row for each span: the mean of its words' states, which lie `shift` further on.
    pub fn pool(&self, states: &WordStates, shift: usize, width: usize) -> Result<Option<Tensor>> {
        if width == 0 {
            return Ok(None);
        }
        let mut means = vec![0.0; self.spans.len() * width];
        for (span, mean) in self.spans.iter().zip(means.chunks_mut(width)) {
            states.add_mean(Span::new(span.start + shift, span.end + shift), mean);
        }
        Ok(Some(Tensor::from_vec(means, (self.spans.len(), width), &Device::Cpu)?))
    }
}

pub(super) struct Gatherer {
    pub vocabulary: Vocabulary,
    pub discourse: DiscourseTagger,
    pub knows_concepts: bool,
}

fn by_sentence<'a>(places: &'a [Place<'a>]) -> impl Iterator<Item = &'a [Place<'a>]> {
    places.chunk_by(|a, b| a.sentence == b.sentence)
}

/// A mention with the words around it, among which its own name counts for little.
fn surroundings(outline: &Outline, place: &Place) -> Span {
    let (own, sentence) = (outline.words_in(place.span), &outline.sentences[place.sentence].words);
    let first = own.start.saturating_sub(SURROUNDINGS).max(sentence.start);
    match outline.words.get(first..sentence.end.min(own.end + SURROUNDINGS)) {
        Some([first, .., last]) => Span::new(first.span.start, last.span.end),
        _ => place.span,
    }
}

impl Gatherer {
    pub fn gather(&self, outline: &Outline) -> Evidence {
        let (roles, wording) = (self.discourse.roles(outline), Wording::new(outline));
        let mut company = vec![0; outline.sentences.len()];
        outline
            .entities
            .iter()
            .flat_map(|mentioned| by_sentence(&mentioned.places))
            .for_each(|places| company[places[0].sentence] += 1);
        let (abstract_, last) = (summary(outline), &outline.sentences[outline.sentences.len() - 1]);
        let spans = vec![outline.sentences[0].span, Span::new(0, last.span.end)];
        let mut evidence = Evidence { entities: Vec::new(), appearances: Vec::new(), spans };
        for (entity, (mentioned, structure)) in
            outline.entities.iter().zip(features(outline)).enumerate()
        {
            let mut in_role = Roles::default();
            for (number, places) in by_sentence(&mentioned.places).enumerate() {
                let (place, at) = (&places[0], places[0].sentence);
                let sentence = &outline.sentences[at];
                in_role.iter_mut().zip(roles[at]).for_each(|(total, role)| *total += role);
                let words = outline.words_in(place.span);
                let before =
                    outline.words.get(sentence.words.start..words.start).unwrap_or_default();
                let bracket = before.iter().rfind(|word| matches!(word.text, "(" | ")"));
                let values: [f32; APPEARANCE_VALUES - PARTS - ROLES] = [
                    share(at, outline.sentences.len()),
                    f32::from(at == abstract_.start),
                    f32::from(at + 1 == abstract_.end),
                    f32::from(number == 0),
                    log(places.len() - 1),
                    log(company[at] - 1),
                    log(place.clearance) / 4.0,
                    share(before.len(), sentence.words.len()),
                    log(sentence.words.len()) - 3.0,
                    f32::from(bracket.is_some_and(|word| word.text == "(")),
                    log(words.len()),
                    log(place.span.end - place.span.start) - 2.0,
                ];
                let part = (0..PARTS).map(|part| f32::from(part == part_of(sentence)));
                evidence.appearances.push(Appearance {
                    entity,
                    sentence: at,
                    values: gather(part.chain(roles[at]).chain(values)),
                });
                let mention =
                    if self.knows_concepts { place.span } else { surroundings(outline, place) };
                evidence.spans.extend([mention, sentence.span]);
            }
            let groups = wording
                .cues(mentioned, self.knows_concepts)
                .into_iter()
                .map(|cues| self.vocabulary.distinct_rows(cues));
            let weighed = groups.flat_map(|rows| {
                let weight = (rows.len() as f32).sqrt().recip();
                rows.into_iter().map(move |row| (row, weight))
            });
            let values = structure
                .into_iter()
                .chain(in_role.map(f32::ln_1p))
                .chain(wording.echoes(mentioned));
            evidence.entities.push(Profile { values: gather(values), cues: weighed.collect() });
        }
        evidence
    }
}
