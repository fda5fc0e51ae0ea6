//! What a document's very words say of an entity. Stored rankers depend on these cues and values.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use crate::cues::Cue;
use crate::methods::structure::features::{log, share};
use crate::outline::{Mentioned, Outline};

pub(super) const ECHOES: usize = 6;
/// The words on either side of a mention that are its context.
const CONTEXT: usize = 6;
/// The words that state a document's topic, which are about a title and an abstract.
const TOPIC: usize = 400;
/// The most mentioned entities, with which every other is paired.
const LEADERS: usize = 8;

pub(super) struct Wording<'a> {
    outline: &'a Outline<'a>,
    words: Vec<Cue>,
    counts: HashMap<Cue, usize>,
    /// The words of the first sentence, which is the title if there is one.
    opening: HashSet<Cue>,
    leaders: Vec<Cue>,
    /// Names such as "E. coli", which compete for the focus even where they are no entities.
    species: usize,
}

fn identity(mentioned: &Mentioned) -> Cue {
    Cue::of(mentioned.entity.concept.as_ref().unwrap_or(&mentioned.places[0].mention.text))
}

fn in_role(role: &str, cues: impl IntoIterator<Item = Cue>) -> impl Iterator<Item = Cue> {
    let role = Cue::of(role);
    cues.into_iter().map(move |cue| role.then(cue))
}

impl<'a> Wording<'a> {
    pub fn new(outline: &'a Outline) -> Self {
        let words: Vec<_> = outline.words.iter().map(|word| Cue::of_word(word.text)).collect();
        let mut counts = HashMap::new();
        words.iter().for_each(|&word| *counts.entry(word).or_default() += 1);
        let mut leaders: Vec<_> = outline.entities.iter().collect();
        leaders.sort_by_key(|mentioned| Reverse(mentioned.places.len()));
        let binomials = outline.words.windows(3).filter(|three| {
            let is_initial =
                matches!(three[0].text.as_bytes(), [b'A'..=b'Z']) && three[1].text == ".";
            is_initial && three[2].text.len() > 3 && three[2].text.starts_with(char::is_lowercase)
        });
        Self {
            outline,
            opening: words[outline.sentences[0].words.clone()]
                .iter()
                .take(TOPIC)
                .copied()
                .collect(),
            words,
            counts,
            leaders: leaders.into_iter().take(LEADERS).map(identity).collect(),
            species: binomials.map(|three| three[2].text).collect::<HashSet<_>>().len(),
        }
    }

    /// The words of its first mention, without punctuation.
    fn name(&self, mentioned: &Mentioned) -> Vec<Cue> {
        let words =
            mentioned.places[0].mention.spans.iter().flat_map(|&span| self.outline.words_in(span));
        words
            .filter(|&at| self.outline.words[at].is_alphanumeric())
            .map(|at| self.words[at])
            .collect()
    }

    /// How the words of its name recur, which catches the mentions that were missed.
    pub fn echoes(&self, mentioned: &Mentioned) -> [f32; ECHOES] {
        let name = self.name(mentioned);
        let count = |word: Option<&Cue>| log(word.map_or(0, |word| self.counts[word]));
        let opens =
            |word: Option<&Cue>| f32::from(word.is_some_and(|word| self.opening.contains(word)));
        let opening = name.iter().filter(|word| self.opening.contains(word)).count();
        [
            count(name.first()),
            count(name.last()),
            opens(name.first()),
            opens(name.last()),
            share(opening, name.len()),
            log(self.species),
        ]
    }

    /// Its cues, in groups that are each scaled to length 1.
    pub fn cues(&self, mentioned: &Mentioned, knows_concepts: bool) -> Vec<Vec<Cue>> {
        let mut context = Vec::new();
        for place in &mentioned.places {
            let own = self.outline.words_in(place.span);
            let left: Vec<_> =
                self.words[..own.start].iter().rev().take(CONTEXT).copied().collect();
            let right: Vec<_> = self.words[own.end..].iter().take(CONTEXT).copied().collect();
            for (side, words) in [("left", left), ("right", right)] {
                let phrases = words.iter().take(2).scan(Cue::of("beside"), |phrase, &word| {
                    *phrase = phrase.then(word);
                    Some(*phrase)
                });
                context.extend(in_role(side, phrases.chain(words.iter().copied())));
            }
        }
        let opening = || self.opening.iter().copied();
        let topic = in_role("topic", self.words.iter().take(TOPIC).copied())
            .chain(in_role("title", opening()));
        let mut groups = vec![context, topic.collect()];
        if knows_concepts {
            let (own, texts) = (
                identity(mentioned),
                mentioned.places.iter().map(|place| Cue::of(&place.mention.text)),
            );
            let others = || self.leaders.iter().copied().filter(move |&other| other != own);
            let names = in_role("text", texts)
                .chain(in_role("first word", self.name(mentioned).first().copied()));
            groups.push(names.chain([own]).collect());
            groups.push(
                in_role("other", others()).chain(others().map(|other| own.then(other))).collect(),
            );
            groups.push(opening().map(|word| own.then(word)).collect());
        }
        groups
    }
}
