//! The examples of a training run.

use std::collections::BTreeSet;

use focalis_nn::training::Progress;
use focalis_nn::{Error, Result};
use rayon::prelude::*;

use super::Corpus;
use super::examples::{self, Example, Prepared};
use super::swaps::Swaps;
use crate::Recipe;
use crate::architecture::Architecture;
use crate::encoder::Reader;
use crate::marking::Marking;
use crate::mention::WordMention;
use crate::passage;
use crate::tagger::Scheme;

/// How many of the mentions that cannot be learned are quoted.
const QUOTED: usize = 3;

pub(super) struct Pool {
    /// For each corpus, one for each passage and then the repeats of single sentences.
    pub examples: Vec<Example>,
    /// The number of each example's corpus.
    pub sources: Vec<usize>,
    /// One for each corpus, so that its mentions keep to its conventions.
    pub swaps: Vec<Swaps>,
}

impl Pool {
    pub fn new(
        corpora: &[Corpus],
        architecture: &Architecture,
        reader: &Reader,
        recipe: &Recipe,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Self> {
        let mut pool = Self { examples: Vec::new(), sources: Vec::new(), swaps: Vec::new() };
        let mut mentions = 0;
        for corpus in corpora {
            let mut reader = reader.clone();
            reader.marking = corpus.marking(architecture).into();
            let prepare = |document| examples::prepare(document, architecture, &reader);
            let prepared: Vec<Prepared> =
                corpus.train.par_iter().map(prepare).collect::<Result<_>>()?;
            // A fault in the dev data should not cost an epoch to find.
            corpus.dev.iter().try_for_each(|document| prepare(document).map(drop))?;
            let name =
                if corpora.len() > 1 { format!("{}: ", corpus.name()) } else { String::new() };
            let mut note = |note: String| report(Progress::Note(format!("{name}{note}")));
            mentions += describe(&prepared, architecture, &reader.marking, &mut note);
            pool.add(prepared, architecture, recipe);
        }
        match mentions {
            0 => Err(Error::Training("no mention is left to learn from; check the offsets".into())),
            _ => Ok(pool),
        }
    }

    fn add(&mut self, corpus: Vec<Prepared>, architecture: &Architecture, recipe: &Recipe) {
        let (mut repeats, mut swaps) = (Vec::new(), Swaps::default());
        for Prepared { whole, .. } in corpus {
            let passages = passage::passages(&whole.sentences, architecture.context);
            self.examples.extend(passages.into_iter().map(|range| whole.part(range)));
            for (at, (sentence, mentions)) in
                whole.sentences.iter().zip(&whole.mentions).enumerate()
            {
                if mentions.iter().any(WordMention::has_gap) {
                    repeats
                        .extend((1..recipe.discontinuous_repeats).map(|_| whole.part(at..at + 1)));
                }
                if recipe.swapping > 0.0 {
                    swaps.learn(&sentence.tokens, mentions);
                }
            }
        }
        self.examples.extend(repeats);
        self.sources.resize(self.examples.len(), self.swaps.len());
        self.swaps.push(swaps);
    }
}

/// Says what there is to learn, and which gold mentions the model cannot represent.
/// Returns the number of the others.
fn describe(
    prepared: &[Prepared],
    architecture: &Architecture,
    marking: &Marking,
    note: &mut dyn FnMut(String),
) -> usize {
    let gold = || prepared.iter().flat_map(|document| document.whole.gold());
    let mentions: usize = gold().map(|sentence| sentence.mentions.len()).sum();
    let words: usize = gold().map(|sentence| sentence.length).sum();
    let names = |kinds: &BTreeSet<usize>| {
        kinds.iter().map(|&kind| &*architecture.types[kind]).collect::<Vec<_>>().join(", ")
    };
    let present = gold().flat_map(|sentence| sentence.mentions).map(|mention| mention.kind);
    let (sentences, types) = (gold().count(), names(&present.collect()));
    note(format!(
        "training on {sentences} sentences, {words} words and {mentions} mentions of {types}"
    ));
    if !marking.unmarked.is_empty() {
        let unmarked = names(&marking.unmarked.iter().copied().collect());
        note(format!("it does not teach where there is no {unmarked}"));
    }
    let inside: Vec<_> = prepared.iter().flat_map(|document| &document.inside_words).collect();
    let across: Vec<_> = prepared.iter().flat_map(|document| &document.across_sentences).collect();
    for (quotes, why) in [(inside, "cut a word"), (across, "span several sentences")] {
        if !quotes.is_empty() {
            let shown: Vec<_> = quotes.iter().take(QUOTED).map(|quote| quote.as_str()).collect();
            let (count, shown) = (quotes.len(), shown.join(", "));
            note(format!("left out {count} that {why}, such as {shown}"));
        }
    }
    if let Some(scheme) = Scheme::of(architecture.decoder)
        && let lost @ 1.. = gold().map(|sentence| scheme.losses(sentence)).sum::<usize>()
    {
        note(format!("one label a word cannot represent {lost} of the mentions"));
    }
    mentions
}
