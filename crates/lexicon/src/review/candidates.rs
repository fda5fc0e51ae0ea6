//! Every place and type that may be a mention.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use focalis_doc::{
    Document, IndexedText, Mention, Span, share_words, split_sentences, split_words,
};

use super::repeats::Names;
use super::{cues, heads};
use crate::Step;
use crate::keys::{Joint, Tokens};
use crate::local::{Abbreviations, Genera};
use crate::search::search;
use crate::stack::Stack;
use crate::tagger::Tagger;
use crate::types::are_alike;

/// A mention with a gap that scores less is noise, and must not hide the names under it.
const LEAST_WITH_GAP: f64 = 0.2;

pub(super) struct Candidate {
    pub mention: Mention,
    pub is_recognised: bool,
    pub cues: Vec<(&'static str, f64)>,
}

impl Candidate {
    /// Only the recogniser may nest mentions or let them share words.
    pub fn excludes(&self, other: &Self) -> bool {
        let (own, others) = (&self.mention.spans, &other.mention.spans);
        own == others || share_words(own, others) && !(self.is_recognised && other.is_recognised)
    }
}

/// Some words of the text, and what is said of them there. Lists have an item for each type.
pub(super) struct Place {
    pub spans: Vec<Span>,
    pub text: String,
    /// The recogniser's score, or zero.
    pub scores: Vec<f64>,
    /// Whether the lexicon finds it by name.
    pub is_found: Vec<bool>,
    /// For a defined short form: the best score of a mention that ends where its long form does.
    pub long_scores: Option<Vec<f64>>,
    /// Whether the lexicon has this name, or its long form.
    pub is_known: Vec<bool>,
}

impl Place {
    /// A recogniser guesses a rare word's type from its form, as when a drug that begins a sentence
    /// looks like a genus. Genes are left alone, since lexicons list proteins among chemicals.
    fn take_known_type(&mut self, kinds: &[&str]) {
        let is_word = self.text.chars().filter(|letter| letter.is_lowercase()).count() >= 5;
        let is_guess = |&kind: &usize| {
            self.scores[kind] > 0.0 && !self.is_known[kind] && !are_alike(kinds[kind], "Gene")
        };
        let (guess, found) =
            ((0..kinds.len()).find(is_guess), self.is_found.iter().position(|&is| is));
        if let (true, Some(guess), Some(found)) = (is_word, guess, found) {
            let score = std::mem::take(&mut self.scores[guess]);
            self.scores[found] = self.scores[found].max(score);
        }
    }

    pub fn extent(&self) -> Span {
        Span::new(self.spans[0].start, self.spans[self.spans.len() - 1].end)
    }
}

/// What is said of one name in the whole document.
pub(super) struct Votes {
    pub places: usize,
    /// The sum of the recogniser's scores, for each type.
    pub scores: Vec<f64>,
}

/// The candidates for `kinds` of mention, in clusters of which no two overlap.
pub(super) fn gather(stack: &Stack, kinds: &[&str], document: &Document) -> Vec<Vec<Candidate>> {
    let places = places(stack, kinds, document);
    let keys: Vec<String> =
        places.iter().map(|place| Tokens::of(&place.text).key().into()).collect();
    let mut votes: HashMap<&str, Votes> = HashMap::new();
    for (place, key) in places.iter().zip(&keys) {
        let own = votes.entry(key).or_insert(Votes { places: 0, scores: vec![0.0; kinds.len()] });
        own.places += 1;
        own.scores.iter_mut().zip(&place.scores).for_each(|(sum, score)| *sum += score);
    }
    let (text, mut keys, mut end) = (IndexedText::new(&document.text), keys.iter(), 0);
    let clusters = places.chunk_by(|last, next| {
        end = last.extent().end.max(end);
        next.extent().start < end
    });
    let candidates = |cluster: &[Place]| {
        let mut candidates = Vec::new();
        for (place, key) in cluster.iter().zip(&mut keys) {
            for (kind, name) in kinds.iter().enumerate() {
                candidates.extend(cues::of(place, kind, &votes[&**key], cluster).map(|cues| {
                    Candidate {
                        mention: Mention::new(*name, place.spans.clone(), &text),
                        is_recognised: place.scores[kind] > 0.0,
                        cues,
                    }
                }));
            }
        }
        candidates
    };
    clusters.map(candidates).collect()
}

/// The recognised mentions, the lexicon's names, the short forms, and the repeats of them all.
fn places(stack: &Stack, kinds: &[&str], document: &Document) -> Vec<Place> {
    let (words, text) = (split_words(&document.text), &IndexedText::new(&document.text));
    let (sentences, tokens) = (split_sentences(&words, &document.sections), &Tokens::new(&words));
    let abbreviations = &Abbreviations::defined_in(&words, &sentences, text);
    let genera = &Genera::new(tokens, &document.text);
    let tagger = Tagger { stack, all_matches: false, text, tokens, abbreviations, genera };
    let found: Vec<_> = tagger.find_all(&words, &sentences);

    let known_as = |name: &str| -> Vec<bool> {
        let matches: Vec<_> =
            stack.lexicons().flat_map(|l| search(stack, l, name, Step::Folded)).collect();
        kinds.iter().map(|kind| matches.iter().any(|m| are_alike(kind, m.concept.kind))).collect()
    };
    let number = |mention: &Mention| kinds.iter().position(|kind| *kind == mention.kind);
    let mut recognised = document.mentions.clone();
    recognised.retain(|m| !m.is_discontinuous() || m.score.is_none_or(|p| p >= LEAST_WITH_GAP));
    heads::widen(&mut recognised, text, |m| number(m).is_some_and(|kind| known_as(&m.text)[kind]));

    let mut spans: BTreeSet<Vec<Span>> = recognised.iter().map(|m| m.spans.clone()).collect();
    spans.extend(found.iter().map(|named| named.mention.spans.clone()));
    for (at, token) in tokens.list.iter().enumerate().filter(|(_, t)| t.joint != Joint::Glued) {
        if let Some((length, _)) = abbreviations.at(&tokens.list[at..], token.span.start) {
            spans.insert(vec![Span::new(token.span.start, tokens.list[at + length - 1].span.end)]);
        }
    }
    let names = Names::new(spans.iter().filter(|spans| spans.len() == 1).map(|s| text.slice(s[0])));
    for sentence in sentences {
        spans.extend(names.repeats(&words[sentence], text).map(|span| vec![span]));
    }

    let mut ending_at: HashMap<usize, Vec<f64>> = HashMap::new();
    for (mention, kind) in recognised.iter().filter_map(|m| Some((m, number(m)?))) {
        let best = ending_at.entry(mention.extent().end).or_insert(vec![0.0; kinds.len()]);
        best[kind] = best[kind].max(mention.score.unwrap_or(1.0));
    }
    let mut known: HashMap<String, Vec<bool>> = HashMap::new();
    let place = |spans: Vec<Span>| {
        let (written, nothing) = (text.join(&spans), vec![0.0; kinds.len()]);
        let long = abbreviations.long_form(&Tokens::of(&written).list, spans[0].start);
        let name = long.map_or(&*written, |long| text.slice(long));
        let place = Place {
            spans: spans.clone(),
            is_known: known.entry(name.into()).or_insert_with(|| known_as(name)).clone(),
            long_scores: long.map(|long| ending_at.get(&long.end).unwrap_or(&nothing).clone()),
            is_found: vec![false; kinds.len()],
            scores: nothing,
            text: written.clone(),
        };
        (spans, place)
    };
    let mut places: BTreeMap<Vec<Span>, Place> = spans.into_iter().map(place).collect();
    for (mention, kind) in recognised.iter().filter_map(|m| Some((m, number(m)?))) {
        places.entry(mention.spans.clone()).and_modify(|place| {
            place.scores[kind] = mention.score.unwrap_or(1.0);
        });
    }
    for named in found {
        let has = |kind: &&str| named.concepts.iter().any(|concept| are_alike(kind, concept.kind));
        let is_found = kinds.iter().map(has).collect();
        places.entry(named.mention.spans).and_modify(|place| place.is_found = is_found);
    }
    let mut places: Vec<_> = places.into_values().collect();
    places.iter_mut().for_each(|place| place.take_known_type(kinds));
    if let Some(organism) = kinds.iter().position(|kind| are_alike(kind, "Organism")) {
        // No lexicon has every species, and the form of its name says as much as an entry would.
        let unknown = places.iter_mut().filter(|place| !place.is_known.contains(&true));
        for place in unknown.filter(|p| p.scores[organism] > 0.0 && is_binomial(&p.text)) {
            (place.is_known[organism], place.is_found[organism]) = (true, true);
        }
    }
    places
}

/// Whether it reads like "Aedes aegypti" or "A. aegypti".
fn is_binomial(name: &str) -> bool {
    const ENDINGS: [&str; 10] = ["a", "i", "ae", "us", "um", "is", "ns", "es", "er", "x"];
    name.split_once(' ').is_some_and(|(genus, epithet)| {
        genus.starts_with(char::is_uppercase)
            && genus.chars().skip(1).all(|letter| letter.is_lowercase() || letter == '.')
            && epithet.chars().all(char::is_lowercase)
            && ENDINGS.iter().any(|ending| epithet.ends_with(ending))
    })
}
