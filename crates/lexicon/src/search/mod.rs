//! The steps by which a name is looked up, from the surest to the least sure.

mod grams;
mod order;

use std::cmp::Ordering;
use std::collections::HashSet;
use std::fmt;

use crate::compiled::Walk;
use crate::keys::{Tokens, distance, spelling};
use crate::stack::Stack;
use crate::{Concept, Lexicon};
use grams::THRESHOLD;

/// Small words that a name can gain or lose when its words are reordered.
const LINKS: [&str; 4] = ["of", "the", "in", "to"];

/// How a name matched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Step {
    /// As written.
    Exact,
    /// Apart from case, accents, punctuation, spacing, plurals and British spelling.
    Folded,
    /// With its words in another order.
    WordOrder,
    /// By the character trigrams that it shares.
    Approximate,
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Exact => "exact",
            Self::Folded => "folded",
            Self::WordOrder => "word order",
            Self::Approximate => "approximate",
        })
    }
}

/// A concept that a name may stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Match<'a> {
    /// The concept.
    pub concept: Concept<'a>,
    /// The step that found it.
    pub step: Step,
    /// 1, unless the step is approximate.
    pub similarity: f32,
    /// How far the name's spelling is from the query's.
    distance: u8,
}

impl Match<'_> {
    /// Whether it is near enough without any support from a document.
    pub(crate) fn is_sure(&self) -> bool {
        self.similarity >= THRESHOLD
    }

    /// Among the matches of one stage, the better is the lesser.
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        other.similarity.total_cmp(&self.similarity).then(self.distance.cmp(&other.distance))
    }
}

/// A stored key that a step came to.
struct Hit {
    key: String,
    position: u64,
    similarity: f32,
}

/// The steps that each search all lexicons in turn. An exact match comes from a folded one.
pub const STAGES: [Step; 3] = [Step::Folded, Step::WordOrder, Step::Approximate];

/// The matches of `name` at one stage in one lexicon, the best first, each concept once.
pub fn search<'a>(stack: &Stack, lexicon: &'a Lexicon, name: &str, stage: Step) -> Vec<Match<'a>> {
    let (tokens, root) = (Tokens::of(name), lexicon.root());
    if stack.blocked.blocks(tokens.key(), "") {
        return Vec::new();
    }
    let hits = match stage {
        Step::Exact | Step::Folded => folded(root, &tokens),
        Step::WordOrder => order::reorderings(root, tokens.phrase()),
        Step::Approximate => grams::neighbours(root, tokens.key()),
    };
    let (written, mut matches) = (spelling(name), Vec::new());
    for Hit { key, position, similarity } in hits {
        for sense in lexicon.senses(position) {
            let distance =
                if stage == Step::Folded { distance(sense.spelling, written) } else { 2 };
            let step = if distance == 0 { Step::Exact } else { stage };
            let concept = stack.concept(lexicon, &key, sense);
            matches.extend(concept.map(|concept| Match { concept, step, similarity, distance }));
        }
    }
    matches.sort_by(Match::compare);
    let mut seen = HashSet::new();
    matches.retain(|Match { concept, .. }| seen.insert((concept.id, concept.name, concept.kind)));
    matches
}

fn folded(root: Walk, tokens: &Tokens) -> Vec<Hit> {
    let (key, phrase, mut hits) = (tokens.key(), tokens.phrase(), Vec::new());
    if let Some(position) = root.along(key).and_then(Walk::position) {
        hits.push(Hit { key: key.into(), position, similarity: 1.0 });
    }
    // "GOUT" in a heading is gout, but "CAT" is no cat.
    if hits.is_empty() && key.len() > 3 {
        let words: Vec<_> = phrase.split(' ').collect();
        let has_split_number = words.windows(2).any(|pair| pair.iter().all(|w| is_number(w)));
        let rest = if has_split_number { phrase.to_owned() } else { words.concat() };
        respaced(root, &mut String::new(), &rest, &mut hits);
    }
    hits
}

fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}

/// The keys that are `key` and then `rest`, with spaces put in.
fn respaced(mut walk: Walk, key: &mut String, rest: &str, hits: &mut Vec<Hit>) {
    let start = key.len();
    for (at, character) in rest.char_indices() {
        let splits_number = is_number(&rest[at..]) && key.ends_with(|c: char| c.is_ascii_digit());
        if let Some(next) = walk.along(" ").filter(|_| at > 0 && !splits_number && key.len() < 200)
        {
            key.push(' ');
            respaced(next, key, &rest[at..], hits);
            key.pop();
        }
        let Some(next) = walk.along(&rest[at..at + character.len_utf8()]) else {
            return key.truncate(start);
        };
        walk = next;
        key.push(character);
    }
    hits.extend(walk.position().map(|position| Hit {
        key: key.clone(),
        position,
        similarity: 1.0,
    }));
    key.truncate(start);
}
